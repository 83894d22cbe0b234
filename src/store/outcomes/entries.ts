// The arms' journal is a series of segments. Each begins with the whole pool, so the last alone gives the present.
import type { ArmView } from "../../contract";
import type { Metrics } from "../../search";
import type { Disk } from "../disk";
import { damageError } from "../files";
import { decodeRecords } from "../journal";

/** In the experiment's state folder. */
export const ARMS_FOLDER = "arms";

/** Retired arms are remembered for the outcomes that come late, and in case they return. */
const MAX_RETIRED_ARMS = 256;

export type Offer = Pick<ArmView, "id" | "commit" | "genes">;

export interface StoredArm extends Offer {
  successes: number;
  failures: number;
  selections: number;
}

export interface Pool {
  /** Signs decision ids, so that a selection needs no write. */
  readonly key: string;
  /** Decisions are numbered. Every number that was handed out lies below this one. */
  reservedSerials: number;
  /** Whether decisions up to this number had an outcome is no longer known. */
  readonly forgottenSerials: number;
  active: StoredArm[];
  /** Latest first. */
  retired: StoredArm[];
}

export interface OutcomeEntry {
  readonly kind: "outcome";
  readonly serial: number;
  readonly arm: string;
  readonly success: boolean;
  readonly metrics: Metrics;
  readonly timeMs: number;
}

/** Their shapes are part of the format. */
export type Entry =
  | OutcomeEntry
  | { readonly kind: "offered"; readonly arms: readonly Offer[] }
  | { readonly kind: "selected"; readonly counts: Readonly<Record<string, number>> }
  | { readonly kind: "reserved"; readonly serials: number };

/** A segment as far as it has been read. */
export interface Segment {
  readonly name: string;
  readonly pool: Pool;
  bytes: number;
}

export function segmentName(number: number): string {
  return `outcomes-${String(number).padStart(9, "0")}.log`;
}

/** Oldest first. */
export function listSegments(disk: Disk): string[] {
  return disk
    .list()
    .filter((name) => /^outcomes-\d{9}\.log$/.test(name))
    .sort();
}

export function findArm({ active, retired }: Pool, id: string): StoredArm | undefined {
  return active.find((arm) => arm.id === id) ?? retired.find((arm) => arm.id === id);
}

export function applyEntry(pool: Pool, entry: Entry): void {
  switch (entry.kind) {
    case "outcome": {
      const arm = findArm(pool, entry.arm);
      if (arm) arm[entry.success ? "successes" : "failures"]++;
      break;
    }
    case "offered": {
      const active = entry.arms.map(
        (arm) => findArm(pool, arm.id) ?? { ...arm, successes: 0, failures: 0, selections: 0 },
      );
      pool.retired = [...pool.active, ...pool.retired]
        .filter((arm) => !active.includes(arm))
        .slice(0, MAX_RETIRED_ARMS);
      pool.active = active;
      break;
    }
    case "selected":
      for (const arm of [...pool.active, ...pool.retired]) arm.selections += entry.counts[arm.id] ?? 0;
      break;
    case "reserved":
      pool.reservedSerials = entry.serials;
      break;
  }
}

/** Reads a segment, or what was added since `known`. Null when it has gone. A torn last record is left out. */
export function readSegment(
  disk: Disk,
  name: string,
  known: Segment | null,
  onOutcome?: (outcome: OutcomeEntry, pool: Pool) => void,
): Segment | null {
  const offset = known?.bytes ?? 0;
  const bytes = disk.read(name, offset);
  if (!bytes) return null;
  const { records, damaged } = decodeRecords(bytes);
  if (damaged) throw damageError(disk, name, "a record in its middle fails its checksum");
  let pool = known?.pool;
  for (const { json } of records) {
    if (!pool) {
      pool = JSON.parse(json) as Pool;
      continue;
    }
    for (const entry of JSON.parse(json) as Entry[]) {
      applyEntry(pool, entry);
      if (entry.kind === "outcome") onOutcome?.(entry, pool);
    }
  }
  if (!pool) throw damageError(disk, name, "its first record is not whole");
  return { name, pool, bytes: offset + (records.at(-1)?.end ?? 0) };
}

export function toArmView(arm: StoredArm): ArmView {
  // Selections are saved once in a while, so a crash loses the last few.
  return { ...arm, selections: Math.max(arm.selections, arm.successes + arm.failures) };
}
