import { at } from "../arrays";
import { fitsGraphGene, minimalGraph } from "../genes/graph";
import type { InnovationRegistry } from "../genes/graph-innovations";
import { randomValue } from "../genes/operators";
import type { GeneRules } from "../genes/rules";
import type { Genome } from "../genes/types";
import { Random } from "../random";
import type { SearchSettings } from "../settings";
import { ROOT_ORDINAL } from "../trial";
import { isMeasured, type Ledger, type Result } from "./ledger";
import { mapGraphs } from "./offspring";
import { rank } from "./ranking";
import type { Member, Population } from "./saved";

/** The state that all islands share when they breed. */
export interface BreedingContext {
  readonly settings: SearchSettings;
  readonly ledger: Ledger;
  readonly registry: InnovationRegistry;
  readonly rules: GeneRules;
}

/** The best stored candidates (in a new experiment, only the root), filled up with random members. */
export function firstPopulation(island: string, context: BreedingContext): Population {
  const { settings, ledger } = context;
  const size = settings.generational.population;
  const stored = ledger.resultsOn(island).filter((result) => result.commit !== null && canBreed(result, settings));
  const best = rank(stored.map((result) => ({ member: founder(result.genome, 0), result }))).slice(0, size);
  const members = best.map(({ result }) => memberFrom(result, 0, context));
  const random = new Random(settings.seed, "founders", island, ledger.jobsOf(island));
  return {
    generation: 0,
    members: [...members, ...randomMembers(size - members.length, 0, context, random)],
    eliteCount: 0,
    species: [],
    front: [],
    origin: null,
    idleGenerations: 0,
    migrations: migrationsDue(island, context),
    guests: ledger.addedOn(island).map(({ ordinal }) => ordinal),
  };
}

export function randomMembers(count: number, generation: number, context: BreedingContext, random: Random): Member[] {
  const { settings, registry } = context;
  return Array.from({ length: count }, () => {
    const genome = settings.genes.map(({ gene }, index) =>
      gene.type === "graph" ? minimalGraph(gene, registry.of(index, gene), random) : randomValue(gene, random),
    );
    return founder(lawful(genome, context, random), generation);
  });
}

/** Where the rules cannot be met, the root's genome stands in, which needs no job. */
export function lawful(genome: Genome, { rules }: BreedingContext, random: Random): Genome {
  return rules.repaired(genome, random) ?? rules.root;
}

/** False for a failed trial, and for a commit whose graph is missing or has a shape that breeding cannot make. */
export function canBreed(result: Result, { genes }: SearchSettings): boolean {
  return (
    isMeasured(result) &&
    result.genome.length === genes.length &&
    genes.every(({ gene }, index) => gene.type !== "graph" || fitsGraphGene(at(result.genome, index), gene))
  );
}

/** Turns a finished trial into a member that reuses its result, whether it was bred or added by the user. */
export function memberFrom(
  result: Result,
  generation: number,
  { settings, ledger, registry }: BreedingContext,
): Member {
  const { ordinal } = result;
  const genome = mapGraphs(settings.genes, result.genome, (graph, index, gene) =>
    registry.of(index, gene).renumber(graph),
  );
  const parents = ordinal === ROOT_ORDINAL ? [] : (ledger.planOf(ordinal).parents ?? []);
  return { ...founder(genome, generation), parents, ordinal };
}

/** How many migrants the island should have received by now: one for every `migrationIntervalJobs` of its jobs. */
export function migrationsDue(island: string, { settings, ledger }: BreedingContext): number {
  const interval = settings.migrationIntervalJobs;
  return interval > 0 ? Math.floor(ledger.jobsOf(island) / interval) : 0;
}

function founder(genome: Genome, generation: number): Member {
  return {
    genome,
    generation,
    parents: [],
    base: null,
    mate: null,
    donorIsland: null,
    operator: "random",
    ordinal: null,
  };
}
