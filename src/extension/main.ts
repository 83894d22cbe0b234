import * as vscode from "vscode";

export function activate(): void {
  void vscode.commands.executeCommand("setContext", "loreley.state", "none");
}
