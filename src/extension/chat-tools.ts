import * as vscode from "vscode";
import { GIT_VARIABLE } from "../api";

/** Offers `loreley mcp` to the editor's chat, once for each folder. VS Code starts it when a chat needs it. */
export function offerChatTools(context: vscode.ExtensionContext): vscode.Disposable {
  const script = context.asAbsolutePath("dist/cli.js");
  return vscode.lm.registerMcpServerDefinitionProvider("loreley", {
    onDidChangeMcpServerDefinitions: (listener) => vscode.workspace.onDidChangeWorkspaceFolders(() => listener()),
    provideMcpServerDefinitions() {
      const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === "file");
      const env = { ELECTRON_RUN_AS_NODE: "1", [GIT_VARIABLE]: process.env[GIT_VARIABLE] ?? "" };
      return folders.map(({ name, uri }) => {
        const label = folders.length === 1 ? "Loreley" : `Loreley (${name})`;
        const { version } = context.extension.packageJSON;
        const server = new vscode.McpStdioServerDefinition(label, process.execPath, [script, "mcp"], env, version);
        server.cwd = uri;
        return server;
      });
    },
  });
}
