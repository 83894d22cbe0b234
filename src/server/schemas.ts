// The bodies of requests and responses. They check what comes in, type what goes out, and make the OpenAPI document.
import * as z from "zod";

const MAX_METRICS = 32;

const experiment = z.string().max(64).optional().describe("The experiment's name. Not needed when only one is served.");
const count = z.number().int().min(0);
const metrics = z.record(z.string(), z.number());
const configuration = z.record(z.string(), z.unknown()).describe("Each gene's value under its key.");
const commit = z.string().describe("The commit that holds this configuration.");

export const choice = z.strictObject({ experiment });

export const evolveRequest = z.strictObject({
  experiment,
  wait: z.boolean().default(false).describe("Answer when the evolution has ended and its elites are arms."),
  max_jobs: count.optional().describe("The total budget of jobs, as --max-jobs of loreley run."),
});

export const outcomeRequest = z.strictObject({
  experiment: z.string().max(64).optional().describe("Not needed: the decision's id names it."),
  decision_id: z.string().max(200).describe("From POST /arms/select."),
  success: z.boolean().describe('Updates the arm\'s posterior, and is the metric "success" of the record.'),
  metrics: z
    .record(z.string().min(1).max(64), z.number().min(-1e100).max(1e100))
    .refine((values) => Object.keys(values).length <= MAX_METRICS, `At most ${MAX_METRICS} metrics are taken`)
    .default({})
    .describe("What was measured, under the names that the config uses."),
});

const optimizer = z.object({
  current_generation: count.nullable().describe("From 0 in each evolution. Null unless the strategy is generational."),
  best_fitness: z.number().nullable().describe("The best value of the first objective."),
  fitness_history: z.array(z.number().nullable()).describe("Each finished generation's best."),
  converged: z.boolean(),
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

export const fitnessResponse = z.object({
  experiment: z.string(),
  objectives: z.array(z.object({ name: z.string(), direction: z.enum(["max", "min"]) })),
  baseline: metrics.describe("The root's metrics."),
  best: chromosome.nullable(),
  front: z.array(chromosome).describe("What no other candidate beats on every objective."),
  population: z.array(chromosome).describe("The current generation; under map-elites, the elites."),
});

export const armsResponse = z.object({
  experiment: z.string(),
  arms: z.array(
    z.object({
      id: z.string(),
      commit,
      configuration,
      successes: count,
      failures: count,
      selections: count,
      alpha: count.describe("The posterior is Beta(alpha, beta)."),
      beta: count,
      mean: z.number().describe("The posterior's mean."),
    }),
  ),
});

export const selectResponse = z.object({
  experiment: z.string(),
  decision_id: z.string().describe("Send it with the outcome. It stays valid across restarts."),
  arm: z.string(),
  commit,
  configuration,
});

export const outcomeResponse = z.object({
  recorded: z.boolean().describe("This request's outcome was counted."),
  duplicate: z.boolean().describe("The decision had an outcome already, which stands."),
});

export const errorResponse = z.object({
  error: z.string(),
  remedy: z.string(),
});
