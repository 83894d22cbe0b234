// The stored form of an experiment's header, jobs and leases, and of the requests that wait in its inbox.

import * as z from "zod";
import type { Budget } from "../config/config";
import type { Header, Ingestion, Request, StoredJob, StoredLease } from "../experiment";
import { STAGES } from "../job";
import { factsSchema, failureSchema, resultSchema } from "./facts";
import { genomeSchema, hashSchema, metricsSchema, planSchema, searchSettingsSchema } from "./search";

const [number, text] = [z.number(), z.string()];

export const budgetSchema: z.ZodType<Budget> = z.strictObject({
  jobs: number,
  agentCalls: number.nullable(),
  minutes: number.nullable(),
  usd: number.nullable(),
});

/** A change to the header names only the values that it replaces. */
export const headerChangeSchema: z.ZodType<Partial<Header>> = z
  .strictObject({
    experiment: z
      .strictObject({ root: hashSchema, rootName: text, search: searchSettingsSchema, identity: z.record(text, text) })
      .nullable(),
    run: z
      .strictObject({
        state: z.enum(["running", "paused", "stopping", "stopped", "finished", "failed"]),
        note: text.nullable(),
        budget: budgetSchema,
        activeMs: number,
        setbackUsd: number,
        warnings: z.array(text),
      })
      .nullable(),
    evolution: z
      .strictObject({
        fingerprint: text,
        number,
        jobsBefore: number,
        minutesBefore: number,
        trials: z.array(genomeSchema).optional(),
        ranges: z.record(text, z.tuple([number, number])).optional(),
      })
      .nullable(),
    copies: z.record(text, text),
    hints: z.array(text),
    additions: z.array(
      z.union([
        z.strictObject({ commit: hashSchema, island: text }),
        z.strictObject({ genome: genomeSchema, island: text, operator: text.optional() }),
      ]),
    ),
    lastRequest: text.nullable(),
  })
  .partial();

export const ingestionSchema: z.ZodType<Ingestion> = z.strictObject({
  failure: failureSchema.nullable(),
  admitted: z.boolean(),
  improved: z.boolean(),
  occupiedCells: number,
  suspicion: text.nullable(),
  estimate: metricsSchema.optional(),
});

export const storedJobSchema: z.ZodType<StoredJob> = z.strictObject({
  ordinal: number,
  plan: planSchema,
  expiries: number,
  result: resultSchema.nullable(),
  ingestion: ingestionSchema.nullable(),
});

export const leaseSchema: z.ZodType<StoredLease> = z.strictObject({
  ordinal: number,
  token: text,
  activity: z.strictObject({ host: text, worker: number, stage: z.enum(STAGES), startedAt: number }).nullable(),
});

export const requestSchema: z.ZodType<Request> = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("stop"), now: z.boolean() }),
  z.strictObject({ kind: z.literal("pause") }),
  z.strictObject({ kind: z.literal("resume") }),
  z.strictObject({ kind: z.literal("budget"), budget: budgetSchema }),
  z.strictObject({ kind: z.literal("hint"), text }),
  z.strictObject({ kind: z.literal("add"), commit: hashSchema, island: text }),
  z.strictObject({ kind: z.literal("facts"), facts: factsSchema }),
]);
