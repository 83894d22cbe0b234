// What a window tells of work that it does not host: a proof under way, a result, or work that was cut short.
import * as vscode from "vscode";
import { submitRequest, takeInterrupted } from "../../api";
import { type Detached, ReportedError, type Work } from "../../contract";
import { notify, showError, showingErrors, withProgress } from "../messages";
import type { Session } from "../session";
import { afterInterruptionSetting } from "../settings/settings";
import { announce, announceStop } from "./optimize";
import { announceEnd } from "./run";

const POLL_MS = 1000;

/** Looks until the session is disposed of. */
export function followNews(session: Session, memory: vscode.Memento): void {
  let isFirstLook = true;
  const look = async (): Promise<void> => {
    const { detached, experiment, status } = session;
    if (!experiment || !status || session.run) return;
    const wasWatched = !isFirstLook;
    isFirstLook = false;
    if (detached?.isLive) return detached.step === null ? undefined : showProof(session);
    if (session.isLive) return;
    if (detached && (await session.markSeen(memory))) return tellEnd(session, detached, wasWatched);
    const work = takeInterrupted(experiment);
    if (work) goOn(session, work, { keepRunning: false, mayStart: true });
  };
  const loop = async (): Promise<void> => {
    if (session.isDisposed) return;
    await look().catch((error: unknown) => {
      if (error instanceof vscode.CancellationError) return;
      throw error;
    });
    // After an error the looking ends, or it would be shown every second.
    setTimeout(() => showingErrors(loop), POLL_MS);
  };
  void showingErrors(loop);
}

function showProof(session: Session): Promise<void> {
  return withProgress("Proving the best candidate", async (signal, report) => {
    signal.addEventListener("abort", () =>
      showingErrors(() => submitRequest(session.loaded(), { kind: "stop", now: true })),
    );
    await session.until(() => {
      report(session.detached?.step ?? "");
      return !session.detached?.isLive;
    });
  });
}

async function tellEnd(session: Session, { work, end }: Detached, wasWatched: boolean): Promise<void> {
  const { configPath, status } = session;
  // A process that dies before the user's eyes was most likely killed on purpose.
  if (!end) return goOn(session, work, { keepRunning: true, mayStart: !wasWatched });
  if (end.result) return announce(end.result, configPath);
  if (end.error?.code === "interrupted") return announceStop(configPath, end.error.problem, true);
  if (end.error) return showError(new ReportedError(end.error), { experiment: configPath });
  if (status) announceEnd(session, status);
}

function goOn(
  { name, configPath }: Session,
  work: Work,
  { keepRunning, mayStart }: { readonly keepRunning: boolean; readonly mayStart: boolean },
): void {
  const setting = afterInterruptionSetting();
  if (setting === "nothing") return;
  const command = work === "run" ? "loreley.resume" : "loreley.optimize";
  const start = (): unknown => vscode.commands.executeCommand(command, { experiment: configPath, keepRunning });
  if (setting === "resume" && mayStart) {
    start();
    return;
  }
  const what = `${work === "run" ? "The run" : "Optimize"}${name === "default" ? "" : ` of ${name}`}`;
  notify("info", `${what} was interrupted${keepRunning ? "" : " when its window closed"}. Its results are kept.`, {
    "Go On": start,
    "Always Go On": async () => {
      await vscode.workspace.getConfiguration("loreley").update("afterInterruption", "resume", true);
      await start();
    },
  });
}
