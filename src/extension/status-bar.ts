import * as vscode from "vscode";
import { messageOf, type Status } from "../contract";
import { describeChanges, describePassedOver, describeProgress, objectivesTable, paragraphs } from "./describe";
import type { Experiments } from "./experiments";
import { markdownText, plainLine } from "./plain-text";
import type { Phase, Session } from "./session";

const ICONS: Record<Phase, string> = {
  ready: "play",
  starting: "loading~spin",
  running: "loading~spin",
  paused: "debug-pause",
  stopping: "loading~spin",
  stopped: "stop-circle",
  finished: "check",
  failed: "error",
  broken: "warning",
};

/** One item, for the current experiment; hidden until that has run. */
export function showStatusBar(experiments: Experiments): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Loreley";
  const draw = (): void => {
    const session = experiments.current;
    if (!session || session.phase === "ready") {
      item.hide();
      return;
    }
    const { phase, status } = session;
    const summary = status?.root && phase !== "starting" ? summarize(status) : phase === "starting" ? "starting" : "";
    const activity = activityOf(session);
    item.text = `$(${ICONS[activity ? "running" : phase]}) ${["Loreley", activity, summary].filter(Boolean).join(" ")}`;
    item.accessibilityInformation = { label: `Loreley, ${activity ?? phase}, ${summary}` };
    item.tooltip = new vscode.MarkdownString(tooltipFor(session));
    item.command = status?.root ? "loreley.openDashboard" : "loreley.elites.focus";
    item.show();
  };
  draw();
  return vscode.Disposable.from(item, experiments.onDidChange(draw));
}

/** What goes on, where the icon and the counts do not tell. */
function activityOf({ phase, run, detached }: Session): string | null {
  if (detached?.isLive && detached.step !== null) return "proving";
  if (phase !== "stopping") return null;
  return run && detached?.isLive ? "handing over" : "stopping";
}

/** Such as "12/200 jobs · 2 failed · throughput +4.2%". */
function summarize(status: Status): string {
  const { jobs, best, objectives } = status;
  const failed = jobs.failed - jobs.skipped;
  const gain = best?.ordinal != null && describeChanges({ ...status, objectives: objectives.slice(0, 1) }, best);
  return plainLine(
    [describeProgress(status)[0], failed > 0 && `${failed} failed`, gain].filter(Boolean).join(" · "),
    70,
  );
}

function tooltipFor(session: Session): string {
  const { name, phase, status, obstacle, run, isLive, detached } = session;
  const where = detached?.isLive
    ? ", and goes on when this window closes"
    : isLive && !run
      ? " in a terminal or another window"
      : "";
  const heading = `**${name === "default" ? "Loreley" : markdownText(name)}**: ${activityOf(session) ?? phase}${where}`;
  if (!status?.root) return paragraphs(heading, obstacle !== null && markdownText(messageOf(obstacle)));
  const { jobs, best, workers } = status;
  const note = obstacle ? messageOf(obstacle) : status.note;
  return paragraphs(
    heading,
    note && markdownText(note),
    markdownText(describeProgress(status).join(" · ")),
    `${isLive ? `${workers.length} running, ` : ""}${jobs.succeeded} succeeded, ${jobs.failed - jobs.skipped} failed, ${jobs.skipped} skipped`,
    best?.ordinal != null && paragraphs(`Best is \\#${best.ordinal}:`, objectivesTable(status, best)),
    markdownText(describePassedOver(status)),
  );
}
