import type { SearchSettings } from "../../search";
import { type NamedAgent, nameAgents } from "./agents";
import type { EvaluatorSection } from "./evaluator";
import type { Start } from "./gene-rules";
import { normalStart } from "./gene-rules";
import { toGeneSpace } from "./genes";
import { isTime } from "./metric-names";
import type { ConfigFile, EmbeddingConfig } from "./schema";

export const CONFIG_FILE_NAME = "loreley.json";

const CHALLENGER_SHARE = 1 / 8;

export interface Budget {
  readonly jobs: number;
  /** Null without agents. */
  readonly agentCalls: number | null;
  readonly minutes: number | null;
  readonly usd: number | null;
}

export type EvaluatorConfig = Omit<EvaluatorSection, "exclusive"> & { readonly exclusive: boolean | "under-noise" };

/** A valid config with every default filled in. It is plain JSON, and holds no key. */
export interface Config {
  readonly name: string;
  readonly goal: string | null;
  readonly root: string;
  readonly search: SearchSettings;
  readonly startFrom: readonly Start[];
  readonly evaluator: EvaluatorConfig;
  readonly agents: readonly NamedAgent[];
  readonly agentsAtOnce?: number | undefined;
  readonly challenger: NamedAgent | null;
  readonly embedding: EmbeddingConfig | null;
  readonly editable: readonly string[];
  readonly protected: readonly string[];
  readonly ordering: "ordinal" | "arrival";
  readonly maxUnfinishedJobs: number;
  readonly budget: Budget;
  /** The file's `budget.patience`. */
  readonly patience: number | null;
}

export function isConfigFileName(fileName: string): boolean {
  return fileName === CONFIG_FILE_NAME || fileName.endsWith(`.${CONFIG_FILE_NAME}`);
}

export function resolveConfig(file: ConfigFile, defaultName: string): Config {
  const agents = nameAgents(file.agents).map((agent) => ({ ...agent, plan: agent.plan ?? file.plan }));
  const hasAgents = agents.length > 0;
  const genes = toGeneSpace(file.genes);
  const isChain = file.agentsAtOnce !== undefined && genes.length === 0;
  const measures = file.behavior.measures ?? null;
  const { population, generations } = file.generational;
  return {
    name: file.name ?? defaultName,
    goal: file.goal ?? null,
    root: file.root,
    startFrom: file.startFrom.map(normalStart),
    search: {
      seed: file.seed,
      strategy: file.strategy,
      objectives: file.objectives,
      constraints: file.constraints,
      genes,
      ...(file.rules.length > 0 && { rules: file.rules }),
      agents: agents.map(({ name }) => name),
      islands: file.islands,
      migrationIntervalJobs: file.migrationIntervalJobs,
      inspirations: file.inspirations,
      archive: {
        ...file.archive,
        dimensions: measures?.length ?? file.archive.dimensions,
        warmupJobs: file.archive.warmupJobs ?? (isChain ? 1 : hasAgents ? 4 : 16),
      },
      measures,
      generational: file.generational,
    },
    evaluator: {
      ...file.evaluator,
      exclusive: file.evaluator.exclusive ?? (file.objectives.some(({ name }) => isTime(name)) || "under-noise"),
    },
    agents,
    agentsAtOnce: file.agentsAtOnce,
    challenger: chooseChallenger(file, agents),
    embedding: file.behavior.embedding ?? null,
    editable: file.editable,
    protected: file.protected,
    ordering: file.ordering ?? (hasAgents ? "arrival" : "ordinal"),
    maxUnfinishedJobs: file.maxUnfinishedJobs,
    patience: file.budget.patience ?? null,
    budget: {
      jobs:
        file.budget.jobs ?? (file.strategy === "generational" ? population * generations * file.islands.length : 200),
      agentCalls: hasAgents ? (file.budget.agentCalls ?? 48) : null,
      minutes: file.budget.minutes ?? null,
      usd: file.budget.usd ?? null,
    },
  };
}

/** A `command` agent was written to edit, and cannot be assumed to know another task. */
function chooseChallenger({ challenger }: ConfigFile, agents: readonly NamedAgent[]): NamedAgent | null {
  if (challenger === undefined) return agents.find(({ type }) => type !== "command") ?? null;
  return challenger === false ? null : { ...challenger, name: challenger.name ?? "challenger" };
}

/** The challenger's share of a run's calls. One that the config names gets at least one. */
export function challengerCalls({ agents, challenger }: Config, agentCalls: number): number {
  const isNamed = !agents.some(({ name }) => name === challenger?.name);
  return Math.max(Math.floor(agentCalls * CHALLENGER_SHARE), Number(isNamed));
}
