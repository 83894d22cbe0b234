// Finds out under noise what each unit of a change is worth. Leaving out one unit at a time would spend each pair on
// one question. Here the two sides of a pair hold opposite halves of the doubtful units, so each pair bears on all.
import {
  at,
  type Difference,
  type Effects,
  fitEffects,
  isClear,
  isWithin,
  type Loss,
  type Pair,
  Random,
  sum,
  varianceOf,
} from "../../search";
import type { Judge } from "./judge";

/** The measured noise counts as this many pairs when the effects are fitted. */
const NOISE_WEIGHT = 20;
/** Once a unit's standard error is this share of the limit, its estimate alone decides. */
const FINEST_ERROR = 0.25;

/** The same two commits, which differ in these units. The reference holds `plus`, and the candidate `minus`. */
export interface Contrast {
  readonly plus: readonly number[];
  readonly minus: readonly number[];
  readonly pair: Pair;
}

export class Survey {
  private readonly contrasts: Contrast[];
  private readonly random: Random;
  private fitted: readonly Effects[] | null = null;

  constructor(
    private readonly judge: Judge,
    known: readonly Contrast[],
  ) {
    this.contrasts = [...known];
    this.random = new Random(judge.trials.setting.search.seed, "survey");
  }

  add(contrast: Contrast): void {
    this.contrasts.push(contrast);
    this.fitted = null;
  }

  /** By objective: what is lost without the unit. The error is infinite while no pair has told it apart. */
  lossesOf(unit: number): Loss[] {
    return this.effects().map(({ mean, covariance }) => ({
      loss: mean(unit),
      error: Math.sqrt(covariance(unit, unit)) || (this.isMeasured(unit) ? 0 : Infinity),
    }));
  }

  /** Whether it clearly gains in a noisy objective. One pair settles an exact objective better than any fit. */
  gains(unit: number): boolean {
    return this.noisyLosses(unit).some(isClear);
  }

  seemsUseless(unit: number): boolean {
    return !this.gains(unit) && this.noisyLosses(unit).every(({ loss, limit }) => loss <= limit / 2);
  }

  /** Its largest loss, in limits. */
  worthOf(unit: number): number {
    return Math.max(...this.noisyLosses(unit).map(({ loss, limit }) => loss / limit));
  }

  /** What would be lost without the unit if it is useful: what it clearly gains, or else `worth` limits in any objective. */
  expectedLosses(unit: number, worth: number): { readonly axis: number; readonly loss: number }[] {
    const all = this.noisyLosses(unit);
    const clear = all.filter(isClear);
    return (clear.length > 0 ? clear : all).map(({ axis, loss, error, limit }) => ({
      axis,
      loss: Math.max(loss - error, worth * limit),
    }));
  }

  /** Measures until each unit clearly gains or clearly does not, and leaves `reserve` evaluations unspent. */
  async settle(
    units: readonly number[],
    commitWithout: (units: readonly number[]) => Promise<string | null>,
    reserve: number,
  ): Promise<void> {
    const { trials, tolerance } = this.judge;
    for (let failures = 0; failures < units.length; ) {
      const doubtful = units.filter((unit) => !this.gains(unit));
      // For a single unit, the comparison that decides on it is the same experiment.
      if (doubtful.length < 2 || !doubtful.some((unit) => this.isOpen(unit))) return;
      // Every new commit must pass the check first, so a split is measured several times where many pairs are needed.
      const repeats = Math.ceil(tolerance.fewestPairs() / doubtful.length);
      if (trials.evaluationsLeft < reserve + 2 * repeats) return;
      const { plus, minus } = this.mostTelling(doubtful);
      const [candidate, reference] = [await commitWithout(plus), await commitWithout(minus)];
      for (let repeat = 0; repeat < repeats; repeat++) {
        const pair = candidate && reference && candidate !== reference && (await trials.extend(candidate, reference));
        if (!pair) {
          failures++;
          break;
        }
        this.add({ plus, minus, pair });
      }
    }
  }

  private isOpen(unit: number): boolean {
    return this.noisyLosses(unit).some((loss) => !isWithin(loss, loss.limit) && loss.error > FINEST_ERROR * loss.limit);
  }

  /** Puts each unit in turn on the side that leaves the difference least predictable. */
  private mostTelling(units: readonly number[]): Pick<Contrast, "plus" | "minus"> {
    const limits = this.judge.tolerance.limits();
    const doubt = (split: Pick<Contrast, "plus" | "minus">): number =>
      sum(this.noisyObjectives().map((axis) => varianceOf(at(this.effects(), axis), split) / at(limits, axis) ** 2));
    let split: Pick<Contrast, "plus" | "minus"> = { plus: [], minus: [] };
    for (const unit of this.random.shuffled(units)) {
      const [left, right] = [
        { ...split, plus: [...split.plus, unit] },
        { ...split, minus: [...split.minus, unit] },
      ];
      split = (doubt(left) - doubt(right) || this.random.normal()) > 0 ? left : right;
    }
    return split;
  }

  private noisyLosses(unit: number): (Loss & { readonly axis: number; readonly limit: number })[] {
    const [losses, limits] = [this.lossesOf(unit), this.judge.tolerance.limits()];
    return this.noisyObjectives().map((axis) => ({ ...at(losses, axis), axis, limit: at(limits, axis) }));
  }

  private noisyObjectives(): number[] {
    const { trials, tolerance } = this.judge;
    return [...trials.setting.search.objectives.keys()].filter((axis) => tolerance.noise(axis) > 0);
  }

  private isMeasured(unit: number): boolean {
    return this.contrasts.some(({ plus, minus }) => plus.includes(unit) || minus.includes(unit));
  }

  private effects(): readonly Effects[] {
    const { trials, tolerance } = this.judge;
    this.fitted ??= trials.setting.search.objectives.map((_, axis) => {
      const differences = this.contrasts.map(
        ({ plus, minus, pair }): Difference => ({ plus, minus, value: tolerance.lossIn(pair, axis) }),
      );
      return fitEffects(differences, { deviation: tolerance.noise(axis), weight: NOISE_WEIGHT });
    });
    return this.fitted;
  }
}
