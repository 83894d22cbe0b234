// What a candidate is held against besides its tests, as it is stored and sent to workers.

import * as z from "zod";
import { innerPath } from "../config/fields";
import { hashSchema } from "./search";

/** In the config's folder. A challenger writes here, and its probe runs from here. */
export const CHALLENGE_FOLDER = "loreley-challenge";

/** The names of the checks that compare behaviour. */
export const SAME_OUTPUT = "same-output";
export const WORKLOAD = "second-workload";

/** What a check's output says of the tests that ran. */
export interface TestTally {
  /** 0 when it does not say. */
  readonly passed: number;
  /** Its last line, if that announces success, with N for each number. */
  readonly closing: string | null;
}

/** A challenger's programs. */
export interface Probe {
  /** Their texts, by their paths in `CHALLENGE_FOLDER`. */
  readonly files: Readonly<Record<string, string>>;
  /** Runs first, and is not timed. */
  readonly build?: string | undefined;
  /** Prints results and errors for generated and edge inputs. */
  readonly command: string;
  /** Does a fixed amount of work on inputs that never repeat. */
  readonly workload?: string | undefined;
  /** The LORELEY_INPUT_SEED with which it refuted a candidate, if it has. */
  readonly seed: number;
}

export interface Gates {
  readonly root: string;
  /** For `evaluator.sameOutput`. */
  readonly seed: number;
  /** Those that have refuted a candidate. */
  readonly probes: readonly Probe[];
  /** How the root behaves. Null for gene values, which may well choose the tests or how often a metric is printed. */
  readonly usual: {
    readonly tests: TestTally | null;
    readonly reports: Readonly<Record<string, number>>;
  } | null;
}

export const tallySchema: z.ZodType<TestTally> = z.strictObject({ passed: z.number(), closing: z.string().nullable() });

export const probeSchema: z.ZodType<Probe> = z.strictObject({
  files: z.record(innerPath, z.string()),
  build: z.string().optional(),
  command: z.string(),
  workload: z.string().optional(),
  seed: z.number(),
});

export const gatesSchema: z.ZodType<Gates> = z.object({
  root: hashSchema,
  seed: z.number(),
  probes: z.array(probeSchema),
  usual: z.object({ tests: tallySchema.nullable(), reports: z.record(z.string(), z.number()) }).nullable(),
});
