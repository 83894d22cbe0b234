import { codeOf, messageOf, UserError } from "../contract";
import type { ExperimentDatabase } from "./database/database";
import { type Disk, replaceFile } from "./disk";
import { listSegments, newSegmentName, SNAPSHOT_FILE } from "./files";
import { encodeRecord } from "./journal";
import { loadSnapshot, replayJournal } from "./reader";
import { applyChange, type Change, type State } from "./state";

/** A snapshot is due when the journal has this many bytes, and half as many as the last snapshot. */
const MIN_JOURNAL_BYTES = 1024 * 1024;

export interface StoreOptions {
  readonly minJournalBytes?: number;
  /** Called before each write. It throws when the folder is no longer this writer's. */
  readonly ensureFolder?: () => void;
}

/** The one writer of an experiment. Its caller holds the lock. After a failed write it refuses every other. */
export class Store {
  private segment: { readonly name: string; bytes: number; isListed: boolean } | null = null;
  private syncedSequence: number;
  private syncing: Promise<void> | null = null;
  private snapshotting: Promise<void> | null = null;
  private failure: Error | null = null;

  private constructor(
    private readonly disk: Disk,
    private readonly database: ExperimentDatabase,
    readonly state: State,
    private snapshotBytes: number,
    private readonly options: StoreOptions,
  ) {
    this.syncedSequence = state.sequence;
  }

  static async open(disk: Disk, options: StoreOptions = {}): Promise<Store> {
    const { database, state, sizeBytes } = await loadSnapshot(disk);
    try {
      await replayJournal(disk, state, (change) => database.write(change, state));
      const store = new Store(disk, database, state, sizeBytes, options);
      // Starting from a snapshot alone means that nothing is ever appended after a torn record.
      await store.guarded(() => store.foldJournal({ evenIfEmpty: database.wasMigrated }));
      return store;
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Applies the changes as one. They outlast this process at once, and a power cut after `durable`. */
  commit(...changes: Change[]): void {
    if (this.failure) throw this.failure;
    const { minJournalBytes = MIN_JOURNAL_BYTES, ensureFolder } = this.options;
    try {
      ensureFolder?.();
      // `git clean -x` removes the folder under a run, but all that the database held is still here.
      const wasDeleted = !this.snapshotting && this.disk.stamp(SNAPSHOT_FILE) === null;
      if (wasDeleted) this.segment = null;
      for (const change of changes) {
        applyChange(this.state, change);
        this.database.write(change, this.state);
      }
      const sequence = this.state.sequence + 1;
      const record = encodeRecord({ sequence, changes });
      this.segment ??= { name: newSegmentName(sequence), bytes: 0, isListed: false };
      this.disk.append(this.segment.name, record);
      this.segment.bytes += record.length;
      this.state.sequence = sequence;
      if (wasDeleted || this.segment.bytes >= Math.max(minJournalBytes, this.snapshotBytes / 2))
        this.snapshotInBackground();
    } catch (error) {
      throw this.fail(error);
    }
  }

  /** Resolves when all that is committed is on the disk. Callers that wait together share one sync. */
  async durable(): Promise<void> {
    for (const wanted = this.state.sequence; this.syncedSequence < wanted; ) {
      this.syncing ??= this.guarded(() => this.syncJournal()).finally(() => {
        this.syncing = null;
      });
      await this.syncing;
    }
  }

  /** Leaves the whole experiment in the SQLite file. After a failed write the journal stays, for the next start. */
  async close(): Promise<void> {
    try {
      await this.snapshotting;
      if (!this.failure) await this.guarded(() => this.foldJournal({ evenIfEmpty: false }));
    } finally {
      this.failure ??= new Error("The store is closed");
      this.database.close();
    }
  }

  private async syncJournal(): Promise<void> {
    const { segment } = this;
    const { sequence } = this.state;
    if (segment) {
      await this.disk.sync(segment.name);
      if (!segment.isListed) await this.disk.syncFolder();
      segment.isListed = true;
    }
    this.syncedSequence = sequence;
  }

  /** Without a journal the file is up to date, so a command that is refused leaves it byte for byte. */
  private async foldJournal({ evenIfEmpty }: { evenIfEmpty: boolean }): Promise<void> {
    if (evenIfEmpty || listSegments(this.disk).length > 0) await this.snapshot({ keepLastSegment: false });
  }

  private snapshotInBackground(): void {
    this.snapshotting ??= this.guarded(() => this.snapshot({ keepLastSegment: true }))
      // `guarded` has kept the error, and the next commit throws it.
      .catch(() => {})
      .finally(() => {
        this.snapshotting = null;
      });
  }

  /** The last segment is kept during a run, so that a reader that follows the journal need not load everything again. */
  private async snapshot({ keepLastSegment }: { keepLastSegment: boolean }): Promise<void> {
    // A segment must be whole on the disk before the next begins.
    while (this.syncedSequence < this.state.sequence) await this.durable();
    // A commit that failed meanwhile is in the database but not in the journal.
    if (this.failure) throw this.failure;
    const covered = listSegments(this.disk);
    const bytes = this.database.export(this.state.sequence);
    this.segment = null;
    this.snapshotBytes = bytes.length;
    await replaceFile(this.disk, SNAPSHOT_FILE, bytes);
    for (const { name } of keepLastSegment ? covered.slice(0, -1) : covered) this.disk.remove(name);
  }

  private async guarded(write: () => Promise<void>): Promise<void> {
    if (this.failure) throw this.failure;
    try {
      await write();
    } catch (error) {
      throw this.fail(error);
    }
  }

  private fail(error: unknown): Error {
    this.failure ??= codeOf(error) ? writeError(this.disk.location, error) : (error as Error);
    return this.failure;
  }
}

export function writeError(location: string, cause: unknown): UserError {
  const isFull = codeOf(cause) === "ENOSPC" || codeOf(cause) === "EDQUOT";
  return new UserError(
    `Cannot write to ${location}: ${isFull ? "the disk is full" : messageOf(cause)}.`,
    `${isFull ? "Free some space" : "Make that folder writable"}, then run again. Every reported result is kept.`,
    "cannot-write",
  );
}
