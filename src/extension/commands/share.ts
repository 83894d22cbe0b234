import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { writePage } from "../../api";
import { type Actions, notify } from "../messages";
import { storedKeys } from "../settings/keys";
import { type Call, resultsOf } from "./call";

/** On a candidate's row, the page shows that one's diff. */
export async function savePage(call: Call): Promise<void> {
  const { session, watch } = await resultsOf(call);
  const file = await vscode.window.showSaveDialog({
    title: "Save as Web Page",
    defaultUri: vscode.Uri.file(join(dirname(session.configPath), `${session.name}-report.html`)),
    filters: { HTML: ["html"] },
  });
  if (!file) return;
  const env = await storedKeys(call.context.secrets, watch.experiment.config);
  const commit = call.target.commit ?? null;
  await writePage(watch, file.fsPath, { packageDir: call.context.extensionPath, commit, env });
  // A browser cannot open a file of a remote machine.
  const actions: Actions = vscode.env.remoteName
    ? { "Copy Path": () => vscode.env.clipboard.writeText(file.fsPath) }
    : { "Open in Browser": () => vscode.env.openExternal(file) };
  notify("info", `Saved ${basename(file.fsPath)}. It works offline, and holds the code of the change.`, actions);
}
