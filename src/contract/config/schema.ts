import * as z from "zod";
import type { ArchiveSettings, Constraint, GenerationalSettings, Measure, Objective } from "../../search";
import { type AgentConfig, agentSchema } from "./agents";
import { type EvaluatorSection, evaluatorSchema } from "./evaluator";
import { allDifferent, identifier, innerPath, text, variableName } from "./fields";
import type { Start } from "./gene-rules";
import { findRuleFaults, rulesSchema, startFromSchema } from "./gene-rules";
import { generationalSchema } from "./generational";
import { type GenesByFile, genesSchema } from "./genes";

export interface EmbeddingConfig {
  readonly baseUrl: string;
  readonly model: string;
  readonly apiKeyEnv: string;
}

/** `loreley.json` as written, with the defaults that depend on nothing else. */
export interface ConfigFile {
  readonly name?: string | undefined;
  readonly goal?: string | undefined;
  readonly root: string;
  readonly seed: number;
  readonly objectives: readonly Objective[];
  readonly constraints: readonly Constraint[];
  readonly evaluator: EvaluatorSection;
  readonly genes: GenesByFile;
  readonly rules: readonly string[];
  readonly startFrom: readonly Start[];
  readonly agents: readonly AgentConfig[];
  readonly agentsAtOnce?: number | undefined;
  readonly challenger?: AgentConfig | false | undefined;
  readonly plan: boolean;
  readonly editable: readonly string[];
  readonly protected: readonly string[];
  readonly strategy: "map-elites" | "generational";
  readonly generational: GenerationalSettings;
  readonly islands: readonly string[];
  readonly migrationIntervalJobs: number;
  readonly inspirations: number;
  readonly archive: Omit<ArchiveSettings, "warmupJobs"> & { readonly warmupJobs?: number | undefined };
  readonly behavior: {
    readonly measures?: readonly Measure[] | undefined;
    readonly embedding?: EmbeddingConfig | undefined;
  };
  readonly ordering?: "ordinal" | "arrival" | undefined;
  readonly maxUnfinishedJobs: number;
  readonly budget: { readonly [Key in "jobs" | "agentCalls" | "minutes" | "usd" | "patience"]?: number | undefined };
}

const metricName = text.describe("A metric that the evaluator reports, or wall_ms.");
const count = z.number().int().min(0);
const namesDiffer = (items: readonly { name: string }[]): boolean => allDifferent(items.map(({ name }) => name));

const objective = z.strictObject({
  name: metricName,
  direction: z.enum(["max", "min"]).describe("Whether more or less is better."),
});

const constraint = z
  .strictObject({ name: metricName, min: z.number().optional(), max: z.number().optional() })
  .refine(({ min, max }) => min !== undefined || max !== undefined, 'needs "min", "max" or both')
  .refine(({ min, max }) => (min ?? -Infinity) <= (max ?? Infinity), {
    path: ["max"],
    message: 'must not be less than "min"',
  });

const measure = z
  .strictObject({ name: metricName, min: z.number(), max: z.number() })
  .refine(({ min, max }) => min < max, { path: ["max"], message: 'must be more than "min"' });

const archive = z.strictObject({
  dimensions: count.min(1).max(6).default(2).describe("The axes of each island's grid."),
  cellsPerDimension: count.min(1).max(256).default(8).describe("The cells along each axis."),
  frontMaxSize: count.min(1).max(1000).default(8).describe("The most elites in one cell."),
  epsilon: z
    .number()
    .min(0)
    .default(0)
    .describe("Objective values this close count as equal, as do those that agree in nine digits."),
  warmupJobs: count
    .optional()
    .describe(
      'Jobs from the root before the first fit. Default: 16; 4 with agents; 1 with "agentsAtOnce" and no genes.',
    ),
  refitIntervalJobs: count.default(50).describe("An island's jobs between refits of its axes; 0 turns them off."),
  exploit: z.number().min(0).max(1).default(0.8).describe("How often a base comes from a cell on the island's front."),
});

const behavior = z
  .strictObject({
    measures: z
      .array(measure)
      .min(1)
      .max(6)
      .refine(namesDiffer, "must not name a metric twice")
      .optional()
      .describe("Metrics to use as the grid's axes, in place of PCA."),
    embedding: z
      .strictObject({
        baseUrl: z.url().default("https://api.openai.com/v1").describe("An OpenAI-compatible endpoint."),
        model: text.describe("The embedding model."),
        apiKeyEnv: variableName.default("OPENAI_API_KEY").describe("The environment variable that holds the key."),
      })
      .optional()
      .describe("Describes each change by an embedding of its diff, in place of hashed paths and tokens."),
  })
  .refine(({ measures, embedding }) => !(measures && embedding), 'takes "measures" or "embedding", not both');

