import { randomBytes } from "node:crypto";
import { type Disk, replaceFile } from "../disk";
import { encodeEntry, JournalWriter } from "../journal";
import { applyEntry, type Entry, listSegments, type Pool, readSegment, type Segment, segmentName } from "./entries";

export interface JournalLimits {
  readonly segmentBytes: number;
  readonly segments: number;
}

const LIMITS: JournalLimits = { segmentBytes: 4 * 1024 * 1024, segments: 32 };

/** A segment, and the decisions whose outcomes it holds. */
interface Kept {
  readonly name: string;
  readonly serials: Set<number>;
}

/** The one writer of an experiment's arms and outcomes. Its caller holds the lock. A failed write ends it. */
export class ArmsJournal {
  private readonly writer: JournalWriter;
  private readonly unsynced = new Map<number, Promise<void>>();
  private beginningSegment: Promise<void> | null = null;

  private constructor(
    private readonly disk: Disk,
    private readonly limits: JournalLimits,
    public pool: Pool,
    private kept: Kept[],
  ) {
    this.writer = new JournalWriter(disk);
  }

  static async open(disk: Disk, limits: JournalLimits = LIMITS): Promise<ArmsJournal> {
    const segments = listSegments(disk).flatMap((name) => {
      const serials = new Set<number>();
      const segment = readSegment(disk, name, null, ({ serial }) => serials.add(serial));
      return segment ? [{ ...segment, serials }] : [];
    });
    const last = segments.at(-1);
    const key = randomBytes(32).toString("base64url");
    const pool = last?.pool ?? { key, reservedSerials: 0, forgottenSerials: -1, active: [], retired: [] };
    const kept = segments.map(({ name, serials }) => ({ name, serials }));
    const journal = new ArmsJournal(disk, limits, pool, kept);
    await journal.writer.guardAsync(() => (last ? journal.continueSegment(last) : journal.beginSegment()));
    return journal;
  }

  /** Whether its files are still there; `loreley clean` removes them. */
  get isIntact(): boolean {
    return this.writer.isWritable && this.disk.stamp(this.kept.at(-1)?.name ?? "") !== null;
  }

  /** Resolves when the entry would outlast a power cut. */
  append(entry: Entry): Promise<void> {
    const durable = this.write(entry);
    if (entry.kind === "outcome") this.unsynced.set(entry.serial, durable);
    return durable;
  }

  /** Null when a decision has no outcome; else it resolves when that outcome is durable. */
  outcomeOf(serial: number): Promise<void> | null {
    return (
      this.unsynced.get(serial) ?? (this.kept.some(({ serials }) => serials.has(serial)) ? Promise.resolve() : null)
    );
  }

  async close(): Promise<void> {
    // Those who appended get the errors.
    await Promise.allSettled([this.beginningSegment]);
    await Promise.allSettled([this.writer.durable()]);
    this.writer.close();
  }

  private async write(entry: Entry): Promise<void> {
    const { writer } = this;
    if ((writer.segment?.bytes ?? 0) >= this.limits.segmentBytes) {
      this.beginningSegment ??= writer
        .guardAsync(() => this.beginSegment())
        .finally(() => {
          this.beginningSegment = null;
        });
      await this.beginningSegment;
    }
    writer.append([entry]);
    applyEntry(this.pool, entry);
    if (entry.kind === "outcome") this.kept.at(-1)?.serials.add(entry.serial);
    await writer.durable();
    if (entry.kind === "outcome") this.unsynced.delete(entry.serial);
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
    this.kept = [...this.kept.slice(dropped.length), { name, serials: new Set() }];
    this.writer.segment = { name, bytes: 0, isListed: true };
    for (const segment of dropped) this.disk.remove(segment.name);
  }
}
