import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import {
  asRunning,
  ExperimentWatch,
  findRunning,
  loadExperiment,
  noteHosted,
  type RunInThread,
  readDetached,
  type WatchChange,
} from "../api";
import { type Detached, type Experiment, messageOf, type RunState, type Status, type Work } from "../contract";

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
  /** What that run is part of, which goes on while its result is proven. */
  hosted: { readonly work: Work; release(): void } | null = null;
  /** The latest process that worked on the experiment apart from any window. */
  detached: Detached | null = null;
  isDisposed = false;

  private readonly changed = new vscode.EventEmitter<WatchChange>();
  private readonly selected = new vscode.EventEmitter<string | null>();
  readonly onDidChange: vscode.Event<WatchChange> = this.changed.event;
  readonly onDidSelect: vscode.Event<string | null> = this.selected.event;
  private turn: Promise<void> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;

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
    if (this.detached?.isLive) return true;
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

  /** Until `perform` has ended, the next window is told that this one's work was cut short. */
  async hosting<T>(work: Work, perform: () => Promise<T>): Promise<T> {
    this.hosted = { work, release: noteHosted(this.loaded(), work) };
    try {
      return await perform();
    } finally {
      this.hosted?.release();
      this.hosted = null;
    }
  }

  /** Says whether the detached process was new to this workspace's user. */
  async markSeen(memory: vscode.Memento): Promise<boolean> {
    const key = `seenDetached ${this.configPath}`;
    if (!this.detached || this.detached.isLive || memory.get(key) === this.detached.id) return false;
    await memory.update(key, this.detached.id);
    return true;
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
    while (!this.isDisposed && !condition()) await sleep(UNTIL_POLL_MS);
  }

  dispose(): void {
    this.isDisposed = true;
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
      // It is read first, so that the results are no older than an end that it tells of.
      const detached = readDetached(this.watch.experiment);
      const change = await this.watch.refresh();
      this.readError = null;
      const wasLive = this.isLive;
      this.detached = detached;
      if (!change && this.status && this.isLive === wasLive) return null;
      if (this.status) this.isFailureOutdated = false;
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
      if (this.isDisposed) return;
      if (change) this.changed.fire(change);
      clearTimeout(this.timer);
      const restMs = this.readError ? RETRY_MS : this.isLive ? LIVE_POLL_MS : IDLE_POLL_MS;
      this.timer = setTimeout(() => this.refresh(), restMs);
    });
    return this.turn;
  }
}
