import * as vscode from "vscode";
import { UserError } from "../../contract";

/** Changes a config through its editor, so that undo works, and saves it. Gives the lines that changed. */
export async function editConfig(configPath: string, change: (text: string) => string): Promise<vscode.Range> {
  const document = await vscode.workspace.openTextDocument(configPath);
  const before = document.getText().split(/(?<=\n)/);
  const after = change(document.getText()).split(/(?<=\n)/);
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const edit = new vscode.WorkspaceEdit();
  const lines = after.slice(head, after.length - tail);
  edit.replace(document.uri, new vscode.Range(head, 0, before.length - tail, 0), lines.join(""));
  if (!(await vscode.workspace.applyEdit(edit)) || (document.isDirty && !(await document.save()))) {
    throw new UserError(`${configPath} could not be saved.`, "Check that you may write to it.", "cannot-write");
  }
  return new vscode.Range(head, 0, head + lines.length, 0);
}
