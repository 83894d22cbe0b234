import { at, mean, sum } from "../arrays";
import { featuresOf } from "../genes/encode";
import { alignGraphs } from "../genes/graph";
import type { Gene, GeneSpace, GeneValue, Genome, Graph } from "../genes/types";

/** NEAT's coefficient for weights; a connection that only one graph has counts 1. */
const WEIGHT_COEFFICIENT = 0.4;

/** The distance between opposite ends of all ranges. NEAT's usual threshold of 3 then means 30% of the ranges. */
const OPPOSITE_DISTANCE = 10;

/** Weights this far apart have nothing in common. */
const UNRELATED_WEIGHT_GAP = 4;

/** Diversity compares each member with this many others at most, so that its cost grows linearly. */
const MAX_COMPARISONS = 12;

/** NEAT's distance for each graph, plus the mean difference of the other genes. */
export function compatibilityDistance(space: GeneSpace, a: Genome, b: Genome): number {
  let graphs = 0;
  const others: number[] = [];
  for (const [slot, { gene }] of space.entries()) {
    if (gene.type === "graph") {
      const { unmatched, weightGaps } = alignGraphs(at(a, slot) as Graph, at(b, slot) as Graph);
      graphs += unmatched + (WEIGHT_COEFFICIENT * sum(weightGaps)) / Math.max(1, weightGaps.length);
    } else {
      others.push(difference(gene, at(a, slot), at(b, slot)));
    }
  }
  return graphs + (OPPOSITE_DISTANCE * sum(others)) / Math.max(1, others.length);
}

/** The mean difference between two members' genes: 0 when all are alike, about 0.33 for random numbers. */
export function diversity(space: GeneSpace, genomes: readonly Genome[]): number {
  const comparisons = Math.min(MAX_COMPARISONS, genomes.length - 1);
  const stride = Math.floor((genomes.length - 1) / comparisons);
  const differences = genomes.flatMap((a, index) =>
    Array.from({ length: comparisons }, (_, turn) => {
      const b = at(genomes, (index + (turn + 1) * stride) % genomes.length);
      return mean(space.map(({ gene }, slot) => difference(gene, at(a, slot), at(b, slot))));
    }),
  );
  return mean(differences);
}

/** From 0 to 1. */
function difference(gene: Gene, a: GeneValue, b: GeneValue): number {
  if (gene.type === "graph") {
    const { unmatched, weightGaps } = alignGraphs(a as Graph, b as Graph);
    const gaps = sum(weightGaps.map((gap) => Math.min(1, gap / UNRELATED_WEIGHT_GAP)));
    return (unmatched + gaps) / Math.max(1, unmatched + weightGaps.length);
  }
  const gaps = featuresOf(gene).map((feature) => Math.abs(feature.of(a) - feature.of(b)));
  // A choice has one feature for each value, and their mean would make two values of a long list look alike.
  return gene.type === "choice" ? Math.max(...gaps) : mean(gaps);
}
