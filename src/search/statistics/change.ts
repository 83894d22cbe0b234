// Finds the place in a series at which its level changed.

/** The fewest values on each side of a change. */
const MIN_SIDE = 6;
/** In standard errors. It is high because every place in the series is tried, again after each new value. */
const THRESHOLD = 5.5;
/** With enough values any wobble is significant, so a change must also be this share of the level and of the noise. */
const MIN_SHARE_OF_LEVEL = 0.03;
const MIN_SHARE_OF_NOISE = 0.2;

export interface Moments {
  count: number;
  sum: number;
  squares: number;
}

export function momentsOf(values: readonly number[]): Moments {
  const moments = { count: 0, sum: 0, squares: 0 };
  for (const value of values) addValue(moments, value);
  return moments;
}

/** `times` is -1 to take a value out again. */
export function addValue(moments: Moments, value: number, times = 1): void {
  moments.count += times;
  moments.sum += times * value;
  moments.squares += times * value * value;
}

/** The sum of squared distances from the mean. What rounding alone could have left counts as 0. */
export function scatterOf({ count, sum, squares }: Moments): number {
  const scatter = count > 0 ? squares - (sum * sum) / count : 0;
  return scatter > 1e-10 * squares ? scatter : 0;
}

/** By how many standard errors the level differs between two stretches; 0 unless it has clearly changed. */
export function changeBetween(before: Moments, after: Moments): number {
  if (before.count < MIN_SIDE || after.count < MIN_SIDE) return 0;
  const [from, to] = [before.sum / before.count, after.sum / after.count];
  const shift = Math.abs(to - from);
  if (shift <= MIN_SHARE_OF_LEVEL * Math.max(Math.abs(from), Math.abs(to))) return 0;
  const pooled = (scatterOf(before) + scatterOf(after)) / (before.count + after.count - 2);
  if (shift < MIN_SHARE_OF_NOISE * Math.sqrt(pooled)) return 0;
  // A side's own variance keeps one outlier from passing for a change; the pooled one does so for a lucky streak.
  const varianceOf = (side: Moments): number => Math.max(pooled, scatterOf(side) / (side.count - 1)) / side.count;
  const score = shift / Math.sqrt(varianceOf(before) + varianceOf(after));
  // Few values also say little about the noise.
  return score >= THRESHOLD * (1 + 10 / (before.count + after.count)) ? score : 0;
}

/**
 * The index of the first value after the greatest change, or null. `earlier` sums up values from before the series,
 * and `maySplit` rules out indexes.
 */
export function findChange(
  values: readonly number[],
  earlier: Moments = momentsOf([]),
  maySplit: (index: number) => boolean = () => true,
): number | null {
  const [before, after] = [{ ...earlier }, momentsOf(values)];
  let found: number | null = null;
  let mostExplained = 0;
  for (const [index, value] of values.entries()) {
    const explained = (before.sum / before.count - after.sum / after.count) ** 2 * before.count * after.count;
    if (explained > mostExplained && maySplit(index) && changeBetween(before, after) > 0)
      [found, mostExplained] = [index, explained];
    addValue(before, value);
    addValue(after, value, -1);
  }
  return found;
}
