// A job and its report, as they travel between the scheduler and a worker.

import * as z from "zod";
import type { ScreenRule } from "../../search";
import type { Setback } from "../job";
import { notebookEntrySchema } from "../notebook";
import { profileSchema } from "../profile";
import { resultSchema } from "../stored/facts";
import { gatesSchema, probeSchema } from "../stored/gates";
import { genomeSchema, hashSchema, metricsSchema, numbersSchema, planSchema } from "../stored/search";

const lease = { ordinal: z.int().min(-1), token: z.string().max(100) };
const list = <T>(item: z.ZodType<T>) => z.array(item).readonly();

/** What only the store knows and an agent's prompt needs. */
const briefing = z.object({
  baseline: metricsSchema,
  base: z.object({
    metrics: metricsSchema,
    /** Half the width of each objective's 95% interval. */
    margins: metricsSchema,
    evaluatorSummary: z.string().nullable(),
  }),
  /** For each noisy objective, how far one comparison strays by chance (95%), as a share of the value. */
  noise: metricsSchema,
  /** What matters most comes first. */
  notebook: list(notebookEntrySchema),
  /** The edits whose diffs are shown, by their jobs in the notebook. */
  shown: list(z.object({ job: z.number(), base: hashSchema, commit: hashSchema, isMigrant: z.boolean() })),
  /** For a mend: how a challenger has found the base to change behaviour. */
  faults: list(z.string()),
  /** The base's, or else that of its nearest ancestor that has one. */
  profile: profileSchema.extend({ isOfBase: z.boolean() }).optional(),
  /** The hot function that the job is sent to. */
  spot: profileSchema.shape.hotSpots.unwrap().element.optional(),
  /** Whether other agents work at the same time. */
  hasCompany: z.boolean(),
  hints: list(z.string()),
});

/** The scores that the front's members should get on one host as it runs now. */
const rivals = z.object({
  expected: list(numbersSchema),
  /** The same, less what noise could explain. A candidate that one of these dominates needs no reference. */
  outOfReach: list(numbersSchema),
});

const yardstick = z.object({ metrics: metricsSchema, units: z.record(z.string(), z.string()) });
const gainScale = z.object({ root: z.number(), direction: z.enum(["max", "min"]), isLog: z.boolean() });

const screenRule: z.ZodType<ScreenRule> = z.object({
  axes: list(
    z.object({
      name: z.string(),
      screen: gainScale,
      full: gainScale,
      noise: z.number(),
      intercept: z.number(),
      slope: z.number(),
    }),
  ),
  cuts: list(numbersSchema),
  rootRuns: z.record(z.string(), list(metricsSchema)),
});

/** The signs by which a candidate has clearly lost before it is measured to the end. */
const shortcuts = z.object({
  screen: z
    .object({
      /** Both are null until the root has been screened. */
      rule: screenRule.nullable(),
      yardstick: yardstick.nullable(),
      /** How often a noisy screen runs for a candidate that it does not stop. */
      runs: z.int().min(1),
      /**
       * What a loss on a noisy screen takes: one run; that and a new screen of the root; or two runs and the root's.
       * An audit screens the root too, and never loses.
       */
      care: z.enum(["once", "root", "twice", "audit"]),
    })
    .nullable(),
  /** By host. Repeats end once one of these scores dominates every run. */
  beaten: z.record(z.string(), list(numbersSchema)),
  /** For one run of the command. */
  limitMs: z.number().nullable(),
});

const job = z.object({
  ...lease,
  seed: z.number(),
  root: hashSchema,
  plan: planSchema,
  /** The base's own edits and tuning, which the job's commit inherits. */
  inherited: z.object({ edits: numbersSchema, tuning: z.number().nullable() }),
  /** Only for an agent's job. */
  briefing: briefing.nullable(),
  /** Only for a graft: the edits that it adds and those that may be in their way, and the genes to set first. */
  graft: z
    .object({
      known: list(
        z.object({
          job: z.number(),
          base: hashSchema,
          commit: hashSchema,
          title: z.string(),
          ancestors: numbersSchema,
        }),
      ),
      genome: genomeSchema.nullable(),
    })
    .nullable(),
  /** What to profile: the base before an agent starts, and the job's commit always or if its first score is above this. */
  profiling: z.object({ base: z.boolean(), commit: z.union([z.boolean(), z.number()]) }).optional(),
  /** Measure this many times, each with the evaluator's own repeats. Above 1 only for the baseline. */
  rounds: z.int().min(1),
  /** Only for the baseline: other workers will run on the host at the same time. */
  hasSiblings: z.boolean().optional(),
  /** The root's units and cases, which the job's must match. Null for the baseline. */
  yardstick: yardstick.nullable(),
  shortcuts: shortcuts.nullable(),
  gates: gatesSchema.optional(),
  /** Only for a challenge: the base's edits, the probes to try first, and the gain in the first objective. */
  challenge: z
    .object({
      edits: list(z.object({ job: z.number(), base: hashSchema, commit: hashSchema, reasons: z.string().nullable() })),
      stored: list(probeSchema),
      baseline: z.number(),
      value: z.number(),
    })
    .optional(),
  /** Under noise, the commit to measure beside the job's own. `rivals` are by host, and only for gene values. */
  reference: z.object({ commit: hashSchema, rivals: z.record(z.string(), rivals) }).nullable(),
});

const report = z.object({
  ...lease,
  result: resultSchema,
  /** When set, only the result's usage counts. */
  setback: z.custom<Setback>((value) => typeof value === "object" && value !== null && "kind" in value).nullable(),
  /** Bounded texts that are kept as files beside the database. */
  log: z.string(),
  prompt: z.string().nullable(),
});

export type Briefing = z.infer<typeof briefing>;
export type Job = z.infer<typeof job>;
export type JobReport = z.infer<typeof report>;

export const jobSchema: z.ZodType<Job> = job;
export const reportSchema: z.ZodType<JobReport> = report;
