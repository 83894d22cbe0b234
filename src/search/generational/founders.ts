import { at } from "../arrays";
import { fitsGraphGene, minimalGraph } from "../genes/graph";
import type { InnovationRegistry } from "../genes/graph-innovations";
import { randomValue } from "../genes/operators";
import type { Genome } from "../genes/types";
import { Random } from "../random";
import type { SearchSettings } from "../settings";
import { ROOT_ORDINAL } from "../trial";
import { isMeasured, type Ledger, type Result } from "./ledger";
import { mapGraphs } from "./offspring";
import { rank } from "./ranking";
import type { Member, Population } from "./saved";

/** What all islands share. */
export interface Nursery {
  readonly settings: SearchSettings;
  readonly ledger: Ledger;
  readonly registry: InnovationRegistry;
}

/** The best that is stored, which in a new experiment is the root, and random members for the other places. */
export function firstPopulation(island: string, nursery: Nursery): Population {
  const { settings, ledger } = nursery;
  const size = settings.generational.population;
  const stored = ledger.resultsOn(island).filter((result) => result.commit !== null && canBreed(result, settings));
  const best = rank(stored.map((result) => ({ member: founder(result.genome, 0), result }))).slice(0, size);
  const members = best.map(({ result }) => memberFrom(result, 0, nursery));
  const random = new Random(settings.seed, "founders", island, ledger.jobsOf(island));
  return {
    generation: 0,
    members: [...members, ...randomMembers(size - members.length, 0, nursery, random)],
    eliteCount: 0,
    species: [],
    front: [],
    origin: null,
    idleGenerations: 0,
    migrations: migrationsDue(island, nursery),
    guests: ledger.guestsOn(island).map(({ ordinal }) => ordinal),
  };
}

export function randomMembers(count: number, generation: number, nursery: Nursery, random: Random): Member[] {
  const { settings, registry } = nursery;
  return Array.from({ length: count }, () => {
    const genome = settings.genes.map(({ gene }, index) =>
      gene.type === "graph" ? minimalGraph(gene, registry.of(index, gene), random) : randomValue(gene, random),
    );
    return founder(genome, generation);
  });
}

/** False for a commit whose file holds no graph, or one that breeding could not have made. */
export function canBreed(result: Result, { genes }: SearchSettings): boolean {
  return (
    isMeasured(result) &&
    result.genome.length === genes.length &&
    genes.every(({ gene }, index) => gene.type !== "graph" || fitsGraphGene(at(result.genome, index), gene))
  );
}

/** A member that keeps the result and the parents of a trial, whoever planned it. */
export function memberFrom(result: Result, generation: number, { settings, ledger, registry }: Nursery): Member {
  const { ordinal } = result;
  const genome = mapGraphs(settings.genes, result.genome, (graph, index, gene) =>
    registry.of(index, gene).naturalise(graph),
  );
  const parents = ordinal === ROOT_ORDINAL ? [] : (ledger.planOf(ordinal).parents ?? []);
  return { ...founder(genome, generation), parents, ordinal };
}

/** How many migrants an island's jobs have earned since the experiment began. */
export function migrationsDue(island: string, { settings, ledger }: Nursery): number {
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
