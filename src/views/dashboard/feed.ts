import type { HostMessage, JobView, Parts, Status } from "../../contract";
import { ROOT_ORDINAL } from "../../search";
import { Progress } from "../progress";
import type { WatchChange } from "../watch";
import { detailOf, leaderOf, mapOf, type Results, rowOf } from "./digest";
import { ImportanceSteps } from "./importance";

/** Few enough that reading and sending them takes some milliseconds. */
const ROWS_PER_STEP = 250;

/** A job without a valid commit has only its ordinal, and the tree knows only commits. */
export type Selection = { readonly ordinal: number } | { readonly commit: string } | null;

export interface FeedSource {
  readonly name: string;
  /** Null before the first run. */
  readonly watch: Results | null;
  /** Why the experiment cannot be read. */
  readonly problem: string | null;
}

/**
 * Keeps one page up to date. It remembers what it has sent and sends only what differs. The work is cut into short
 * steps, since it shares its thread with every other extension, or with a server's traffic.
 */
export class Feed {
  /** Measuring the progress can take seconds, so it waits until the page shows the rest. */
  isPageDrawn = false;
  private selection: Selection = null;
  /** Read once for each change, since it counts all jobs. */
  private status: Status | null = null;
  private stale = true;
  private rereadAll = true;
  private due: number[] = [];
  /** What the page holds, as JSON. */
  private readonly sent = new Map<string, string>();
  private sentRows: string[] = [];
  private root: string | null = null;
  private readonly ordinals = new Map<string, number>();
  private progress: Progress | null = null;
  /** Jobs that `progress` has yet to see. */
  private uncounted: JobView[] = [];
  private importance = new ImportanceSteps();

  constructor(
    private readonly source: FeedSource,
    private readonly post: (message: HostMessage) => void,
  ) {}

  changed({ reset, jobs }: WatchChange): void {
    this.stale = true;
    this.status = null;
    this.rereadAll ||= reset;
    this.due = this.due.concat(jobs);
  }

  select(selection: Selection): void {
    this.stale ||= selection !== null || this.selection !== null;
    this.selection = selection;
  }

  /** Does a little of what is due, and says whether to call again. */
  step(): boolean {
    const { name, watch, problem } = this.source;
    this.status ??= watch?.status() ?? null;
    const status = problem === null ? this.status : null;
    if (!watch || !status || (status.root === null && status.state !== "running" && status.note === null)) {
      this.forget();
      this.rereadAll = true;
      this.post({ type: "empty", name, problem });
      return false;
    }
    if (this.rereadAll || status.root !== this.root) this.begin(status);
    if (this.due.length > 0) this.sendRows(watch, status);
    else if (this.stale) this.sendParts(watch, status);
    else return this.isPageDrawn && (this.sendProgress() || this.sendImportance(watch, status));
    return true;
  }

  private forget(): void {
    if (this.sent.size > 0 || this.sentRows.length > 0) this.post({ type: "reset" });
    this.sent.clear();
    this.sentRows = [];
  }

  private begin({ root, jobs, objectives, baseline }: Status): void {
    // Rows are only ever replaced, so the page must start afresh when some have gone.
    if (jobs.total < this.sentRows.length) this.forget();
    this.rereadAll = false;
    this.stale = true;
    this.root = root;
    this.due = Array.from({ length: jobs.total }, (_, ordinal) => ordinal);
    this.uncounted = [];
    this.importance = new ImportanceSteps();
    this.ordinals.clear();
    if (root !== null) this.ordinals.set(root, ROOT_ORDINAL);
    this.progress = root === null ? null : new Progress(objectives, baseline);
  }

  private sendRows(results: Results, { objectives }: Status): void {
    const lines: string[] = [];
    for (const ordinal of this.due.splice(0, ROWS_PER_STEP)) {
      const job = results.job(ordinal);
      if (!job) continue;
      this.uncounted.push(job);
      // A duplicate job may have the same commit as the job that it repeats, and must not take its place.
      if (
        job.commit !== null &&
        job.commit !== this.root &&
        job.measuresAgain === null &&
        (job.state === "succeeded" || !this.ordinals.has(job.commit))
      ) {
        this.ordinals.set(job.commit, ordinal);
      }
      const row = rowOf(job, objectives);
      const values = JSON.stringify(Object.values(row));
      if (values === this.sentRows[ordinal]) continue;
      this.sentRows[ordinal] = values;
      if (lines.length === 0) lines.push(JSON.stringify(Object.keys(row)));
      lines.push(values);
    }
    if (lines.length > 0) this.post({ type: "rows", json: `[${lines}]` });
  }

  private sendParts(results: Results, status: Status): void {
    this.stale = false;
    const ordinalOf = (commit: string) => this.ordinals.get(commit);
    const front = results.front();
    const leader = leaderOf(results, status);
    const detailAt = (ordinal: number | undefined, chosen: boolean) => {
      const detail = ordinal === undefined ? null : detailOf(results, status, ordinal, ordinalOf);
      return detail && { ...detail, chosen };
    };
    const { selection } = this;
    const selected = selection ? ("commit" in selection ? ordinalOf(selection.commit) : selection.ordinal) : undefined;
    const { generations, ...rest } = status;
    const all: Omit<Parts, "progress" | "importance" | "proposal"> = {
      status: rest,
      front: front.map(({ ordinal }) => ordinal ?? ROOT_ORDINAL),
      leader,
      detail: detailAt(selected, true) ?? detailAt(leader?.ordinal, false),
      edits: results.edits(),
      generations,
      arms: results.arms().map((arm) => ({ ...arm, ordinal: ordinalOf(arm.commit) ?? null })),
    };
    const parts = Object.fromEntries(Object.entries(all).filter(([name, part]) => this.isNews(name, part)));
    const maps = results
      .islands()
      .map(mapOf)
      .filter((map) => this.isNews(`map ${map.id}`, map));
    this.post({ type: "update", parts, maps });
  }

  private sendProgress(): boolean {
    for (const job of this.uncounted.splice(0, ROWS_PER_STEP)) this.progress?.add(job);
    if (this.uncounted.length > 0) return true;
    const progress = this.progress ? this.progress.advance() : [];
    if (progress && this.isNews("progress", progress)) this.post({ type: "update", parts: { progress }, maps: [] });
    return progress === null;
  }

  private sendImportance(results: Results, status: Status): boolean {
    const importance = this.importance.step(results, status);
    if (importance === "working") return true;
    const isWorthSending = importance && (importance.length > 0 || this.sent.has("importance"));
    if (isWorthSending && this.isNews("importance", importance))
      this.post({ type: "update", parts: { importance }, maps: [] });
    return false;
  }

  private isNews(key: string, value: unknown): boolean {
    const json = JSON.stringify(value);
    if (this.sent.get(key) === json) return false;
    this.sent.set(key, json);
    return true;
  }
}
