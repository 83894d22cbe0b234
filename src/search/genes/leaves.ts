import { at } from "../arrays";
import { adjacentNumber } from "./numbers";
import { allowedValue } from "./operators";
import { isCompound, joinParts, partsOf } from "./parts";
import type { GeneSpace, Genome, ListGene, Scalar, ScalarGene } from "./types";

/** A part of a genome that varies alone: a gene, one key of a map or one option of flags. A graph has none. */
export type LeafGene = ScalarGene | ListGene;
export type Leaf = Scalar | readonly Scalar[];

/** Where a leaf lies in the space. */
export interface LeafPlace {
  readonly slot: number;
  /** Null for a whole gene. */
  readonly part: string | null;
  readonly gene: LeafGene;
}

export function leafPlaces(space: GeneSpace): LeafPlace[] {
  return space.flatMap(({ gene }, slot): LeafPlace[] => {
    if (gene.type === "graph") return [];
    if (!isCompound(gene)) return [{ slot, part: null, gene }];
    return partsOf(gene).map((part) => ({ slot, part: part.name, gene: part.gene }));
  });
}

export function leafGenes(space: GeneSpace): LeafGene[] {
  return leafPlaces(space).map(({ gene }) => gene);
}

/** The genome's leaves, each brought into its range. */
export function toLeaves(space: GeneSpace, genome: Genome): Leaf[] {
  return space.flatMap(({ gene }, slot): Leaf[] => {
    if (gene.type === "graph") return [];
    if (isCompound(gene)) return partsOf(gene).map((part) => allowedValue(part.gene, part.of(genome[slot])));
    return [allowedValue(gene, genome[slot])];
  });
}

/** The genome with these leaves, and the graphs of `base`. */
export function fromLeaves(space: GeneSpace, leaves: readonly Leaf[], base: Genome): Genome {
  let next = 0;
  return space.map(({ gene }, slot) => {
    if (gene.type === "graph") return at(base, slot);
    return isCompound(gene) ? joinParts(gene, () => at(leaves, next++) as Scalar) : at(leaves, next++);
  });
}

/** Every combination of values, lazily and in a fixed order. */
export function* everyCombination(genes: readonly LeafGene[]): Generator<Leaf[]> {
  const wheels = genes.map(everyValue);
  const leaves = wheels.map((wheel): Leaf => wheel.next().value);
  for (;;) {
    yield [...leaves];
    // As in an odometer, a wheel that runs out starts again and turns the next.
    for (let index = 0; ; index++) {
      if (index === genes.length) return;
      const turned = at(wheels, index).next();
      if (turned.done) wheels[index] = everyValue(at(genes, index));
      leaves[index] = turned.done ? at(wheels, index).next().value : turned.value;
      if (!turned.done) break;
    }
  }
}

function* everyValue(gene: LeafGene): Generator<Leaf> {
  if (gene.type === "bool") yield* [false, true];
  else if (gene.type === "choice") yield* gene.values;
  else if (gene.type === "list") {
    for (let length = gene.minLength; length <= gene.maxLength; length++) yield* everyList(gene, [], length);
  } else {
    let previous: number | null = null;
    for (let value = gene.min; value !== previous; value = adjacentNumber(gene, value, 1)) {
      yield value;
      previous = value;
    }
  }
}

function* everyList(gene: ListGene, start: readonly Scalar[], length: number): Generator<Leaf> {
  if (start.length === length) yield start;
  else {
    const used = new Set(gene.unique ? start : []);
    for (const value of gene.values) if (!used.has(value)) yield* everyList(gene, [...start, value], length);
  }
}
