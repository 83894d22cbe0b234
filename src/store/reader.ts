import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { ExperimentDatabase } from "./database/database";
import type { Disk } from "./disk";
import { damageError, type JournalEntry, listSegments, SNAPSHOT_FILE } from "./files";
import { readEntries } from "./journal";
import { applyChange, type Change, emptyState, type State } from "./state";

const ENTRIES_PER_TURN = 1000;

/** How far a journal has been read. */
interface Position {
  readonly segment: string;
  readonly offset: number;
}

export interface Snapshot {
  readonly database: ExperimentDatabase;
  readonly state: State;
  readonly sizeBytes: number;
}

export async function loadSnapshot(disk: Disk): Promise<Snapshot> {
  const bytes = disk.read(SNAPSHOT_FILE);
  let database: ExperimentDatabase | undefined;
  try {
    database = await ExperimentDatabase.open(bytes, join(disk.location, SNAPSHOT_FILE));
    return { database, state: await database.load(), sizeBytes: bytes?.length ?? 0 };
  } catch (error) {
    database?.close();
    throw damageError(disk, SNAPSHOT_FILE, error);
  }
}

/** Applies the journal's entries that `state` lacks. A torn last entry is left out; any other gap is damage. */
export async function replayJournal(
  disk: Disk,
  state: State,
  applied: (change: Change) => void,
  from: Position | null = null,
): Promise<Position | null> {
  let position = from;
  const segments = listSegments(disk);
  for (const [index, { name, firstSequence }] of segments.entries()) {
    const isCovered = (segments[index + 1]?.firstSequence ?? Infinity) <= state.sequence + 1;
    if (isCovered) continue;
    if (firstSequence > state.sequence + 1) throw damageError(disk, name, "entries before it are missing");
    const offset = from?.segment === name ? from.offset : 0;
    const { entries, end } = readEntries(disk, name, offset) ?? { entries: [], end: offset };
    for (const entry of entries as JournalEntry[]) {
      if (entry.sequence <= state.sequence) continue;
      if (entry.sequence !== state.sequence + 1)
        throw damageError(disk, name, `entry ${state.sequence + 1} is missing`);
      for (const change of entry.changes) {
        applyChange(state, change);
        applied(change);
      }
      state.sequence = entry.sequence;
      if (entry.sequence % ENTRIES_PER_TURN === 0) await yieldToEvents();
    }
    position = { segment: name, offset: end };
  }
  return position;
}

/** Follows an experiment that another process may be writing. It takes no lock and writes nothing. */
export class StoreReader {
  state: State = emptyState();
  private snapshotStamp: string | null = null;
  private position: Position | null = null;

  constructor(private readonly disk: Disk) {}

  /** The changes since the last call, or "reloaded" when `state` is a new object. */
  async refresh(): Promise<Change[] | "reloaded"> {
    const changes: Change[] = [];
    // A snapshot that lands meanwhile takes segments away, which hides the latest entries or looks like damage.
    if (this.isCurrent()) {
      const stamp = this.disk.stamp(SNAPSHOT_FILE);
      try {
        this.position = await replayJournal(this.disk, this.state, (change) => changes.push(change), this.position);
        if (this.isCurrent()) {
          this.snapshotStamp = stamp;
          return changes;
        }
      } catch (error) {
        if (this.isCurrent()) throw error;
      }
    }
    await this.reload();
    return "reloaded";
  }

  private async reload(): Promise<void> {
    do {
      const stamp = this.disk.stamp(SNAPSHOT_FILE);
      try {
        const { database, state } = await loadSnapshot(this.disk);
        database.close();
        this.position = await replayJournal(this.disk, state, () => {});
        this.state = state;
        this.snapshotStamp = stamp;
      } catch (error) {
        if (this.disk.stamp(SNAPSHOT_FILE) === stamp) throw error;
      }
    } while (!this.isCurrent());
  }

  /** Whether the journal alone leads from `state` to the present. */
  private isCurrent(): boolean {
    if (this.disk.stamp(SNAPSHOT_FILE) === this.snapshotStamp) return true;
    return this.position !== null && this.disk.stamp(this.position.segment) !== null;
  }
}
