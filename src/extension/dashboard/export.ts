import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { jobsToCsv } from "../../api";
import { acknowledge } from "../messages";
import type { DashboardSession } from "./session";

/** Without it, Excel reads the file in the system's code page. */
const BYTE_ORDER_MARK = "\uFEFF";

/** Asks where to, and writes these jobs in this order. */
export async function exportJobs(session: DashboardSession, ordinals: readonly number[]): Promise<void> {
  const target = await vscode.window.showSaveDialog({
    title: "Export Candidates",
    defaultUri: vscode.Uri.file(join(dirname(session.id), `${session.name}-candidates.csv`)),
    filters: { CSV: ["csv"] },
  });
  if (!target) return;
  const jobs = ordinals.flatMap((ordinal) => session.watch?.job(ordinal) ?? []);
  await vscode.workspace.fs.writeFile(target, Buffer.from(BYTE_ORDER_MARK + jobsToCsv(jobs)));
  acknowledge(`Exported to ${basename(target.fsPath)}`);
}
