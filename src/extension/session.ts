import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { asRunning, ExperimentWatch, findRunning, loadExperiment, type RunInThread, type WatchChange } from "../api";
import { type Experiment, messageOf, type RunState, type Status } from "../contract";

const LIVE_POLL_MS = 500;
const IDLE_POLL_MS = 1500;
/** A failing read may load the whole database each time, so it is retried less often. */
const RETRY_MS = 10_000;
const UNTIL_POLL_MS = 200;

/** "ready" has not run yet, "starting" is measuring the root, and "broken" cannot be read. */
export type Phase = RunState | "ready" | "starting" | "broken";

/** One experiment as this window sees it. It follows the files, so it is the same whoever runs the experiment. */
export class Session implements vscode.Disposable {
  /** The last valid config stays in use while the file is being edited, so that a run can still be seen and stopped. */
  experiment: Experiment | null = null;
  watch: ExperimentWatch | null = null;
  status: Status | null = null;
  configError: unknown = null;
  private readError: unknown = null;
  /** Why this window's last start was refused, or its run failed. A refusal is stored nowhere else. */
  runError: unknown = null;
  /** The config has been edited since the stored failure to measure the root, so that may no longer hold. */
  private isFailureOutdated = false;
  /** The commit that the tree and the dashboard highlight. */
  selection: string | null = null;
  /** The run that this window hosts. */
  run: RunInThread | "starting" | null = null;

  private readonly changed = new vscode.EventEmitter<WatchChange>();
  private readonly selected = new vscode.EventEmitter<string | null>();
  readonly onDidChange: vscode.Event<WatchChange> = this.changed.event;
  readonly onDidSelect: vscode.Event<string | null> = this.selected.event;
  private turn: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private disposed = false;

  constructor(readonly configPath: string) {}

  get name(): string {
    return this.experiment?.config.name ?? basename(this.configPath);
  }

  get problem(): unknown {
    return this.configError ?? this.readError;
  }

  /** The newest reason why the experiment does not go on. */
  get obstacle(): unknown {
    return this.problem ?? this.runError;
  }

  get phase(): Phase {
    if (!this.status?.root) {
      if (this.status?.state === "stopping") return "stopping";
      if (this.run || this.status?.state === "running" || this.status?.state === "paused") return "starting";
      if (this.problem) return "broken";
      return this.status?.state === "failed" && !this.isFailureOutdated ? "failed" : "ready";
    }
    return this.run === "starting" ? "starting" : this.status.state;
  }

  get isLive(): boolean {
    return this.run !== null || ["starting", "running", "paused", "stopping"].includes(this.phase);
  }

  /** The experiment. Throws the config's error when there is none. */
  loaded(): Experiment {
    if (!this.experiment) throw this.configError;
    return this.experiment;
  }

  select(commit: string | null): void {
    if (commit === this.selection) return;
    this.selection = commit;
    this.selected.fire(commit);
  }

  setRun(run: RunInThread | "starting" | null): void {
    this.run = run;
    if (run) this.runError = null;
    this.changed.fire({ reset: false, jobs: [] });
  }

  /** Reads the config again, then the results. */
  reload(): Promise<void> {
    return this.inTurn(async () => {
      try {
        this.adopt(await asRunning(await loadExperiment(this.configPath)));
        this.configError = null;
      } catch (error) {
        this.configError = error;
        // A second failure has the same cause, such as a missing git.
        const running = await findRunning(dirname(this.configPath), this.configPath).catch(() => null);
        if (running) this.adopt(running);
      }
      await this.readResults();
      return { reset: true, jobs: [] };
    });
  }

  refresh(): Promise<void> {
    return this.inTurn(() => this.readResults());
  }

  /** Resolves once `condition` holds, or the experiment is gone. */
  async until(condition: () => boolean): Promise<void> {
    while (!this.disposed && !condition()) await sleep(UNTIL_POLL_MS);
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
    this.changed.dispose();
    this.selected.dispose();
  }

  private adopt(experiment: Experiment): void {
    // A run keeps the config with which it started.
    if (this.run || JSON.stringify(experiment) === JSON.stringify(this.experiment)) return;
    this.isFailureOutdated = this.experiment !== null;
    this.experiment = experiment;
    this.watch = new ExperimentWatch(experiment);
    this.status = null;
    this.runError = null;
  }

  private async readResults(): Promise<WatchChange | null> {
    if (!this.watch) return null;
    const earlierError = this.readError;
    const hadFailed = earlierError !== null;
    try {
      const change = await this.watch.refresh();
      this.readError = null;
      if (!change && this.status) return null;
      if (this.status) this.isFailureOutdated = false;
      const wasLive = this.isLive;
      this.status = this.watch.status();
      // A run that was started elsewhere has overcome the error.
      if (this.isLive && !wasLive) this.runError = null;
      // The config may have been edited during that run.
      if (wasLive && !this.isLive) void this.reload();
      return hadFailed || !change ? { reset: true, jobs: [] } : change;
    } catch (error) {
      this.readError = error;
      this.status = null;
      return hadFailed && messageOf(error) === messageOf(earlierError) ? null : { reset: true, jobs: [] };
    }
  }

  /** Reads never overlap. Polling also sees what file events miss: a dead run, and folders that the editor ignores. */
  private inTurn(read: () => Promise<WatchChange | null>): Promise<void> {
    this.turn = this.turn.then(async () => {
      const change = await read();
      if (this.disposed) return;
      if (change) this.changed.fire(change);
      clearTimeout(this.timer);
      const restMs = this.readError ? RETRY_MS : this.isLive ? LIVE_POLL_MS : IDLE_POLL_MS;
      this.timer = setTimeout(() => this.refresh(), restMs);
    });
    return this.turn;
  }
}
