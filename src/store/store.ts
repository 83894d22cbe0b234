import type { ExperimentDatabase } from "./database/database";
import { type Disk, replaceFile } from "./disk";
import { listSegments, newSegmentName, SNAPSHOT_FILE } from "./files";
import { JournalWriter } from "./journal";
import { loadState } from "./reader";
import { applyChange, type Change, type State } from "./state";

/** A snapshot is due when the journal has this many bytes, and half as many as the last snapshot. */
const MIN_JOURNAL_BYTES = 1024 * 1024;

export interface StoreOptions {
  readonly minJournalBytes?: number;
  /** Called before each write. It throws when the folder is no longer this writer's. */
  readonly assertHeld?: () => void;
}

/** The one writer of an experiment. Its caller holds the lock. After a failed write it refuses every other. */
export class Store {
  private readonly journal: JournalWriter;
  private snapshotting: Promise<void> | null = null;

  private constructor(
    private readonly disk: Disk,
    private readonly database: ExperimentDatabase,
    readonly state: State,
    private snapshotBytes: number,
    private readonly options: StoreOptions,
  ) {
    this.journal = new JournalWriter(disk);
  }

  static async open(disk: Disk, options: StoreOptions = {}): Promise<Store> {
    const { database, state, sizeBytes, isUpgraded } = await loadState(disk, { forWriting: true });
    try {
      const store = new Store(disk, database, state, sizeBytes, options);
      // The old journal may end in a torn entry. Saving a snapshot first means that nothing is appended after it.
      await store.journal.guardAsync(() => store.foldJournal({ evenIfEmpty: isUpgraded || sizeBytes === 0 }));
      return store;
    } catch (error) {
      database.close();
      throw error;
    }
  }

  /** Applies the changes as one. They outlast this process at once, and a power cut after `durable`. */
  commit(...changes: Change[]): void {
    const { journal } = this;
    const { minJournalBytes = MIN_JOURNAL_BYTES, assertHeld } = this.options;
    journal.guard(() => {
      assertHeld?.();
      for (const change of changes) {
        applyChange(this.state, change);
        this.database.write(change, this.state);
      }
      const sequence = this.state.sequence + 1;
      journal.segment ??= { name: newSegmentName(sequence), bytes: 0, isListed: false };
      journal.append({ sequence, changes });
      this.state.sequence = sequence;
      if (journal.segment.bytes >= Math.max(minJournalBytes, this.snapshotBytes / 2)) this.snapshotInBackground();
    });
  }

  /** Resolves when all that is committed is on the disk. */
  durable(): Promise<void> {
    return this.journal.durable();
  }

  /** Leaves the whole experiment in the SQLite file. After a failed write the journal stays, for the next start. */
  async close(): Promise<void> {
    try {
      await this.snapshotting;
      if (this.journal.isWritable) await this.journal.guardAsync(() => this.foldJournal({ evenIfEmpty: false }));
    } finally {
      this.journal.close();
      this.database.close();
    }
  }

  /** With no journal the file is up to date and is not rewritten, so a refused command changes no byte of it. */
  private async foldJournal({ evenIfEmpty }: { evenIfEmpty: boolean }): Promise<void> {
    if (evenIfEmpty || listSegments(this.disk).length > 0) await this.snapshot({ keepLastSegment: false });
  }

  private snapshotInBackground(): void {
    this.snapshotting ??= this.journal
      .guardAsync(() => this.snapshot({ keepLastSegment: true }))
      // The journal has kept the error, and the next commit throws it.
      .catch(() => {})
      .finally(() => {
        this.snapshotting = null;
      });
  }

  /** The last segment is kept during a run, so that a reader that follows the journal need not load everything again. */
  private async snapshot({ keepLastSegment }: { keepLastSegment: boolean }): Promise<void> {
    // A segment must be whole on the disk before the next begins.
    while (!this.journal.isDurable) await this.durable();
    // A commit that failed meanwhile is in the database but not in the journal.
    this.journal.assertWritable();
    const covered = listSegments(this.disk);
    const bytes = this.database.export(this.state.sequence);
    this.journal.segment = null;
    this.snapshotBytes = bytes.length;
    await replaceFile(this.disk, SNAPSHOT_FILE, bytes);
    for (const { name } of keepLastSegment ? covered.slice(0, -1) : covered) this.disk.remove(name);
  }
}
