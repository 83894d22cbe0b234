// Wilcoxon's signed-rank test, and the estimate and interval of Hodges and Lehmann that belong to it.
import { at } from "../arrays";

export interface Shift {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
}

/**
 * The largest rank sum that is significant in a two-sided test of `pairs` pairs at the level `alpha`, from the exact
 * distribution. It is -1 when the pairs are too few for any outcome to be.
 */
export function criticalRankSum(pairs: number, alpha: number): number {
  const chances = new Float64Array(Math.floor((pairs * (pairs + 1)) / 4) + 1);
  chances[0] = 1;
  for (let rank = 1; rank <= pairs; rank++) {
    for (let total = chances.length - 1; total >= 0; total--) {
      chances[total] = (at(chances, total) + (total >= rank ? at(chances, total - rank) : 0)) / 2;
    }
  }
  let tail = 0;
  for (const [total, chance] of chances.entries()) {
    tail += chance;
    if (tail > alpha / 2) return total - 1;
  }
  return chances.length - 1;
}

/** The fewest pairs that can be significant: all must then have the same sign. */
export function fewestPairs(alpha: number): number {
  return Math.ceil(Math.log2(2 / alpha));
}

/** The centre of paired differences, which a few wild ones hardly move. */
export function pseudoMedian(differences: readonly number[]): number {
  return middleOf(walshAverages(differences));
}

/** The interval misses the true centre with a chance of at most `alpha`. It takes at least `fewestPairs(alpha)`. */
export function estimateShift(differences: readonly number[], alpha: number): Shift {
  const averages = walshAverages(differences);
  const outside = criticalRankSum(differences.length, alpha);
  return {
    estimate: middleOf(averages),
    low: at(averages, outside),
    high: at(averages, averages.length - 1 - outside),
  };
}

/** The mean of every two values, and each value itself, in ascending order. */
function walshAverages(values: readonly number[]): Float64Array {
  const averages: number[] = [];
  for (const [index, first] of values.entries()) {
    for (const second of values.slice(index)) averages.push(first / 2 + second / 2);
  }
  return new Float64Array(averages).sort();
}

function middleOf(sorted: Float64Array): number {
  return at(sorted, (sorted.length - 1) >> 1) / 2 + at(sorted, sorted.length >> 1) / 2;
}
