// The outcome journal. Each segment begins with the whole pool of arms, so the last alone gives the present.

import * as z from "zod";
import type { ArmView } from "../../contract";
import type { GeneValue, Metrics } from "../../search";
import type { Disk } from "../disk";
import { damageError } from "../files";
import { readEntries } from "../journal";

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

export type Entry =
  | OutcomeEntry
  | { readonly kind: "offered"; readonly arms: readonly Offer[] }
  | { readonly kind: "selected"; readonly counts: Readonly<Record<string, number>> }
  | { readonly kind: "reserved"; readonly serials: number };

const offerSchema = z.object({
  id: z.string(),
  commit: z.string(),
  genes: z.record(
    z.string(),
    z.record(
      z.string(),
      z.custom<GeneValue>((value) => value !== null),
    ),
  ),
});
const armSchema = offerSchema.extend({ successes: z.number(), failures: z.number(), selections: z.number() });

/** The first line of a segment. */
const poolSchema: z.ZodType<Pool> = z.object({
  key: z.string(),
  reservedSerials: z.number(),
  forgottenSerials: z.number(),
  active: z.array(armSchema),
  retired: z.array(armSchema),
});

/** Every other line. */
const entriesSchema: z.ZodType<Entry[]> = z.array(
  z.discriminatedUnion("kind", [
    z.object({
      kind: z.literal("outcome"),
      serial: z.number(),
      arm: z.string(),
      success: z.boolean(),
      metrics: z.record(z.string(), z.number()),
      timeMs: z.number(),
    }),
    z.object({ kind: z.literal("offered"), arms: z.array(offerSchema) }),
    z.object({ kind: z.literal("selected"), counts: z.record(z.string(), z.number()) }),
    z.object({ kind: z.literal("reserved"), serials: z.number() }),
  ]),
);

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

/** Reads a segment, or what was added since `known`. Null when it has gone. A torn last entry is left out. */
export function readSegment(
  disk: Disk,
  name: string,
  known: Segment | null,
  onOutcome?: (outcome: OutcomeEntry, pool: Pool) => void,
): Segment | null {
  const content = readEntries(disk, name, known?.bytes);
  if (!content) return null;
  const parse = <T>(schema: z.ZodType<T>, line: unknown): T => {
    const { data, error } = schema.safeParse(line);
    if (error) throw damageError(disk, name, `an entry is not of a known form (${z.prettifyError(error)})`);
    return data;
  };
  if (!known && content.entries.length === 0) throw damageError(disk, name, "its first entry is not whole");
  const pool = known?.pool ?? parse(poolSchema, content.entries[0]);
  for (const line of content.entries.slice(known ? 0 : 1)) {
    for (const entry of parse(entriesSchema, line)) {
      applyEntry(pool, entry);
      if (entry.kind === "outcome") onOutcome?.(entry, pool);
    }
  }
  return { name, pool, bytes: content.end };
}

export function toArmView(arm: StoredArm): ArmView {
  // Selections are saved once in a while, so a crash loses the last few.
  return { ...arm, selections: Math.max(arm.selections, arm.successes + arm.failures) };
}
