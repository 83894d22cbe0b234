// How much one metric differs between two commits that were measured in pairs.
import { at, median } from "../arrays";
import { estimateShift, fewestPairs, pseudoMedian, type Shift } from "./signed-rank";
import { isConstant } from "./spread";

/** `baseline` and `value` are the two sides' medians. The rest is in the metric's unit, and comes from the pairs. */
export interface Interval {
  readonly baseline: number;
  readonly value: number;
  readonly change: number;
  readonly low: number;
  readonly high: number;
}

/**
 * The interval misses the truth with a chance of at most `alpha`. A positive metric is compared in ratios: its noise
 * grows with its size, and a difference from the slow moments of a machine can exceed the whole baseline.
 */
export function estimateChange(
  references: readonly number[],
  candidates: readonly number[],
  { alpha, epsilon }: { readonly alpha: number; readonly epsilon: number },
): Interval {
  const [baseline, value] = [median(references), median(candidates)];
  if (isConstant(references, epsilon) && isConstant(candidates, epsilon)) {
    const change = isConstant([baseline, value], 0) ? 0 : value - baseline;
    return { baseline, value, change, low: change, high: change };
  }
  const isPositive = [...references, ...candidates].every((measured) => measured > 0);
  const differences = references.flatMap((before, pair) => {
    const after = at(candidates, pair);
    if (isConstant([before, after], epsilon)) return [];
    return [isPositive ? Math.log(after) - Math.log(before) : after - before];
  });
  const { estimate, low, high } = shiftAmongTies(differences, references.length, alpha);
  const inUnits = (shift: number): number => (isPositive ? baseline * Math.expm1(shift) : shift);
  return { baseline, value, change: inUnits(estimate), low: inUnits(low), high: inUnits(high) };
}

/**
 * Equal pairs say nothing about the direction, and in the test they would hide a metric that fails now and then. So
 * only the `differences` that are not zero are tested, and their shift is scaled by their share of all `pairs`.
 */
function shiftAmongTies(differences: readonly number[], pairs: number, alpha: number): Shift {
  if (differences.length === 0) return { estimate: 0, low: 0, high: 0 };
  const share = differences.length / pairs;
  const [least, most] = share === 1 ? [1, 1] : shareInterval(share, pairs, alpha);
  if (differences.length < fewestPairs(alpha)) {
    const reach = most * Math.max(...differences.map(Math.abs));
    return { estimate: share * pseudoMedian(differences), low: -reach, high: reach };
  }
  const { estimate, low, high } = estimateShift(differences, alpha);
  return {
    estimate: share * estimate,
    low: low * (low > 0 ? least : most),
    high: high * (high < 0 ? least : most),
  };
}

/** Wilson's interval, with Chernoff's bound on the normal quantile. */
function shareInterval(share: number, count: number, alpha: number): [number, number] {
  const weight = (2 * Math.log(2 / alpha)) / count;
  const reach = Math.sqrt(weight * share * (1 - share) + weight ** 2 / 4);
  const centre = share + weight / 2;
  return [(centre - reach) / (1 + weight), (centre + reach) / (1 + weight)];
}
