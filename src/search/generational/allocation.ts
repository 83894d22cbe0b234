import { at, sum } from "../arrays";

/**
 * Divides `total` places in proportion to `shares`, giving each at least `minSize`. The result always sums to `total`:
 * where the minimum cannot be met for all, the last shares get nothing, so the fittest should come first.
 */
export function allocate(shares: readonly number[], total: number, minSize: number): number[] {
  const floor = Math.min(minSize, total);
  const served = shares.slice(0, Math.floor(total / floor));
  const whole = sum(served);
  const due = served.map((share) => total * (whole > 0 ? share / whole : 1 / served.length));
  const sizes = due.map((places) => Math.max(floor, Math.round(places)));
  const surplus = (index: number): number => at(sizes, index) - at(due, index);
  for (let missing = total - sum(sizes); missing !== 0; missing -= Math.sign(missing)) {
    const step = Math.sign(missing);
    const able = [...sizes.keys()].filter((index) => at(sizes, index) + step >= floor);
    const chosen = able.reduce((best, index) => (step * surplus(index) < step * surplus(best) ? index : best));
    sizes[chosen] = at(sizes, chosen) + step;
  }
  return shares.map((_, index) => sizes[index] ?? 0);
}

/**
 * How many of `allowance` places go to unchanged elites. `elitism` is a share up to 1 and a count above; any share above
 * 0 keeps at least one. Of two places or more, one is left for a child: unchanged copies alone could never improve.
 */
export function eliteAllowance(allowance: number, elitism: number): number {
  const count = elitism > 1 ? elitism : Math.round(elitism * allowance);
  const wanted = elitism > 0 ? Math.max(1, count) : 0;
  return Math.min(wanted, allowance > 1 ? allowance - 1 : allowance);
}
