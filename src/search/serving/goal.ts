import { type Metrics, metricOf } from "../objectives";

/** The metric that every outcome of a live request has, as 1 or 0. */
export const SUCCESS = "success";

/** A metric as a weighted sum of others. Most are just themselves; "fitness" has several terms. */
export interface Formula {
  readonly offset: number;
  readonly terms: readonly { readonly metric: string; readonly factor: number }[];
}

export interface Limit {
  readonly formula: Formula;
  readonly min?: number | undefined;
  readonly max?: number | undefined;
}

/** What a live system is tuned for. The search, the choice of trials and the sampler all read this. */
export interface Goal {
  /** The first objective, signed so that more is better. */
  readonly merit: Formula;
  readonly limits: readonly Limit[];
}

export interface MeanEstimate {
  readonly mean: number;
  /** The standard error. */
  readonly error: number;
}

/** Null when a term has no estimate. The terms' errors are taken to be independent. */
export function estimateFormula(
  { offset, terms }: Formula,
  estimateOf: (metric: string) => MeanEstimate | null,
): MeanEstimate | null {
  let [mean, variance] = [offset, 0];
  for (const { metric, factor } of terms) {
    const term = estimateOf(metric);
    if (!term) return null;
    mean += factor * term.mean;
    variance += (factor * term.error) ** 2;
  }
  return { mean, error: Math.sqrt(variance) };
}

export function exactly(metrics: Metrics, name: string): MeanEstimate | null {
  const mean = metricOf(metrics, name);
  return mean === undefined ? null : { mean, error: 0 };
}

/** Whether an estimate lies outside its limit by more than so many standard errors. */
export function breaksLimit(
  { min = -Infinity, max = Infinity }: Limit,
  { mean, error }: MeanEstimate,
  errors: number,
): boolean {
  return mean + errors * error < min || mean - errors * error > max;
}

/** By how many standard errors the first lies above the second. */
export function leadOf(a: MeanEstimate, b: MeanEstimate): number {
  // Means of equal values differ in their last digits.
  const error = Math.max(Math.hypot(a.error, b.error), 1e-9 * Math.abs(b.mean), Number.MIN_VALUE);
  return (a.mean - b.mean) / error;
}
