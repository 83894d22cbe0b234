// The stored form of the search's settings and state. A name here is part of the format: to change one, add an upgrade.

import * as z from "zod";
import type {
  Elite,
  Gene,
  GenerationReport,
  Genome,
  IslandState,
  Metrics,
  OperatorCounts,
  Plan,
  Population,
  SearchSettings,
} from "../../search";

export const hashSchema: z.ZodString = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

/** Checked in place. A long history holds millions of these numbers, and a schema for each would copy them all. */
export const numbersSchema: z.ZodType<readonly number[]> = z.custom<number[]>(
  (value) => Array.isArray(value) && value.every((item) => typeof item === "number"),
);

export const metricsSchema: z.ZodType<Metrics> = z.custom<Metrics>(
  (value) => typeof value === "object" && value !== null && Object.values(value).every(Number.isFinite),
);

/** A value for each gene, in the form that it has in the user's file. */
export const genomeSchema: z.ZodType<Genome> = z.custom<Genome>(Array.isArray);

const objectives = z.array(z.strictObject({ name: z.string(), direction: z.enum(["max", "min"]) }));
const [number, text] = [z.number(), z.string()];

/** The genes are stored as the config spells them, which is a promise of its own. */
const gene = z.custom<Gene>((value) => typeof value === "object" && value !== null && "type" in value);

export const searchSettingsSchema: z.ZodType<SearchSettings> = z.strictObject({
  seed: number,
  strategy: z.enum(["map-elites", "generational"]),
  objectives,
  constraints: z.array(z.strictObject({ name: text, min: number.optional(), max: number.optional() })),
  genes: z.array(z.strictObject({ file: text, key: text, gene })),
  rules: z.array(text).optional(),
  agents: z.array(text),
  islands: z.array(text),
  migrationIntervalJobs: number,
  inspirations: number,
  archive: z.strictObject({
    dimensions: number,
    cellsPerDimension: number,
    frontMaxSize: number,
    epsilon: number,
    warmupJobs: number,
    refitIntervalJobs: number,
    exploit: number,
  }),
  measures: z.array(z.strictObject({ name: text, min: number, max: number })).nullable(),
  generational: z.strictObject({
    population: number,
    generations: number,
    tournament: number,
    crossoverRate: number,
    mutationRate: number,
    elitism: number,
    plateau: z.strictObject({ threshold: number, generations: number }),
    target: number.optional(),
    species: z.strictObject({ threshold: number, minSize: number, staleGenerations: number }).nullable(),
    graph: z.strictObject({ addNodeRate: number, addConnectionRate: number, weightStep: number }),
  }),
});

export const planSchema: z.ZodType<Plan> = z.strictObject({
  island: text,
  operator: text,
  base: hashSchema,
  inspirations: z.array(hashSchema),
  donorIsland: text.nullable(),
  migrant: hashSchema.nullable(),
  variation: z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("genes"), genome: genomeSchema }),
    z.strictObject({
      kind: z.literal("agent"),
      agent: text,
      idea: number.nullable(),
      merges: z.array(number).readonly().optional(),
      mends: z.array(number).readonly().optional(),
    }),
    z.strictObject({ kind: z.literal("graft"), edits: numbersSchema, tuning: number.nullable() }),
    z.strictObject({ kind: z.literal("remeasure") }),
    z.strictObject({ kind: z.literal("challenge"), agent: text.nullable() }),
    z.strictObject({ kind: z.literal("commit"), commit: hashSchema }),
  ]),
  reference: hashSchema.optional(),
  generation: number.optional(),
  parents: z.array(text).optional(),
});

export const eliteSchema: z.ZodType<Elite> = z.strictObject({
  cell: number,
  commit: text,
  ordinal: number,
  scores: numbersSchema,
  measures: numbersSchema,
});

export const islandSchema: z.ZodType<IslandState> = z.strictObject({
  id: text,
  objectives,
  fingerprint: text,
  fitted: z.boolean(),
  projection: z
    .strictObject({ mean: numbersSchema, components: z.array(numbersSchema), deviations: numbersSchema })
    .nullable(),
  fittedAtJobs: number,
});

const operators: z.ZodType<OperatorCounts[]> = z.array(
  z.strictObject({ operator: text, successes: number, failures: number }),
);

const population: z.ZodType<Population> = z.strictObject({
  generation: number,
  members: z.array(
    z.strictObject({
      genome: genomeSchema,
      generation: number,
      parents: z.array(text),
      base: text.nullable(),
      mate: text.nullable(),
      donorIsland: text.nullable(),
      operator: z.enum(["random", "crossover", "mutation"]),
      ordinal: number.nullable(),
    }),
  ),
  eliteCount: number,
  species: z.array(z.strictObject({ representative: genomeSchema, peak: numbersSchema, staleGenerations: number })),
  front: numbersSchema,
  origin: numbersSchema.nullable(),
  idleGenerations: number,
  migrations: number,
  guests: numbersSchema,
});

const report: z.ZodType<GenerationReport> = z.strictObject({
  generation: number,
  best: number.nullable(),
  mean: number.nullable(),
  improvementRate: number,
  diversity: number,
  eliteCount: number,
  species: number,
});

/** What a strategy saves, by how its key begins. */
const SAVED: readonly (readonly [prefix: string, schema: z.ZodType])[] = [
  ["operators", operators],
  ["generational/population/", population],
  ["generational/report/", report],
  ["generational/innovations/", metricsSchema],
];

export function savedValueSchema(key: string): z.ZodType {
  return SAVED.find(([prefix]) => key.startsWith(prefix))?.[1] ?? z.never();
}
