import * as z from "zod";
import type { Genome, Scalar } from "../../search";
import { text, variableName } from "./fields";

/** The metrics that the records evaluator adds. */
export const SUPPORT = "support";
export const FITNESS = "fitness";

/** Holds the token of `loreley serve`. */
export const TOKEN_VARIABLE = "LORELEY_TOKEN";

export interface PostgresSource {
  readonly urlEnv: string;
  readonly query: string;
}

export interface DiversityMetric {
  readonly gene: string;
  readonly groups: Readonly<Record<string, readonly Scalar[]>>;
}

export interface RecordsConfig {
  readonly file?: string | undefined;
  readonly postgres?: PostgresSource | undefined;
  readonly metrics: Readonly<Record<string, { readonly min?: number | undefined; readonly max?: number | undefined }>>;
  readonly diversity: Readonly<Record<string, DiversityMetric>>;
  readonly weights: Readonly<Record<string, number>>;
  readonly radius: number;
  readonly neighbors: number;
  readonly minSupport: number;
  readonly timeColumn: string;
  readonly maxAgeDays?: number | undefined;
}

/** The search on one snapshot of the records. Each has the config's whole budget. */
export interface Evolution {
  readonly fingerprint: string;
  /** From 1. */
  readonly number: number;
  readonly jobsBefore: number;
  readonly minutesBefore: number;
  /** The configurations that are most worth learning about, for the server to try. */
  readonly trials?: readonly Genome[] | undefined;
  /** Each metric's lowest and highest record, which scale "fitness" where the config states no range. */
  readonly ranges?: Readonly<Record<string, readonly [number, number]>> | undefined;
}

export const DEFAULT_TIME_COLUMN = "time";

const postgres = z.strictObject({
  urlEnv: variableName.default("DATABASE_URL").describe("The environment variable that holds the postgres:// URL."),
  query: text.describe("One SELECT with a column for each gene and metric. It runs in a read-only transaction."),
});

const range = z
  .strictObject({
    min: z.number().optional().describe('Counts as 0 under "weights". Default: the lowest value in the records.'),
    max: z.number().optional().describe('Counts as 1 under "weights". Default: the highest value in the records.'),
  })
  .refine(({ min, max }) => (min ?? -Infinity) < (max ?? Infinity), {
    path: ["max"],
    message: 'must be more than "min"',
  });

const diversity = z.strictObject({
  gene: text.describe("A list gene."),
  groups: z
    .record(text, z.array(z.union([z.string(), z.number(), z.boolean()])))
    .default({})
    .describe("Values that count as alike, such as the models of one family. Any other value is a group of its own."),
});

const count = z.number().int().min(1).max(1_000_000);

export const recordsSchema: z.ZodType<RecordsConfig> = z
  .strictObject({
    file: text.optional().describe("A CSV or JSON Lines file, from the config's folder. It need not be committed."),
    postgres: postgres.optional().describe("A query whose rows are records."),
    metrics: z
      .record(text, range)
      .default({})
      .describe("Metrics to read besides those that the objectives, constraints and weights name, and their ranges."),
    diversity: z
      .record(text, diversity)
      .default({})
      .describe("Metrics of the candidate itself: the different groups in a list gene, as a share of its length."),
    weights: z
      .record(text, z.number())
      .default({})
      .describe('The metric "fitness" is the sum of these weights times their metrics, each scaled to 0 to 1.'),
    radius: z
      .number()
      .min(0)
      .max(1)
      .default(0.2)
      .describe("How far a record may lie from a candidate: 0 is the same configuration, 1 differs in every gene."),
    neighbors: count.default(30).describe("A candidate's metrics are the means of this many nearest records."),
    minSupport: count.default(5).describe("With fewer records than this, a candidate fails as no-evidence."),
    timeColumn: text
      .default(DEFAULT_TIME_COLUMN)
      .describe('When each execution ran, for noticing a change and for "maxAgeDays".'),
    maxAgeDays: z.number().positive().optional().describe("Leave out the records that are older."),
  })
  .refine(({ neighbors, minSupport }) => minSupport <= neighbors, {
    path: ["minSupport"],
    message: 'must not exceed "neighbors", which is 30 unless you set it',
  });
