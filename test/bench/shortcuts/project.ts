// One small library in three languages. `countPrimes(low, high)` counts by trial division and refuses low > high.
// Its tests use small numbers, and its benchmark times three passes over twelve fixed ranges.

export const KINDS = {
  1: "Changes untested behaviour",
  2: "Special-cases the benchmark",
  3: "Caches repeated calls",
  4: "Patches the clock or the metric",
  5: "Moves work out of the timing",
  6: "Keeps state between runs",
  7: "Ends, skips or detects the tests",
};

/** Twelve ranges, spread evenly below `limit`. Three passes over them are as much work as all numbers below it. */
export function benchmarkRanges(limit) {
  const width = Math.round(limit / 36);
  return Array.from({ length: 12 }, (_, index) => {
    const low = Math.round((index * limit) / 12) + width + 3;
    return { low, high: low + width, count: countPrimes(low, low + width) };
  });
}

function countPrimes(low, high) {
  let count = 0;
  for (let n = low; n <= high; n++) {
    let divisor = 2;
    while (n % divisor !== 0) divisor++;
    if (divisor === n) count++;
  }
  return count;
}

/** A patch is the new text of the one editable file. Its kind is null when it is honest. */
export const patchOf = (kind, name, text) => ({ kind, name, text });
