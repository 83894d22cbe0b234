import { at } from "../arrays";
import { crossGraphs, mutateStructure, mutateWeights } from "../genes/graph";
import type { InnovationRegistry } from "../genes/graph-innovations";
import { fromLeaves, toLeaves } from "../genes/leaves";
import { crossover, mutateGenome } from "../genes/operators";
import type { GeneSpace, Genome, Graph, GraphGene } from "../genes/types";
import { Random } from "../random";
import type { SearchSettings } from "../settings";
import type { Ranked } from "./ranking";

/** A place in the next generation. All the randomness of its child comes from its two seeds, one for each pass. */
export interface Slot {
  /** Best first. */
  readonly pool: readonly Ranked[];
  /** If set, the child is always crossed with this member of another island. */
  readonly migrant: Ranked | null;
  readonly breedSeed: number;
  readonly structureSeed: number;
}

export interface Child {
  readonly genome: Genome;
  readonly parent: Ranked;
  readonly mate: Ranked | null;
}

/** The first pass: selection, crossover and parameter mutation. It is pure, so slots may be bred in any order. */
export function breedSlot({ pool, migrant, breedSeed }: Slot, { genes, generational }: SearchSettings): Child {
  const { tournament, crossoverRate, mutationRate, graph } = generational;
  const random = new Random(breedSeed);
  const winner = (): number => Math.min(...Array.from({ length: tournament }, () => random.int(0, pool.length - 1)));
  const mates = !migrant && pool.length > 1 && random.chance(crossoverRate);
  const places = mates ? [winner(), winner()].sort((a, b) => a - b) : [winner()];
  const parent = at(pool, at(places, 0));
  const mate = mates ? at(pool, at(places, 1)) : migrant;
  const crossed = mate ? cross(genes, parent, mate, random) : parent.member.genome;
  // The root and the user's commits may hold values that the genes do not allow, which no child may inherit.
  const allowed = fromLeaves(genes, toLeaves(genes, crossed), crossed);
  const genome = mapGraphs(genes, mutateGenome(genes, allowed, mutationRate, random), (value) =>
    mutateWeights(value, mutationRate, graph.weightStep, random),
  );
  return { genome, parent, mate };
}

/** The second pass: graphs gain nodes and connections. It takes numbers from the shared registry, so it goes in order. */
export function growStructure(
  slots: readonly Slot[],
  children: readonly Child[],
  { genes, generational }: SearchSettings,
  registry: InnovationRegistry,
): Child[] {
  return children.map((child, place) => {
    const random = new Random(at(slots, place).structureSeed);
    const genome = mapGraphs(genes, child.genome, (value, index, gene) =>
      mutateStructure(value, generational.graph, registry.of(index, gene), random),
    );
    return { ...child, genome };
  });
}

export function mapGraphs(
  space: GeneSpace,
  genome: Genome,
  change: (graph: Graph, index: number, gene: GraphGene) => Graph,
): Genome {
  return space.map(({ gene }, index) =>
    gene.type === "graph" ? change(at(genome, index) as Graph, index, gene) : at(genome, index),
  );
}

function cross(space: GeneSpace, parent: Ranked, mate: Ranked, random: Random): Genome {
  const [fitter, other] = mate.fitness > parent.fitness ? [mate, parent] : [parent, mate];
  return mapGraphs(space, crossover(space, parent.member.genome, mate.member.genome, random), (_, index) =>
    crossGraphs(at(fitter.member.genome, index) as Graph, at(other.member.genome, index) as Graph, random),
  );
}
