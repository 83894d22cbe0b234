import { basename } from "node:path";
import * as vscode from "vscode";
import { isConfigFileName } from "../../contract";
import { showingErrors } from "../messages";

const MAX_DIAGNOSTICS = 100;

/** Underlines, as they are typed, the mistakes for which a start would refuse a config. */
export function checkConfigsWhileEditing(): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection("loreley");
  const check = (document: vscode.TextDocument): void => {
    if (document.uri.scheme !== "file" || !isConfigFileName(basename(document.fileName))) return;
    void showingErrors(async () => diagnostics.set(document.uri, await diagnose(document)));
  };
  vscode.workspace.textDocuments.forEach(check);
  return vscode.Disposable.from(
    diagnostics,
    vscode.workspace.onDidOpenTextDocument(check),
    vscode.workspace.onDidChangeTextDocument(({ document }) => check(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)),
  );
}

async function diagnose(document: vscode.TextDocument): Promise<vscode.Diagnostic[]> {
  const { checkConfig, MAX_CONFIG_BYTES } = await import("../../contract/config/parse");
  const text = document.getText();
  const check =
    text.length > MAX_CONFIG_BYTES
      ? { problems: [{ message: `is larger than ${MAX_CONFIG_BYTES} bytes`, offset: 0, length: 1 }] }
      : checkConfig(text, basename(document.fileName));
  return ("problems" in check ? check.problems : []).slice(0, MAX_DIAGNOSTICS).map(({ message, offset, length }) => {
    const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
    const sentence = /^(is|needs|nests) /.test(message) ? `The config ${message}` : message;
    return Object.assign(new vscode.Diagnostic(range, sentence), { source: "Loreley" });
  });
}
