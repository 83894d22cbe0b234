// The outcome journal. Each segment begins with the whole pool of arms, so the last alone gives the present.

import * as z from "zod";
import type { GeneValue } from "../../search";
import type { Disk } from "../disk";
import { damageError } from "../files";
import { readEntries } from "../journal";
import { applyEntry, type Entry, type OutcomeEntry, type Pool } from "./pool";

/** In the experiment's state folder. */
export const ARMS_FOLDER = "arms";

// A field with a default is one that format 1 did not have.
const metricsSchema = z.record(z.string(), z.number());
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
const armSchema = offerSchema.extend({
  isTrial: z.boolean().default(false),
  successes: z.number(),
  failures: z.number(),
  selections: z.number(),
  observed: z.number().default(0),
  recent: z.array(z.object({ tick: z.number(), metrics: metricsSchema })).default(() => []),
});

/** The first line of a segment. */
const poolSchema: z.ZodType<Pool> = z.object({
  key: z.string(),
  reservedSerials: z.number(),
  forgottenSerials: z.number(),
  tick: z.number().default(0),
  source: z.string().default(""),
  active: z.array(armSchema),
  waiting: z.array(offerSchema).default([]),
  retired: z.array(armSchema),
});

/** Every other line. */
const entriesSchema: z.ZodType<Entry[]> = z.array(
  z.discriminatedUnion("kind", [
    z.object({
      kind: z.literal("outcome"),
      serial: z.number(),
      arm: z.string(),
      success: z.boolean().optional(),
      metrics: metricsSchema,
      timeMs: z.number(),
      isLate: z.boolean().optional(),
    }),
    z.object({
      kind: z.literal("offered"),
      source: z.string().default(""),
      arms: z.array(offerSchema),
      waiting: z.array(offerSchema).default([]),
    }),
    z.object({ kind: z.literal("moved"), arm: z.string(), to: z.enum(["trial", "established", "retired"]) }),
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
