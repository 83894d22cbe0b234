// The stored form of the facts, and of the job results that bring them.

import * as z from "zod";
import type { CandidateFact, EditFact, MeasurementFact } from "../../search";
import { FAILURE_REASONS, type Failure, type JobResult, type Usage } from "../job";
import { profileSchema } from "../profile";
import type { CheckFact, ExperimentFacts, Verification } from "../verification";
import { probeSchema, tallySchema } from "./gates";
import { genomeSchema, hashSchema, metricsSchema, numbersSchema } from "./search";

const [number, text] = [z.number(), z.string()];

const candidate: z.ZodType<CandidateFact> = z.strictObject({
  commit: hashSchema,
  tree: hashSchema,
  origin: z.enum(["root", "job", "add", "shrink"]),
  job: number.nullable(),
  parent: hashSchema.nullable(),
  subject: text,
  files: z.array(text),
  genome: genomeSchema,
  change: numbersSchema.nullable(),
  edits: numbersSchema,
  tuning: number.nullable(),
  probes: numbersSchema.optional(),
});

const edit: z.ZodType<EditFact> = z.strictObject({
  job: number,
  base: hashSchema,
  commit: hashSchema,
  title: text,
  reasons: text.nullable(),
  places: z.array(text).optional(),
});

const measurement: z.ZodType<MeasurementFact> = z.strictObject({
  commit: hashSchema,
  purpose: z.enum(["search", "verify", "shrink", "screen", "discarded"]),
  longestRunMs: number.optional(),
  job: number.nullable(),
  timeMs: number.nullable(),
  host: text,
  inputSeed: number.nullable(),
  commands: text,
  intervals: z.record(text, z.strictObject({ low: number, high: number })).optional(),
  reference: z.strictObject({ commit: hashSchema, metrics: metricsSchema }).nullable(),
  metrics: metricsSchema,
  nonFinite: z.array(text),
  directions: z.record(text, z.enum(["max", "min"])),
  units: z.record(text, text),
  reports: z.record(text, number).optional(),
  evidence: z.strictObject({ hasRun: z.boolean(), error: number }).optional(),
  summary: text.nullable(),
});

const checkResult = z.enum(["passed", "warning", "failed", "not-run"]);

const comparisons = z.record(
  text,
  z.strictObject({ baseline: number, value: number, change: number, low: number, high: number }),
);

export const verificationSchema: z.ZodType<Verification> = z.strictObject({
  commit: hashSchema,
  verdict: z.enum(["improved", "trade-off", "no-difference", "worse", "failed"]),
  objectives: comparisons,
  cases: comparisons.optional(),
  rounds: number,
  method: z.enum(["exact", "signed-rank"]).nullable(),
  holdout: z.boolean(),
  detail: text.nullable(),
  checks: z.array(z.strictObject({ name: text, result: checkResult, detail: text })).optional(),
});

const check: z.ZodType<CheckFact> = z.strictObject({
  commit: hashSchema,
  name: text,
  result: checkResult,
  detail: text.nullable(),
  ran: text.nullable(),
  job: number.nullable(),
  timeMs: number.nullable(),
  terms: z.record(text, text).optional(),
  edit: number.optional(),
  clash: z.strictObject({ edit: number, needs: numbersSchema, excludes: numbersSchema }).optional(),
  verification: verificationSchema.optional(),
  profile: profileSchema.optional(),
  tally: tallySchema.optional(),
  probe: probeSchema.optional(),
});

/** By the name of the table that holds them. */
export const FACT_SCHEMAS: { readonly [Kind in keyof ExperimentFacts]: z.ZodType<ExperimentFacts[Kind][number]> } = {
  candidates: candidate,
  edits: edit,
  measurements: measurement,
  checks: check,
};

export const factsSchema: z.ZodType<ExperimentFacts> = z.strictObject({
  candidates: z.array(candidate),
  edits: z.array(edit),
  measurements: z.array(measurement),
  checks: z.array(check),
});

export const failureSchema: z.ZodType<Failure> = z.strictObject({
  reason: z.enum(FAILURE_REASONS),
  detail: text,
  estimate: metricsSchema.optional(),
});

export const usageSchema: z.ZodType<Usage> = z.strictObject({
  inputTokens: number,
  outputTokens: number,
  usd: number.nullable(),
});

export const resultSchema: z.ZodType<JobResult> = z.strictObject({
  host: text,
  durationMs: number,
  commit: hashSchema.nullable(),
  failure: failureSchema.nullable(),
  summary: text.nullable(),
  usage: usageSchema.nullable(),
  facts: factsSchema.optional(),
});
