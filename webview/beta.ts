import { range } from "d3";

export interface Posterior {
  readonly mean: number;
  /** The central 95% credible interval. */
  readonly low: number;
  readonly high: number;
  /** Rates with their density, scaled to a peak of 1. */
  readonly curve: readonly (readonly [rate: number, density: number])[];
}

const SLICES = 400;
const SPAN_DEVIATIONS = 10;

/** Beta(1 + successes, 1 + failures), summed in slices around its mean so that a narrow peak is resolved too. */
export function posterior(successes: number, failures: number): Posterior {
  const total = successes + failures + 2;
  const mean = (successes + 1) / total;
  const reach = SPAN_DEVIATIONS * Math.sqrt((mean * (1 - mean)) / (total + 1));
  const from = Math.max(0, mean - reach);
  const width = (Math.min(1, mean + reach) - from) / SLICES;
  const rates = range(SLICES).map((slice) => from + (slice + 0.5) * width);
  const logDensity = (rate: number) => successes * Math.log(rate) + failures * Math.log(1 - rate);
  const peak = Math.max(...rates.map(logDensity));
  const curve = rates.map((rate) => [rate, Math.exp(logDensity(rate) - peak)] as const);
  const mass = curve.reduce((sum, [, density]) => sum + density, 0);

  const quantile = (share: number) => {
    let left = share * mass;
    for (const [rate, density] of curve) {
      if (left <= density) return rate + (left / density - 0.5) * width;
      left -= density;
    }
    return 1;
  };
  return { mean, low: quantile(0.025), high: quantile(0.975), curve };
}
