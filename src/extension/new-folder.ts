// An example opens in a new window, with a new instance of the extension. A note in global state tells that instance to
// show the side bar.
import * as vscode from "vscode";

const KEY = "folderToReveal";

export async function revealWhenOpened({ globalState }: vscode.ExtensionContext, folder: vscode.Uri): Promise<void> {
  await globalState.update(KEY, folder.fsPath);
}

export async function revealIfAwaited({ globalState }: vscode.ExtensionContext): Promise<void> {
  if (!vscode.workspace.workspaceFolders?.some(({ uri }) => uri.fsPath === globalState.get(KEY))) return;
  await globalState.update(KEY, undefined);
  await vscode.commands.executeCommand("loreley.elites.focus");
}
