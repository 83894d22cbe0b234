import { hostname } from "node:os";
import * as vscode from "vscode";
import { ROOT_ORDINAL } from "../../api";
import { messageOf } from "../../contract";
import { describeProgress } from "../describe";
import type { Experiments } from "../experiments";
import { OPEN_CONFIG, placeOf, type Remedy, remediesFor, START, showingErrors } from "../messages";
import { markdownText, plainLine } from "../plain-text";
import type { Session } from "../session";
import { eliteRows, pathToCommit } from "./elite-rows";
import { jobRows } from "./job-rows";
import { type Row, RowTree } from "./row-tree";
import type { SidebarSource } from "./source";

const CLOCK_MS = 1000;

/** The two trees, which show the current experiment. */
export class Sidebar implements vscode.Disposable {
  private readonly elites = new RowTree("loreley.elites");
  private readonly jobs = new RowTree("loreley.jobs");
  private readonly subscriptions: vscode.Disposable[];
  private clock: NodeJS.Timeout | undefined;

  constructor(private readonly experiments: Experiments) {
    this.subscriptions = [
      this.elites,
      this.jobs,
      experiments.onDidChange(() => this.draw()),
      experiments.onDidSelect(() => showingErrors(() => this.revealSelection())),
      ...[this.elites, this.jobs].flatMap(({ view }) => [
        view.onDidChangeVisibility(() => this.draw()),
        view.onDidChangeSelection(({ selection: [node] }) => {
          if (node?.target?.commit) experiments.current?.select(node.target.commit);
        }),
      ]),
    ];
    this.draw();
  }

  dispose(): void {
    clearTimeout(this.clock);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private draw(): void {
    const { current: session, configPaths } = this.experiments;
    const { view } = this.elites;
    view.description = session && configPaths.length > 1 ? plainLine(titleOf(session)) : "";
    if (view.visible) {
      view.message = (session && messageFor(session)) ?? "";
      this.elites.show(() => {
        const shown = shownOf(session);
        return [...noticeRows(session), ...(shown?.status.root ? eliteRows(shown) : [])];
      });
    }
    this.drawJobs();
  }

  private drawJobs(): void {
    const session = this.experiments.current;
    const shown = shownOf(session);
    const isLive = session?.isLive ?? false;
    clearTimeout(this.clock);
    if (!this.jobs.view.visible) return;
    const host = vscode.workspace.getConfiguration("loreley").get("queue") ? null : hostname();
    this.jobs.view.description = shown ? describeProgress(shown.status).join(" · ") : "";
    this.jobs.show(() => (shown ? jobRows(shown, { nowMs: Date.now(), isLive, host }) : []));
    if (isLive) this.clock = setTimeout(() => this.drawJobs(), CLOCK_MS);
  }

  private async revealSelection(): Promise<void> {
    const shown = shownOf(this.experiments.current);
    const commit = this.experiments.current?.selection;
    const isOwn = [this.elites, this.jobs].some(({ view }) => view.selection[0]?.target?.commit === commit);
    const path = shown && commit && !isOwn && this.elites.view.visible && pathToCommit(shown, commit);
    if (path) await this.elites.reveal(path);
  }
}

/** Such as "backend/loreley.json": names alone may be the same in two folders. */
function titleOf({ configPath }: Session): string {
  return vscode.workspace.asRelativePath(configPath);
}

function shownOf(session: Session | null): SidebarSource | null {
  return session?.watch && session.status
    ? { experiment: session.configPath, watch: session.watch, status: session.status }
    : null;
}

/** Without results a message would hide the welcome text, so then only a problem is worth one. */
function messageFor({ obstacle, status, phase }: Session): string | null {
  if (obstacle) return plainLine(messageOf(obstacle), 600);
  return status?.note && phase !== "ready" && phase !== "starting" ? plainLine(status.note, 600) : null;
}

function noticeRows(session: Session | null): Row[] {
  if (!session) return [];
  const { status, configPath } = session;
  const remedies = waysOut(session).map(
    ({ label, command }): Row => ({
      id: command,
      label,
      icon: ["tools"],
      command,
      target: { experiment: configPath, ordinal: ROOT_ORDINAL, place: placeOf(session.obstacle) },
    }),
  );
  const warnings = (status?.root ? [...new Set(status.warnings)] : []).slice(-3).map(
    (warning): Row => ({
      id: `warning/${warning}`,
      label: warning,
      icon: ["warning", "list.warningForeground"],
      tooltip: () => markdownText(warning),
    }),
  );
  return [...remedies, ...warnings];
}

function waysOut({ obstacle, runError, phase, status }: Session): Remedy[] {
  const remedies = remediesFor(obstacle);
  if (phase === "failed" && !status?.root) {
    return [...new Set([{ label: "Show the Log", command: "loreley.showLog" }, ...remedies, OPEN_CONFIG, START])];
  }
  // A remedy such as `git init` changes no watched file, so the user needs Start to have the experiment read again.
  const needsStart = phase === "broken" ? remedies.length === 0 : phase === "ready" && runError !== null;
  return needsStart ? [...remedies, START] : remedies;
}
