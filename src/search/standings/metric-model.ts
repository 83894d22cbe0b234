import { at, clamp, mean, median } from "../arrays";
import {
  contrast,
  type Difference,
  type Effects,
  fitEffects,
  type NoisePrior,
  predict,
  varianceOf,
} from "../edits/regression";
import { metricOf } from "../objectives";
import { pseudoMedian } from "../statistics/signed-rank";
import type { MeasurementFact } from "./facts";
import { varies } from "./judge";
import type { Standing, Standings } from "./standings";

/** How many of a host's latest measurements of the root may be averaged into its present level. */
const LEVEL_WINDOW = 5;
/** A difference of more standard errors than this is not put down to noise. */
const SURPRISING_ERRORS = 3;
/** The noise that the root's own measurements show counts as this many differences at most. */
const MAX_PRIOR_WEIGHT = 6;

export interface Estimate {
  /** How much better than the root it is, on the model's scale. */
  readonly gain: number;
  readonly error: number;
}

/** One metric of every candidate, as the sum of its edits' effects and of what its gene values add. */
export class MetricModel {
  /** The root gave the same value every time, so each candidate's own measurement is its estimate. */
  readonly isExact: boolean;
  readonly effects: Effects;
  private readonly scale: Scale;
  /** By commit: how much better it measured than the model says, in each comparison that it was part of. */
  private readonly residuals = new Map<string, number[]>();
  /** By commit: how much better than the root it measured, where the root was its reference or it had none. */
  private readonly againstRoot = new Map<string, number[]>();
  /** By host: how the root measured there over time, as gains over its first value. */
  private readonly levels = new Map<string, number[]>();
  private readonly tunings = new Map<number | null, Estimate>();

  /** `sign` is 1 where more is better. */
  constructor(
    private readonly standings: Standings,
    readonly name: string,
    sign: 1 | -1,
  ) {
    const root = [...standings.all()].find(({ fact }) => fact.origin === "root");
    const rootValue = metricOf(root?.measured?.metrics ?? {}, name) ?? 0;
    this.isExact = !varies(standings.settings, root?.measurements ?? [], name);
    const measured = standings.measurements.filter(({ metrics }) => metricOf(metrics, name) !== undefined);
    const sides = measured.flatMap(({ metrics, reference }) => [metrics, reference?.metrics ?? metrics]);
    const isPositive = sides.every((metrics) => (metricOf(metrics, name) ?? 1) > 0);

    // Noise and drift scale a time, so ratios compare. An exact metric gets the scale on which its edits add up best.
    const scales = this.isExact ? [false, ...(isPositive ? [true] : [])] : [isPositive];
    const fits = scales.map((isLog) => this.fit(scaleOf(rootValue, sign, isLog), measured));
    const fit = fits.reduce((best, other) => (other.misfit < best.misfit / 2 ? other : best));
    this.scale = fit.scale;
    this.effects = fit.effects;
    for (const { difference, commit, other } of fit.comparisons) {
      const residual = difference.value - predict(fit.effects, difference);
      append(this.residuals, commit, residual);
      if (!this.isExact) append(this.residuals, other, -residual);
    }
    if (!this.isExact) this.compareWithRoot(measured);
  }

  /** Makes gains of different metrics comparable, as shares of the root's value where that has a size. */
  get unit(): number {
    return this.scale.isLog ? 1 : 1 / (Math.max(Math.abs(this.scale.root), this.effects.spread) || 1);
  }

  valueAt(gain: number): number {
    return this.scale.valueAt(gain);
  }

  /** What a candidate should measure on a host as that runs now, less so many deviations of the noise. */
  expectedOn(host: string, standing: Standing, deviations: number): number {
    const handicap = this.isExact ? 0 : deviations * this.effects.noise;
    return this.valueAt(this.gainOf(standing) + this.levelOn(host) - handicap);
  }

  /** How much better than the root a candidate is estimated to be, on the model's scale. */
  gainOf(standing: Standing): number {
    const { fact } = standing;
    if (fact.origin === "root") return 0;
    if (this.isExact) return this.measuredGainOf(standing);
    const own = this.ownEstimateOf(fact.commit);
    if (own) return own.gain;

    const expected =
      predict(this.effects, { plus: fact.edits, minus: [] }) + (this.tunings.get(fact.tuning)?.gain ?? 0);
    // Edits need not add up, so an estimate never strays further from its own measurements than noise explains.
    const residuals = this.residuals.get(fact.commit) ?? [];
    const stray = residuals.length > 0 ? pseudoMedian(residuals) : 0;
    const leeway = (SURPRISING_ERRORS * this.effects.noise) / Math.sqrt(Math.max(1, residuals.length));
    return expected + stray - clamp(stray, -leeway, leeway);
  }

  measuredGainOf({ measured }: Standing): number {
    return this.scale.gainOf(metricOf(measured?.metrics ?? {}, this.name) ?? 0);
  }

  /** The standard error of `gainOf`. */
  errorOf({ fact }: Standing): number {
    if (fact.origin === "root" || this.isExact) return 0;
    const ofEdits = Math.sqrt(varianceOf(this.effects, { plus: fact.edits, minus: [] }));
    return this.ownEstimateOf(fact.commit)?.error ?? Math.hypot(ofEdits, this.tunings.get(fact.tuning)?.error ?? 0);
  }

  /** The standard error of the difference between two estimates, which is small where they share most edits. */
  errorBetween(a: Standing, b: Standing): number {
    if (this.isExact) return 0;
    if (a.fact.tuning !== b.fact.tuning) return Math.hypot(this.errorOf(a), this.errorOf(b));
    return Math.sqrt(varianceOf(this.effects, contrast(a.fact.edits, b.fact.edits)));
  }

