import { at } from "../arrays";
import { crowdingDistances, dominates } from "../pareto";
import { isMeasured, type Measured, type Result } from "./ledger";
import type { Member } from "./saved";

export interface Scored {
  readonly member: Member;
  readonly result: Result;
}

export interface Ranked extends Scored {
  /** The share of the population that is not in a better front, or 0 for a failure. It ignores the objectives' scale. */
  readonly fitness: number;
}

/**
 * Best first: by front, then by crowding distance. Failures come last, sorted by how far they miss the constraints.
 * Ties go to the later member, so that a population keeps moving where many genomes score the same.
 */
export function rank(population: readonly Scored[]): Ranked[] {
  const latestFirst = population.toReversed();
  const measured = latestFirst.flatMap(({ member, result }) => (isMeasured(result) ? { member, result } : []));
  const ranked: Ranked[] = [];
  for (const front of sortIntoFronts(measured)) {
    const fitness = 1 - ranked.length / population.length;
    for (const entry of leastCrowdedFirst(front, ({ result }) => result.scores)) ranked.push({ ...entry, fitness });
  }
  const failed = latestFirst
    .filter(({ result }) => !isMeasured(result))
    .sort((a, b) => ascending(a.result.violation, b.result.violation));
  return [...ranked, ...failed.map((entry) => ({ ...entry, fitness: 0 }))];
}

export function leastCrowdedFirst<T>(front: readonly T[], scoresOf: (item: T) => readonly number[]): T[] {
  const distances = crowdingDistances(front.map(scoresOf), 0);
  return [...front.keys()].sort((a, b) => ascending(at(distances, b), at(distances, a))).map((i) => at(front, i));
}

/** In lexical order no entry dominates an earlier one, so each finds its front by bisection (Zhang et al., 2015). */
function sortIntoFronts<T extends { readonly result: Measured }>(entries: readonly T[]): T[][] {
  const fronts: T[][] = [];
  for (const entry of entries.toSorted((a, b) => lexically(b.result.scores, a.result.scores))) {
    let [low, high] = [0, fronts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (at(fronts, middle).some(({ result }) => dominates(result.scores, entry.result.scores, 0))) low = middle + 1;
      else high = middle;
    }
    if (low === fronts.length) fronts.push([]);
    at(fronts, low).push(entry);
  }
  return fronts;
}

function lexically(a: readonly number[], b: readonly number[]): number {
  const axis = a.findIndex((value, index) => value !== b[index]);
  return axis < 0 ? 0 : ascending(at(a, axis), at(b, axis));
}

/** Unlike a subtraction, this orders infinities. */
function ascending(a: number, b: number): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
