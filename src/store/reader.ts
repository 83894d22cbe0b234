import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import * as z from "zod";
import { passesChecksum } from "./database/checksum";
import { ExperimentDatabase } from "./database/database";
import { FORMAT_VERSION, formatOf } from "./database/format";
import { openSqlite } from "./database/sqlite";
import type { Disk } from "./disk";
import { damageError, listSegments, SNAPSHOT_FILE } from "./files";
import { OldState } from "./format-1/read";
import { upgrade } from "./format-1/upgrade";
import { readEntries } from "./journal";
import { applyChange, type Change, changeSchema, emptyState, type State } from "./state";

const ENTRIES_PER_TURN = 1000;

/** Changes that happen together or not at all. */
const entrySchema = z.object({ sequence: z.number(), changes: z.array(z.unknown()) });

/** How far a journal has been read. */
interface Position {
  readonly segment: string;
  readonly offset: number;
}

export interface Loaded {
  readonly state: State;
  /** With `forWriting` the database mirrors `state`. The caller must close it. */
  readonly database: ExperimentDatabase;
  readonly position: Position | null;
  /** The snapshot's size; 0 when there is none. */
  readonly sizeBytes: number;
  /** The files have an older format, and only `state` has the present one. */
  readonly isUpgraded: boolean;
}

/** Reads the snapshot and the journal. `forWriting` keeps the database in step with the state. */
export async function loadState(disk: Disk, { forWriting }: { readonly forWriting: boolean }): Promise<Loaded> {
  const bytes = disk.read(SNAPSHOT_FILE);
  const { database, state, old } = await loadSnapshot(disk, bytes);
  const apply = (change: Change): void => {
    applyChange(state, change);
    if (forWriting) database.write(change, state);
  };
  try {
    const position = await replayJournal(disk, old ?? state, null, (change) =>
      old ? old.apply(change) : apply(changeSchema.parse(change)),
    );
    if (old) {
      for (const change of upgrade(old)) apply(change);
      state.sequence = old.sequence;
    }
    return { state, database, position, sizeBytes: bytes?.length ?? 0, isUpgraded: old !== null };
  } catch (error) {
    database.close();
    throw damageError(disk, SNAPSHOT_FILE, error);
  }
}

async function loadSnapshot(
  disk: Disk,
  bytes: Buffer | null,
): Promise<{ database: ExperimentDatabase; state: State; old: OldState | null }> {
  if (!bytes) return { database: await ExperimentDatabase.create(), state: emptyState(), old: null };
  const sqlite = await openSqlite(bytes);
  try {
    if (formatOf(sqlite, join(disk.location, SNAPSHOT_FILE)) === FORMAT_VERSION) {
      if (!passesChecksum(bytes)) throw new Error("it fails its checksum");
      const database = new ExperimentDatabase(sqlite);
      return { database, state: await database.load(), old: null };
    }
    const old = await OldState.read(sqlite);
    sqlite.close();
    return { database: await ExperimentDatabase.create(), state: emptyState(), old };
  } catch (error) {
    sqlite.close();
    throw damageError(disk, SNAPSHOT_FILE, error);
  }
}

/** Hands over the changes that come after `reached.sequence`. A torn last entry is left out; any other gap is damage. */
async function replayJournal(
  disk: Disk,
  reached: { sequence: number },
  from: Position | null,
  apply: (change: unknown) => void,
): Promise<Position | null> {
  let position = from;
  const segments = listSegments(disk);
  for (const [index, { name, firstSequence }] of segments.entries()) {
    const isCovered = (segments[index + 1]?.firstSequence ?? Infinity) <= reached.sequence + 1;
    if (isCovered) continue;
    if (firstSequence > reached.sequence + 1) throw damageError(disk, name, "entries before it are missing");

    const offset = from?.segment === name ? from.offset : 0;
    const { entries, end } = readEntries(disk, name, offset) ?? { entries: [], end: offset };
    try {
      for (const entry of entries) {
        const { sequence, changes } = entrySchema.parse(entry);
        if (sequence <= reached.sequence) continue;
        if (sequence !== reached.sequence + 1) throw new Error(`entry ${reached.sequence + 1} is missing`);
        for (const change of changes) apply(change);
        reached.sequence = sequence;
        if (sequence % ENTRIES_PER_TURN === 0) await yieldToEvents();
      }
    } catch (error) {
      throw damageError(disk, name, error);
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
  private isUpgraded = false;

  constructor(private readonly disk: Disk) {}

  /** The changes since the last call, or "reloaded" when `state` is a new object. */
  async refresh(): Promise<Change[] | "reloaded"> {
    const changes: Change[] = [];
    // The writer deletes journal segments after a snapshot. A read during that misses entries or seems to find damage.
    if (this.isCurrent()) {
      const stamp = this.disk.stamp(SNAPSHOT_FILE);
      try {
        const { sequence } = this.state;
        this.position = await replayJournal(this.disk, this.state, this.position, (stored) => {
          if (this.isUpgraded) return;
          const change = changeSchema.parse(stored);
          applyChange(this.state, change);
          changes.push(change);
        });
        // An older Loreley is writing this experiment. Its format is upgraded only as a whole, so load everything again.
        const hasOldChanges = this.isUpgraded && this.state.sequence !== sequence;
        if (this.isCurrent() && !hasOldChanges) {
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
        const { database, state, position, isUpgraded } = await loadState(this.disk, { forWriting: false });
        database.close();
        this.state = state;
        this.position = position;
        this.isUpgraded = isUpgraded;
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
