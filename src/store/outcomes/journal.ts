import { randomBytes } from "node:crypto";
import { codeOf } from "../../contract";
import { type Disk, replaceFile } from "../disk";
import { encodeRecord } from "../journal";
import { writeError } from "../store";
import { applyEntry, type Entry, listSegments, type Pool, readSegment, segmentName } from "./entries";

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

/** Entries that share one write and one sync. */
interface Batch {
  readonly entries: Entry[];
  readonly durable: Promise<void>;
}

/** The one writer of an experiment's arms and outcomes. Its caller holds the lock. A failed write ends it. */
export class ArmsJournal {
  failure: Error | null = null;
  private readonly unsynced = new Map<number, Promise<void>>();
  private batch: Batch | null = null;
  private lastWrite: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly disk: Disk,
    private readonly limits: JournalLimits,
    /** It holds only what is durable. */
    public pool: Pool,
    private kept: Kept[],
    private segmentBytes: number,
  ) {}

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
    const journal = new ArmsJournal(disk, limits, pool, kept, last?.bytes ?? 0);
    // Writing the last segment anew drops a torn record, and makes durable what a killed server had not synced.
    const whole = last && disk.read(last.name)?.subarray(0, last.bytes);
    await journal.guarded(() => (whole ? replaceFile(disk, last.name, whole) : journal.beginSegment()));
    return journal;
  }

  /** Whether its files are still there; `loreley clean` removes them. */
  get isIntact(): boolean {
    return this.failure === null && this.disk.stamp(this.kept.at(-1)?.name ?? "") !== null;
  }

  /** Resolves when the entry would outlast a power cut. */
  append(entry: Entry): Promise<void> {
    if (!this.batch) {
      const entries: Entry[] = [];
      const durable = this.lastWrite.then(() => {
        this.batch = null;
        return this.guarded(() => this.write(entries));
      });
      // Those who appended get the error, and `guarded` has kept it for the rest.
      this.lastWrite = durable.catch(() => {});
      this.batch = { entries, durable };
    }
    this.batch.entries.push(entry);
    if (entry.kind === "outcome") this.unsynced.set(entry.serial, this.batch.durable);
    return this.batch.durable;
  }

  /** Null when a decision has no outcome; else it resolves when that outcome is durable. */
  outcomeOf(serial: number): Promise<void> | null {
    return (
      this.unsynced.get(serial) ?? (this.kept.some(({ serials }) => serials.has(serial)) ? Promise.resolve() : null)
    );
  }

  async close(): Promise<void> {
    await this.lastWrite;
    this.failure ??= new Error("The journal is closed");
  }

  private async write(entries: readonly Entry[]): Promise<void> {
    if (this.segmentBytes >= this.limits.segmentBytes) await this.beginSegment();
    const current = this.kept.at(-1);
    if (!current) throw new RangeError("The journal has no segment");
    const record = encodeRecord(entries);
    this.disk.append(current.name, record);
    await this.disk.sync(current.name);
    this.segmentBytes += record.length;
    for (const entry of entries) {
      applyEntry(this.pool, entry);
      if (entry.kind !== "outcome") continue;
      current.serials.add(entry.serial);
      this.unsynced.delete(entry.serial);
    }
  }

  /** The oldest segment goes only once the new one says which decisions may have been in it. */
  private async beginSegment(): Promise<void> {
    const name = segmentName(Number(/\d+/.exec(this.kept.at(-1)?.name ?? "0")) + 1);
    const dropped = this.kept.slice(0, Math.max(0, this.kept.length + 1 - this.limits.segments));
    let { forgottenSerials } = this.pool;
    for (const { serials } of dropped)
      for (const serial of serials) forgottenSerials = Math.max(forgottenSerials, serial);
    const pool = { ...this.pool, forgottenSerials };
    await replaceFile(this.disk, name, encodeRecord(pool));
    this.pool = pool;
    this.kept = [...this.kept.slice(dropped.length), { name, serials: new Set() }];
    this.segmentBytes = 0;
    for (const segment of dropped) this.disk.remove(segment.name);
  }

  private async guarded(write: () => Promise<void>): Promise<void> {
    if (this.failure) throw this.failure;
    try {
      await write();
    } catch (error) {
      this.failure = codeOf(error) ? writeError(this.disk.location, error) : (error as Error);
      throw this.failure;
    }
  }
}