const budget = z.strictObject({
  jobs: count.optional().describe("Default: 200; for the generational strategy, population x generations x islands."),
  agentCalls: count.optional().describe("Default: 48. A job's planning and repair passes belong to its one call."),
  minutes: z.number().positive().optional().describe("Running time, summed over resumes."),
  usd: z.number().positive().optional().describe("What the agents may cost."),
  patience: z
    .int()
    .min(1)
    .optional()
    .describe("Ends the run after this many agent calls or gene values in a row without a gain."),
});

export const configSchema: z.ZodType<ConfigFile> = z
  .strictObject({
    $schema: z.string().optional(),
    name: identifier.optional().describe('Names the experiment. Default: NAME of NAME.loreley.json, or "default".'),
    goal: z.string().max(20_000).optional().describe("What the agents should achieve, in your own words."),
    root: text.default("HEAD").describe("The commit to improve. It is pinned at the first start."),
    seed: z.number().int().default(0).describe("Decides every random choice."),
    objectives: z
      .array(objective)
      .min(1)
      .max(16)
      .refine(namesDiffer, "must not name a metric twice")
      .describe('The metrics to improve. "Best" means best on the first.'),
    constraints: z.array(constraint).default([]).describe("Limits that a candidate's metrics must keep."),
    evaluator: evaluatorSchema.describe("The shell commands that check and measure a candidate in its worktree."),
    genes: genesSchema.default({}).describe("Values to tune: file, then key, then gene."),
    rules: rulesSchema.default([]).describe('Conditions that the genes must keep, such as "low <= high".'),
    startFrom: startFromSchema
      .default([])
      .describe("What to try first: values by file and key, or the name of an earlier experiment, for its best."),
    agents: z.array(agentSchema).max(32).default([]).describe("The coding agents that edit the repository."),
    agentsAtOnce: count
      .min(1)
      .optional()
      .describe("The most agents that edit at once. Fewer take longer, but repeat each other less."),
    challenger: z
      .union([z.literal(false), agentSchema])
      .optional()
      .describe('The agent that tries to refute each leader, or false. Default: the first agent that is no "command".'),
    plan: z.boolean().default(false).describe("Run a read-only planning pass before each agent's edit."),
    editable: z.array(innerPath).min(1).default(["**"]).describe("Globs of what agents may change."),
    protected: z.array(innerPath).default([]).describe('Globs of what agents may not change. Wins over "editable".'),
    strategy: z.enum(["map-elites", "generational"]).default("map-elites").describe("How the next job is chosen."),
    generational: generationalSchema.prefault({}).describe("Settings of the generational strategy."),
    islands: z
      .array(identifier)
      .min(1)
      .max(64)
      .refine(allDifferent, "must not name an island twice")
      .default(["main"])
      .describe("Separate searches that share the budget and exchange migrants."),
    migrationIntervalJobs: count.default(50).describe("An island's jobs between migrants; 0 turns migration off."),
    inspirations: count.max(16).default(3).describe("Other elites that a job may learn from."),
    archive: archive.prefault({}).describe("Each island's grid of Pareto fronts."),
    behavior: behavior.default({}).describe("What places a candidate in a cell."),
    ordering: z
      .enum(["ordinal", "arrival"])
      .optional()
      .describe('"ordinal" is reproducible; "arrival" never waits for a slow job. Default: "arrival" with agents.'),
    maxUnfinishedJobs: count.min(1).max(4096).default(8).describe("The most jobs that are open at once."),
    budget: budget.default({}).describe("The first limit that is reached ends the run."),
  })
  .superRefine((config, context) => {
    const genes = Object.values(config.genes).flatMap((keys) => Object.values(keys));
    const refuse = (path: string, message: string): void => context.addIssue({ code: "custom", path: [path], message });
    for (const fault of findRuleFaults(config)) context.addIssue({ code: "custom", ...fault });
    if (genes.length === 0 && config.agents.length === 0) {
      refuse("genes", 'or "agents" must hold something, or nothing could change a commit');
    } else if (config.strategy === "generational" && config.agents.length > 0) {
      refuse("strategy", 'must be "map-elites" with agents: the generational strategy breeds genes only');
    } else if (config.strategy !== "generational" && genes.some((gene) => gene.type === "graph")) {
      refuse("strategy", 'must be "generational" for a graph gene');
    }
  });

/** The JSON Schema that gives the editor completion and hovers. */
export function configJsonSchema(): object {
  const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
  return { ...schema, allowComments: true, allowTrailingCommas: true };
}
