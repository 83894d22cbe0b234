import type { Random } from "./random";

/** What is known of one choice. The counts may be fractions. */
export interface SuccessCounts {
  readonly successes: number;
  readonly failures: number;
}

/** A draw from the Beta distribution. Both shapes must be positive. */
export function drawBeta(alpha: number, beta: number, random: Random): number {
  const hits = drawGamma(alpha, random);
  const total = hits + drawGamma(beta, random);
  // With tiny shapes both draws can underflow; the distribution then lies at its two ends.
  return total > 0 ? hits / total : Number(random.chance(alpha / (alpha + beta)));
}

/** Thompson sampling under a uniform prior: each arm is chosen as often as it is likely to be the best. */
export function thompsonChoice<T extends SuccessCounts>(arms: readonly T[], random: Random): T {
  let chosen: T | undefined;
  let highest = -1;
  for (const arm of arms) {
    const rate = drawBeta(arm.successes + 1, arm.failures + 1, random);
    if (rate > highest) [chosen, highest] = [arm, rate];
  }
  if (chosen === undefined) throw new RangeError("No arm to choose from");
  return chosen;
}

/** Marsaglia and Tsang's method, which takes the same time for any shape. */
function drawGamma(shape: number, random: Random): number {
  if (!(shape > 0 && shape < Infinity)) throw new RangeError(`No Gamma distribution has the shape ${shape}`);
  if (shape < 1) return drawGamma(shape + 1, random) * random.float() ** (1 / shape);
  const scale = shape - 1 / 3;
  for (;;) {
    const normal = random.normal();
    const cube = (1 + normal / Math.sqrt(9 * scale)) ** 3;
    if (cube > 0 && Math.log(random.float()) < normal ** 2 / 2 + scale * (1 - cube + Math.log(cube))) {
      return scale * cube;
    }
  }
}
