import { at, median } from "../arrays";
import { nonDominated, type Scores } from "../pareto";
import type { Measured } from "./ledger";
import { leastCrowdedFirst } from "./ranking";

const MAX_FRONT_SIZE = 256;

/** Adds new results to a front. Of two results with equal scores, the older one stays. */
export function mergedFront(front: readonly Measured[], results: readonly Measured[]): Measured[] {
  const all = [...front, ...results].map((result) => ({ result }));
  const merged = nonDominated(all, ({ result }) => result.scores, 0).map(({ result }) => result);
  return leastCrowdedFirst(merged, ({ scores }) => scores).slice(0, MAX_FRONT_SIZE);
}

export function medianScores(scores: readonly Scores[]): number[] | null {
  return scores[0]?.map((_, axis) => median(scores.map((vector) => at(vector, axis)))) ?? null;
}

/**
 * How far the new front leads the old one (the additive epsilon indicator); for one objective, the gain of the best.
 * A gain is divided by the smaller of two scales: the objective's magnitude, and its total gain since `origin`.
 * The first alone would overlook 1000001 -> 1000002, and the second alone 0.2 -> 0.1 after a start at 1000.
 */
export function improvementRate(before: readonly Scores[], after: readonly Scores[], origin: Scores): number {
  const scales = origin.map((start, axis) => {
    const values = [...before, ...after].map((scores) => at(scores, axis));
    return Math.min(Math.max(...values.map(Math.abs)), Math.max(...values) - Math.min(start, ...values));
  });
  const lead = (a: Scores, b: Scores): number =>
    Math.max(...scales.map((scale, axis) => (scale > 0 ? (at(a, axis) - at(b, axis)) / scale : 0)));
  const newcomers = after.filter((scores) => !before.includes(scores));
  return Math.max(0, ...newcomers.map((scores) => Math.min(...before.map((old) => lead(scores, old)))));
}
