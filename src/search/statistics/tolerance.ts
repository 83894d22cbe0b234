// Whether a part of a change is as good as the whole. Losses are shares: logarithms of ratios for a positive objective,
// and else differences over the objective's size.
import { at, clamp, mean, median, sum } from "../arrays";
import type { Objective } from "../objectives";
import type { Pair } from "./pairs";
import { isConstant } from "./spread";

/**
 * A loss must be shown to be below a limit, and must have measured below half of that. The limit is what this many
 * pairs can show, held between two shares of all the objectives' gains together, and below a share of its own.
 */
const AFFORDABLE_PAIRS = 7;
const LIMIT_SHARES = { least: 0.07, most: 0.14, ofOwn: 0.3 };
/** A share of a large gain is itself a large loss. Beyond this, a limit is raised only for the noise. */
const NEGLIGIBLE_LOSS = 0.03;
/** The normal quantile of a one-sided 95% bound. */
export const BOUND_ERRORS = 1.645;
/** A difference of this many standard errors is real. It is above 2 because the pairs are looked at again and again. */
export const CLEAR_ERRORS = 2.5;
/** A wrong refusal costs several more comparisons, so it takes more than a clear loss. */
const REFUSAL_ERRORS = 3;
/** A comparison that is still open after this many times the fewest pairs is refused. */
const PATIENCE = 4;
/** A pair that lies further than this many deviations from the median counts as if it lay there. */
const OUTLIER_DEVIATIONS = 2.5;

export interface Loss {
  readonly loss: number;
  readonly error: number;
}

/** The noise and the gain that all the pairs of one shrinking show, and the loss that they therefore allow. */
export class Tolerance {
  private readonly scales: readonly { readonly isLog: boolean; readonly size: number }[];
  private known: { readonly pairs: number; readonly noise: readonly number[] } = { pairs: -1, noise: [] };

  /** In `pilot` the reference is the whole change and the candidate the root. It and `allSeries` may grow. */
  constructor(
    private readonly objectives: readonly Objective[],
    private readonly epsilon: number,
    private readonly pilot: readonly Pair[],
    private readonly allSeries: () => Iterable<readonly Pair[]>,
  ) {
    this.scales = objectives.map((_, objective) => {
      const values = pilot.flatMap(({ reference, candidate }) => [at(reference, objective), at(candidate, objective)]);
      return { isLog: values.every((value) => value > 0), size: Math.max(...values.map(Math.abs)) || 1 };
    });
  }

  /** How much worse the candidate measured than the reference. */
  lossIn({ reference, candidate }: Pair, objective: number): number {
    const [before, after] = [at(reference, objective), at(candidate, objective)];
    if (isConstant([before, after], this.epsilon)) return 0;
    const { isLog, size } = at(this.scales, objective);
    const rise = isLog && before > 0 && after > 0 ? Math.log(after / before) : (after - before) / size;
    return at(this.objectives, objective).direction === "max" ? -rise : rise;
  }

  /** The inverse of `lossIn`. */
  valueAfter(value: number, loss: number, objective: number): number {
    const { isLog, size } = at(this.scales, objective);
    const rise = at(this.objectives, objective).direction === "max" ? -loss : loss;
    return isLog ? value * Math.exp(rise) : value + rise * size;
  }

  /** The standard deviation of one pair, from the steps between successive pairs of the same two commits. */
  noise(objective: number): number {
    const series = [...this.allSeries()];
    const pairs = sum(series.map(({ length }) => length));
    if (pairs !== this.known.pairs) {
      this.known = { pairs, noise: this.objectives.map((_, axis) => this.noiseIn(series, axis)) };
    }
    return at(this.known.noise, objective);
  }

  /** Half a two-sided 95% interval, in standard errors: Student's quantile, as the noise is known from few pairs. */
  intervalErrors(): number {
    const steps = sum([...this.allSeries()].map(({ length }) => Math.max(0, length - 1)));
    // Successive steps share a pair, so three tell as much as two independent values.
    const freedom = Math.max(1, (2 * steps) / 3);
    // The first terms of the quantile's series in 1 / freedom.
    return 1.96 + 2.37 / freedom + 2.82 / freedom ** 2 + 2.56 / freedom ** 3;
  }

  private noiseIn(series: readonly (readonly Pair[])[], objective: number): number {
    const steps = series.flatMap((pairs) => {
      const losses = pairs.map((pair) => this.lossIn(pair, objective));
      return losses.slice(1).map((loss, index) => Math.abs(loss - at(losses, index)));
    });
    if (steps.length === 0) return 0;
    // A step of many times the usual one is a stall.
    const cap = 4 * median(steps) || Infinity;
    return Math.sqrt(mean(steps.map((step) => Math.min(step, cap) ** 2)) / 2);
  }

  lossOf(pairs: readonly Pair[], objective: number): Loss {
    const losses = pairs.map((pair) => this.lossIn(pair, objective));
    const [centre, noise] = [median(losses), this.noise(objective)];
    const reach = OUTLIER_DEVIATIONS * noise;
    const loss = mean(losses.map((one) => clamp(one, centre - reach, centre + reach)));
    return { loss, error: noise / Math.sqrt(pairs.length) };
  }

  /** Whether the whole change is clearly better than the root in any objective. */
  hasGain(): boolean {
    return this.gains().some((gain) => gain > 0);
  }

  /** By objective. In one that gains nothing, there is no gain for the limit to stay below. */
  limits(): number[] {
    const gains = this.gains();
    const total = sum(gains);
    const least = Math.min(LIMIT_SHARES.least * total, NEGLIGIBLE_LOSS);
    return gains.map((gain, objective) => {
      const affordable = (BOUND_ERRORS * this.noise(objective)) / Math.sqrt(AFFORDABLE_PAIRS);
      if (gain === 0) return Math.max(affordable, least);
      return Math.min(clamp(affordable, least, LIMIT_SHARES.most * total), LIMIT_SHARES.ofOwn * gain);
    });
  }

  /** With fewer pairs, not even a part that loses nothing can be expected to show it. */
  fewestPairs(): number {
    const needed = this.limits().map((limit, objective) => {
      const noise = this.noise(objective);
      return noise === 0 ? 1 : Math.max(2, Math.ceil(((BOUND_ERRORS * noise) / limit) ** 2));
    });
    return Math.max(...needed);
  }

  /** In `pairs` the reference is the whole change and the candidate is the part. Null asks for one more pair. */
  isAsGood(pairs: readonly Pair[]): boolean | null {
    const losses = this.objectives.map((_, objective) => this.lossOf(pairs, objective));
    if (losses.some(({ loss, error }) => loss > REFUSAL_ERRORS * error)) return false;
    const [limits, fewest] = [this.limits(), this.fewestPairs()];
    const isNoise = losses.every((loss, objective) => !isClear(loss) && isWithin(loss, at(limits, objective)));
    if (pairs.length >= fewest && isNoise) return true;
    return pairs.length >= PATIENCE * fewest ? false : null;
  }

  private gains(): number[] {
    const losses = this.objectives.map((_, objective) => this.lossOf(this.pilot, objective));
    return losses.map((ofRoot) => (isClear(ofRoot) ? ofRoot.loss : 0));
  }
}

export function isClear({ loss, error }: Loss): boolean {
  return loss > CLEAR_ERRORS * error;
}

export function isWithin({ loss, error }: Loss, limit: number): boolean {
  return loss <= limit / 2 && loss + BOUND_ERRORS * error <= limit;
}
