// The bodies of requests and responses. They check what comes in, type what goes out, and make the OpenAPI document.
import * as z from "zod";

const MAX_METRICS = 32;

const experiment = z.string().max(64).optional().describe("The experiment's name. Not needed when only one is served.");
const count = z.number().int().min(0);
const metrics = z.record(z.string(), z.number());
const configuration = z.record(z.string(), z.unknown()).describe("Each gene's value under its key.");
const commit = z.string().describe("The commit that holds this configuration.");

export const choice = z.strictObject({ experiment });

/** A query holds only text. */
function fromJsonText(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    // The schema then refuses it, since it is no object.
    return value;
  }
}

export const fitnessRequest = z.strictObject({
  experiment,
  configuration: z
    .preprocess(fromJsonText, configuration)
    .optional()
    .describe("A configuration to score; in a query, as JSON. Genes that are left out have the root's value."),
});

export const evolveRequest = z.strictObject({
  experiment,
  wait: z.boolean().default(false).describe("Answer when the evolution has ended and its arms are served."),
  max_jobs: count.optional().describe("The most jobs that this call adds."),
});

export const outcomeRequest = z
  .strictObject({
    experiment: z.string().max(64).optional().describe("Not needed: the decision's id names it."),
    decision_id: z.string().max(200).describe("From POST /arms/select."),
    success: z.boolean().nullish().describe('The metric "success" of the record. Leave it out only to add metrics.'),
    metrics: z
      .record(
        z.string().min(1).max(64),
        z.union([z.number().min(-1e100).max(1e100), z.boolean()], "must be a number, true, false or null").nullable(),
      )
      .refine((values) => Object.keys(values).length <= MAX_METRICS, `At most ${MAX_METRICS} metrics are taken`)
      .nullish()
      .describe("What was measured, under the names that the config uses. Null is a metric that was not, or not yet."),
  })
  .refine(
    ({ success, metrics }) =>
      typeof success === "boolean" || Object.values(metrics ?? {}).some((value) => value !== null),
    {
      path: ["success"],
      message: "must be true or false, unless the request adds metrics",
    },
  );

const optimizer = z.object({
  current_generation: count.nullable().describe("From 0 in each evolution. Null unless the strategy is generational."),
  best_fitness: z.number().nullable().describe("The first objective of the best configuration."),
  fitness_history: z.array(z.number().nullable()).describe("Each finished generation's best."),
  converged: z.boolean().describe("The search has stopped gaining, and no configuration is worth a trial."),
  trials: count.describe("How many configurations this evolution found worth a trial."),
  improvement_rate: z.number().nullable().describe("The last generation's relative gain."),
  population_diversity: z.number().nullable().describe("From 0, all alike, to 1."),
  elite_count: count,
  evolution: count.nullable().describe("How many snapshots of the records have been searched."),
  evolving: z.boolean(),
  jobs: count,
  error: z.string().nullable().describe("Why the last evolution failed, or why the results cannot be read."),
});

export type Optimizer = z.infer<typeof optimizer>;

export const evolveResponse = optimizer.extend({ experiment: z.string() });

export const convergenceResponse = z.object({
  optimizers: z.record(z.string(), optimizer),
  timestamp: z.iso.datetime(),
});

const chromosome = z.object({
  commit: commit.nullable(),
  configuration,
  fitness: z.number().nullable().describe("The first objective. Null until it is evaluated, and when it failed."),
  metrics: metrics.nullable(),
  generation: count.nullable(),
  parent_ids: z.array(z.string()),
});

export type Chromosome = z.infer<typeof chromosome>;

const scored = z.object({
  configuration,
  fitness: z.number().nullable().describe("The first objective. Null when too little is known."),
  standard_error: z.number().nullable().describe("Of the fitness, where it comes from records."),
  metrics: metrics.nullable(),
  has_run: z.boolean().describe("Whether this very configuration was recorded or measured."),
  keeps_constraints: z.boolean().nullable(),
  detail: z.string().nullable().describe("What the score rests on, or why there is none."),
});

export const fitnessResponse = z.object({
  experiment: z.string(),
  objectives: z.array(z.object({ name: z.string(), direction: z.enum(["max", "min"]) })),
  baseline: metrics.describe("The root's metrics."),
  best: chromosome.nullable(),
  passed_over: z.array(commit).describe("The candidates that measured better than the best, and were refuted."),
  front: z.array(chromosome).describe("What no other candidate beats on every objective."),
  population: z.array(chromosome).describe("The current generation; under map-elites, the elites."),
  scored: scored.optional().describe("The configuration that the request gave."),
});

export const armsResponse = z.object({
  experiment: z.string(),
  arms: z.array(
    z.object({
      id: z.string(),
      commit,
      configuration,
      role: z.enum(["established", "trial"]).describe("All trials together get a capped share of the traffic."),
      successes: count,
      failures: count,
      selections: count,
      alpha: count.describe("The success rate's posterior is Beta(alpha, beta), from the outcomes that still count."),
      beta: count,
      mean: z.number().describe("The posterior's mean."),
      fitness: z
        .number()
        .nullable()
        .describe("The first objective, from the outcomes that still count. Null unless they carry it."),
      standard_error: z.number().nullable(),
    }),
  ),
  waiting: count.describe("Trials for which there is no place yet."),
});

export const selectResponse = z.object({
  experiment: z.string(),
  decision_id: z.string().describe("Send it with the outcome. It stays valid across restarts."),
  arm: z.string(),
  role: z.enum(["established", "trial"]),
  commit,
  configuration,
});

export const outcomeResponse = z.object({
  recorded: z.boolean().describe("The request had something new, which was counted."),
  duplicate: z.boolean().describe("The decision had all of this already, and its first values stand."),
  warnings: z.array(z.string()).optional().describe("One for each metric that the config does not use."),
});

export const errorResponse = z.object({
  error: z.string(),
  remedy: z.string(),
});