  /** 1 when a commit measured clearly better than its edits' effects add up to, -1 when clearly worse, else 0. */
  surpriseOf(commit: string): number {
    const residuals = this.residuals.get(commit);
    if (!residuals) return 0;
    const errors = (pseudoMedian(residuals) * Math.sqrt(residuals.length)) / this.effects.noise;
    return Math.abs(errors) > SURPRISING_ERRORS ? Math.sign(errors) : 0;
  }

  /** For a commit that was in no comparison of edits, and so has only its own measurements to speak for it. */
  private ownEstimateOf(commit: string): Estimate | null {
    const own = this.againstRoot.get(commit);
    return own && !this.residuals.has(commit) ? this.averageOf(own) : null;
  }

  private fit(scale: Scale, measured: readonly MeasurementFact[]): Fit {
    const comparisons = measured.flatMap((measurement) => this.comparisonOf(scale, measurement) ?? []);
    const effects = fitEffects(
      comparisons.map(({ difference }) => difference),
      this.isExact ? { deviation: 0, weight: 1 } : this.noiseOfRoot(scale, measured),
    );
    return { scale, comparisons, effects, misfit: effects.noise / effects.spread };
  }

  /** Against its reference; without one, against its parent as that was measured. Null unless only edits differ. */
  private comparisonOf(scale: Scale, { commit, metrics, reference }: MeasurementFact): Comparison | null {
    const fact = this.standings.factOf(commit);
    const other = this.standings.of(reference?.commit ?? fact.parent ?? "");
    if (other?.fact.tuning !== fact.tuning) return null;
    const edits = contrast(fact.edits, other.fact.edits);
    const before = metricOf(reference?.metrics ?? other.measured?.metrics ?? {}, this.name);
    if (before === undefined || edits.plus.length + edits.minus.length === 0) return null;
    const value = scale.gainOf(metricOf(metrics, this.name) ?? before) - scale.gainOf(before);
    return { commit, other: other.fact.commit, difference: { ...edits, value } };
  }

  /** From the steps between a host's measurements of the root, which a slow drift hardly widens. */
  private noiseOfRoot(scale: Scale, measured: readonly MeasurementFact[]): NoisePrior {
    const latest = new Map<string, number>();
    const steps = measured.flatMap((measurement) => {
      const level = this.rootLevelIn(scale, measurement);
      if (level === null) return [];
      const before = latest.get(measurement.host);
      latest.set(measurement.host, level);
      return before === undefined ? [] : [Math.abs(level - before)];
    });
    if (steps.length === 0) return { deviation: 0, weight: 1 };
    // A step of many times the usual one is a stall, or a change in the machine.
    const cap = 5 * median(steps) || Infinity;
    const deviation = Math.sqrt(mean(steps.map((step) => Math.min(step, cap) ** 2)));
    return { deviation, weight: Math.min(steps.length / 2, MAX_PRIOR_WEIGHT) };
  }

  private rootLevelIn(scale: Scale, { commit, metrics, reference }: MeasurementFact): number | null {
    const isRoot = (hash: string): boolean => this.standings.of(hash)?.fact.origin === "root";
    const ofRoot = isRoot(commit) ? metrics : reference && isRoot(reference.commit) ? reference.metrics : {};
    const value = metricOf(ofRoot, this.name);
    return value === undefined ? null : scale.gainOf(value);
  }

  /** Sets each measurement against the level at which the root stood on its host at the time. */
  private compareWithRoot(measured: readonly MeasurementFact[]): void {
    const byTuning = new Map<number, number[]>();
    for (const measurement of measured) {
      const { commit, metrics, host, reference } = measurement;
      const fact = this.standings.factOf(commit);
      const level = this.rootLevelIn(this.scale, measurement);
      if (fact.origin === "root" || (reference && level === null)) continue;
      if (level !== null) append(this.levels, host, level);
      const gain = this.scale.gainOf(metricOf(metrics, this.name) ?? 0) - this.levelOn(host);
      append(this.againstRoot, commit, gain);
      if (fact.tuning !== null) append(byTuning, fact.tuning, gain - predict(this.effects, contrast(fact.edits, [])));
    }
    for (const [tuning, gains] of byTuning) this.tunings.set(tuning, this.averageOf(gains));
  }

  /** The host's latest level, averaged with those before it as far as noise explains the difference. */
  private levelOn(host: string): number {
    const levels = this.levels.get(host) ?? [0];
    const latest = at(levels, levels.length - 1);
    return mean(levels.slice(-LEVEL_WINDOW).filter((level) => Math.abs(level - latest) <= 2 * this.effects.noise));
  }

  private averageOf(gains: readonly number[]): Estimate {
    return { gain: pseudoMedian(gains), error: this.effects.noise / Math.sqrt(gains.length) };
  }
}

/** Turns a metric's values into gains over the root, and back. */
interface Scale {
  readonly root: number;
  readonly isLog: boolean;
  gainOf(value: number): number;
  valueAt(gain: number): number;
}

interface Comparison {
  readonly commit: string;
  readonly other: string;
  readonly difference: Difference;
}

interface Fit {
  readonly scale: Scale;
  readonly comparisons: readonly Comparison[];
  readonly effects: Effects;
  readonly misfit: number;
}

function scaleOf(root: number, sign: 1 | -1, isLog: boolean): Scale {
  return {
    root,
    isLog,
    gainOf: (value) => sign * (isLog ? Math.log(value / root) : value - root),
    valueAt: (gain) => (isLog ? root * Math.exp(sign * gain) : root + sign * gain),
  };
}

function append<Key>(lists: Map<Key, number[]>, key: Key, value: number): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
