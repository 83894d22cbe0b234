// Whether a part of a change is as good as the whole. Losses are shares: logarithms of ratios for a positive objective,
// and else differences over the objective's size.
import { at, clamp, mean, median } from "../arrays";
import type { Objective } from "../objectives";
import type { Pair } from "./pairs";
import { isConstant } from "./spread";

/** A loss must be shown to be below this share of the gain, and must have measured below half of that. */
const LIMIT_SHARE = 0.1;
/** The normal quantile of a one-sided 95% bound. */
export const BOUND_ERRORS = 1.645;
/** A difference of this many standard errors is real. It is above 2 because the pairs are looked at again and again. */
export const CLEAR_ERRORS = 2.5;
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
    const steps = [...this.allSeries()].flatMap((pairs) => {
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

  /** By objective. One in which the change gains little or nothing takes its limit from the largest gain. */
  limits(): number[] {
    const gains = this.gains();
    const largest = LIMIT_SHARE * Math.max(...gains);
    return gains.map((gain, objective) =>
      gain > 0 ? Math.max(LIMIT_SHARE * gain, largest / 2) : Math.max(largest, this.noise(objective) / 2),
    );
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
    if (losses.some(isClear)) return false;
    const [limits, fewest] = [this.limits(), this.fewestPairs()];
    if (pairs.length >= fewest && losses.every((loss, objective) => isWithin(loss, at(limits, objective)))) return true;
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
