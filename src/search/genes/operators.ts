import { at, clamp } from "../arrays";
import type { Random } from "../random";
import { adjacentNumber, fromUnit, nearestNumber, numberAtQuantile, toUnit } from "./numbers";
import { type CompoundGene, isCompound, joinParts, type Part, partsOf } from "./parts";
import type { Gene, GeneSpace, GeneValue, Genome, ListGene, NumberGene, Scalar, ScalarGene } from "./types";
import { asList, asNumber } from "./values";

/** The longest step of a mutation, as a share of the range. */
const MAX_STEP = 0.3;
/** Small steps refine and large ones explore; which is needed is not known, so each mutation draws one. */
const STEP_DEVIATIONS = [0.03, 0.1, 0.2];

/** A draw from the gene's whole range. A graph comes back empty: the generational strategy builds those. */
export function randomValue(gene: Gene, random: Random): GeneValue {
  switch (gene.type) {
    case "list":
      return randomList(gene, random);
    case "map":
    case "flags":
      return joinParts(gene, (part) => scalarAtQuantile(part.gene, random.float()));
    case "graph":
      return { nodes: [], connections: [] };
    default:
      return scalarAtQuantile(gene, random.float());
  }
}

/** Turns a uniform draw from [0, 1) into a value. */
function scalarAtQuantile(gene: ScalarGene, quantile: number): Scalar {
  if (gene.type === "bool") return quantile >= 0.5;
  if (gene.type === "choice") return at(gene.values, Math.floor(quantile * gene.values.length));
  return numberAtQuantile(gene, quantile);
}

/** An allowed value that differs from the given one, if the gene has another. A graph stays as it is. */
export function mutateValue(gene: Gene, value: GeneValue, random: Random): GeneValue {
  switch (gene.type) {
    case "list":
      return mutateList(gene, allowedList(gene, value), random);
    case "map":
    case "flags": {
      const chosen = random.pick(partsOf(gene));
      return mutateParts(gene, value, (part) => part === chosen, random);
    }
    case "graph":
      return value;
    default:
      return mutateScalar(gene, value, random);
  }
}

/** Mutates each gene, and each key of a map and each flag alone, with probability `rate`. */
export function mutateGenome(space: GeneSpace, genome: Genome, rate: number, random: Random): Genome {
  return space.map(({ gene }, slot) => {
    const value = at(genome, slot);
    if (isCompound(gene)) return mutateParts(gene, value, () => random.chance(rate), random);
    return random.chance(rate) ? mutateValue(gene, value, random) : value;
  });
}

/** Takes each gene, and each flag, from one parent or the other with equal probability. A graph comes from the first. */
export function crossover(space: GeneSpace, a: Genome, b: Genome, random: Random): Genome {
  return space.map(({ gene }, slot) => {
    const either = (): GeneValue => at(gene.type === "graph" || random.chance(0.5) ? a : b, slot);
    return gene.type === "flags" ? joinParts(gene, (part) => part.of(either()) ?? "") : either();
  });
}

/** The value itself if the gene allows it, else the nearest that it does. */
export function allowedValue(gene: ScalarGene | ListGene, value: GeneValue | undefined): Scalar | readonly Scalar[] {
  return gene.type === "list" ? allowedList(gene, value) : allowedScalar(gene, value);
}

function allowedScalar(gene: ScalarGene, value: GeneValue | undefined): Scalar {
  if (gene.type === "bool") return value === true;
  if (gene.type === "choice") return gene.values.find((choice) => choice === value) ?? at(gene.values, 0);
  const number = asNumber(value, gene.min);
  // Rounding a float that a person wrote would put a needless line into the patch.
  const isFree = gene.type === "float" && gene.step === undefined;
  return isFree ? clamp(number, gene.min, gene.max) : nearestNumber(gene, number);
}

function allowedList(gene: ListGene, value: GeneValue | undefined): readonly Scalar[] {
  const allowed = new Set(gene.values);
  const known = asList(value).filter((item) => allowed.has(item));
  const items = (gene.unique ? [...new Set(known)] : known).slice(0, gene.maxLength);
  const spare = addable(gene, items);
  return items.concat(Array.from({ length: gene.minLength - items.length }, (_, i) => at(spare, i % spare.length)));
}

function randomList(gene: ListGene, random: Random): Scalar[] {
  const length = random.int(gene.minLength, gene.maxLength);
  return gene.unique
    ? random.shuffled(gene.values).slice(0, length)
    : Array.from({ length }, () => random.pick(gene.values));
}

function mutateParts(
  gene: CompoundGene,
  whole: GeneValue,
  isChosen: (part: Part) => boolean,
  random: Random,
): GeneValue {
  return joinParts(gene, (part) => {
    const value = part.of(whole) ?? allowedScalar(part.gene, undefined);
    return isChosen(part) ? mutateScalar(part.gene, value, random) : value;
  });
}

function mutateScalar(gene: ScalarGene, value: GeneValue, random: Random): Scalar {
  if (gene.type === "bool") return value !== true;
  if (gene.type === "choice") {
    const others = gene.values.filter((choice) => choice !== value);
    return random.pick(others.length > 0 ? others : gene.values);
  }
  const step = clamp(random.normal() * random.pick(STEP_DEVIATIONS), -MAX_STEP, MAX_STEP);
  return stepNumber(gene, nearestNumber(gene, asNumber(value, gene.min)), step);
}

/** Moves by a share of the range, but at least to the next value, and away from a bound that blocks the move. */
function stepNumber(gene: NumberGene, value: number, step: number): number {
  for (const move of [step, -step]) {
    const moved = fromUnit(gene, toUnit(gene, value) + move);
    const next = moved === value ? adjacentNumber(gene, value, move < 0 ? -1 : 1) : moved;
    if (next !== value) return next;
  }
  return value;
}

/** Inserts, removes, replaces or moves one item. */
function mutateList(gene: ListGene, items: readonly Scalar[], random: Random): readonly Scalar[] {
  const spare = addable(gene, items);
  const index = random.int(0, Math.max(0, items.length - 1));
  const replacements = spare.filter((value) => value !== items[index]);
  const places = items.flatMap((item, place) => (item === items[index] ? [] : [place]));
  const edits: (() => Scalar[])[] = [];
  if (items.length < gene.maxLength && spare.length > 0) {
    edits.push(() => items.toSpliced(random.int(0, items.length), 0, random.pick(spare)));
  }
  if (items.length > gene.minLength) edits.push(() => items.toSpliced(index, 1));
  if (items.length > 0 && replacements.length > 0) edits.push(() => items.with(index, random.pick(replacements)));
  if (places.length > 0)
    edits.push(() => items.toSpliced(index, 1).toSpliced(random.pick(places), 0, at(items, index)));
  return edits.length > 0 ? random.pick(edits)() : items;
}

function addable(gene: ListGene, items: readonly Scalar[]): readonly Scalar[] {
  const used = new Set(gene.unique ? items : []);
  return gene.values.filter((value) => !used.has(value));
}
