import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { GIT_VARIABLE } from "../../api";

/** Makes Loreley run the git that the editor's setting `git.path` names: a path, or a list to take the first from. */
export function followGitPath(): vscode.Disposable {
  const inherited = process.env[GIT_VARIABLE] ?? "";
  const adopt = (): void => {
    const paths = [vscode.workspace.getConfiguration("git").get("path")].flat();
    const found = paths.find((path): path is string => typeof path === "string" && existsSync(path));
    process.env[GIT_VARIABLE] = found ?? inherited;
  };
  adopt();
  return vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("git.path") && adopt());
}
