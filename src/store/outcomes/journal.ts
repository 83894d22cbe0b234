import { randomBytes } from "node:crypto";
import { SUCCESS } from "../../search";
import { type Disk, replaceFile } from "../disk";
import { encodeEntry, JournalWriter } from "../journal";
import { listSegments, readSegment, type Segment, segmentName } from "./entries";
import { applyEntry, type Entry, type OutcomeEntry, type Pool } from "./pool";

export interface JournalLimits {
  readonly segmentBytes: number;
  readonly segments: number;
}

const LIMITS: JournalLimits = { segmentBytes: 4 * 1024 * 1024, segments: 32 };

const MAX_SHARED_LISTS = 1000;

export function emptyPool(): Pool {
  const key = randomBytes(32).toString("base64url");
  return { key, reservedSerials: 0, forgottenSerials: -1, tick: 0, source: "", active: [], waiting: [], retired: [] };
}

/** The one writer of an experiment's arms and outcomes. Its caller holds the lock. A failed write ends it. */
export class ArmsJournal {
  private readonly writer: JournalWriter;
  /** The segments, oldest first, each with the decisions whose first outcome it holds. */
  private kept: { readonly name: string; readonly serials: number[] }[] = [];
  /** What each decision's outcome has: its success and its metrics, by name. Decisions share equal lists. */
  private readonly parts = new Map<number, readonly string[]>();
  private readonly sharedLists = new Map<string, readonly string[]>();
  private beginningSegment: Promise<void> | null = null;

  private constructor(
    private readonly disk: Disk,
    private readonly limits: JournalLimits,
    public pool: Pool,
  ) {
    this.writer = new JournalWriter(disk);
  }

  static async open(disk: Disk, limits: JournalLimits = LIMITS): Promise<ArmsJournal> {
    const journal = new ArmsJournal(disk, limits, emptyPool());
    let last: Segment | null = null;
    for (const name of listSegments(disk)) {
      const serials: number[] = [];
      last = readSegment(disk, name, null, (outcome) => journal.note(outcome) && serials.push(outcome.serial));
      if (last) journal.pool = last.pool;
      journal.kept.push({ name, serials });
    }
    await journal.writer.guardAsync(() => (last ? journal.continueSegment(last) : journal.beginSegment()));
    return journal;
  }

  /** Whether its files are still there; `loreley clean` removes them. */
  get isIntact(): boolean {
    return this.writer.isWritable && this.disk.stamp(this.kept.at(-1)?.name ?? "") !== null;
  }

  /** Whether an entry would change the pool at once. It waits while a segment is begun. */
  get isReady(): boolean {
    return this.writer.isWritable && !this.isFull;
  }

  /** Resolves when the entry would outlast a power cut. */
  async append(entry: Entry): Promise<void> {
    const { writer } = this;
    const isFirst = entry.kind === "outcome" && this.note(entry);
    if (this.isFull) {
      this.beginningSegment ??= writer
        .guardAsync(() => this.beginSegment())
        .finally(() => {
          this.beginningSegment = null;
        });
      await this.beginningSegment;
    }
    writer.append([entry]);
    applyEntry(this.pool, entry);
    if (isFirst) this.kept.at(-1)?.serials.push(entry.serial);
    await writer.durable();
  }

  /** Resolves when every entry so far would outlast a power cut. */
  async durable(): Promise<void> {
    await this.beginningSegment;
    this.writer.assertWritable();
    await this.writer.durable();
  }

  /** The names of the metrics, "success" among them, that a decision's outcome has; undefined while it has none. */
  partsOf(serial: number): readonly string[] | undefined {
    return this.parts.get(serial);
  }

  async close(): Promise<void> {
    // Those who appended get the errors.
    await Promise.allSettled([this.durable()]);
    this.writer.close();
  }

  private get isFull(): boolean {
    return (this.writer.segment?.bytes ?? 0) >= this.limits.segmentBytes;
  }

  /** Remembers what an outcome has, and says whether it is its decision's first. */
  private note({ serial, success, metrics }: OutcomeEntry): boolean {
    const had = this.parts.get(serial);
    const names = [...(had ?? []), ...(success === undefined ? [] : [SUCCESS]), ...Object.keys(metrics)];
    const key = JSON.stringify(names);
    if (!this.sharedLists.has(key) && this.sharedLists.size < MAX_SHARED_LISTS) this.sharedLists.set(key, names);
    this.parts.set(serial, this.sharedLists.get(key) ?? names);
    return !had;
  }

  /** Writing the last segment anew drops a torn entry, and makes durable what a killed server had not synced. */
  private async continueSegment({ name, bytes }: Segment): Promise<void> {
    const content = this.disk.read(name);
    if (!content) return this.beginSegment();
    await replaceFile(this.disk, name, content.subarray(0, bytes));
    this.writer.segment = { name, bytes, isListed: true };
  }

  /** The oldest segment goes only once the new one says which decisions may have been in it. */
  private async beginSegment(): Promise<void> {
    await this.writer.durable();
    const name = segmentName(Number(/\d+/.exec(this.kept.at(-1)?.name ?? "0")) + 1);
    const dropped = this.kept.slice(0, Math.max(0, this.kept.length + 1 - this.limits.segments));
    let { forgottenSerials } = this.pool;
    for (const { serials } of dropped)
      for (const serial of serials) forgottenSerials = Math.max(forgottenSerials, serial);
    const pool = { ...this.pool, forgottenSerials };
    await replaceFile(this.disk, name, encodeEntry(pool));
    this.pool = pool;
    this.kept = [...this.kept.slice(dropped.length), { name, serials: [] }];
    this.writer.segment = { name, bytes: 0, isListed: true };
    for (const segment of dropped) {
      for (const serial of segment.serials) this.parts.delete(serial);
      this.disk.remove(segment.name);
    }
  }
}
