// What the latest outcomes say about each arm. An outcome stops counting when it is old, or when the service has
// changed since.
import { at, sum } from "../arrays";
import { type Metrics, metricOf } from "../objectives";
import { findChange, type Moments, momentsOf, scatterOf } from "../statistics/change";
import { breaksLimit, estimateFormula, exactly, type Goal, type MeanEstimate, SUCCESS } from "./goal";

/** An outcome counts until this many more have come, over all arms. */
const HORIZON = 3000;
/** The fewest values that make an estimate. An arm that lacks fresh ones keeps this many old ones. */
export const MIN_VALUES = 3;
/** An arm's own noise is blended with that of all arms, which weighs as much as this many values. */
const POOLED_VALUES = 5;
/** An arm is summed up again when this share of its outcomes is new. */
const NEWS_SHARE = 0.02;
const CLEAR_ERRORS = 2;

export interface ArmOutcome {
  /** The number of the outcome, over all arms. */
  readonly tick: number;
  readonly metrics: Metrics;
}

export interface ServedArm {
  readonly id: string;
  /** A trial gets its traffic from a capped share. The other arms are established. */
  readonly isTrial: boolean;
  /** The arm of the configuration that ran before any tuning. */
  readonly isRoot: boolean;
  /** Metrics that follow from the configuration alone. */
  readonly known: Metrics;
  /** Its latest outcomes, oldest first, and how many it has had in all. */
  readonly recent: readonly ArmOutcome[];
  readonly observed: number;
}

export interface Belief {
  readonly arm: ServedArm;
  /** How many of its outcomes are neither old nor from before a change. */
  readonly fresh: number;
  readonly successes: number;
  readonly failures: number;
  /** Null while its outcomes do not carry the objective. */
  readonly merit: MeanEstimate | null;
  /** "broken" takes clear evidence, and "kept" a mean within each limit that the outcomes carry. */
  readonly limits: "kept" | "unsure" | "broken";
}

interface Summary {
  readonly observed: number;
  readonly since: number;
  readonly fresh: number;
  readonly moments: ReadonlyMap<string, Moments>;
  /** Failures that came without the objective. */
  readonly losses: number;
}

export class Beliefs {
  private readonly metrics: readonly string[];
  private summaries = new Map<string, Summary>();
  /** The first outcome after the last change. */
  private changeTick = 0;

  constructor(private readonly goal: Goal) {
    const formulas = [goal.merit, ...goal.limits.map(({ formula }) => formula)];
    this.metrics = [...new Set([SUCCESS, ...formulas.flatMap(({ terms }) => terms.map(({ metric }) => metric))])];
  }

  /** `tick` is the number of the latest outcome. Unless `isExact`, a busy arm's last few outcomes may not count yet. */
  about(arms: readonly ServedArm[], tick: number, isExact: boolean): Belief[] {
    const isDue = ({ id, observed }: ServedArm): boolean => {
      const known = this.summaries.get(id);
      return !known || observed - known.observed > (isExact ? 0 : NEWS_SHARE * known.fresh);
    };
    for (const arm of arms) if (!arm.isTrial && isDue(arm)) this.noticeChanges(arm);
    // The horizon moves in steps, so that an idle arm is not summed up again for each outcome of another.
    const since = Math.max(this.changeTick, tick - (tick % (HORIZON / 10)) - HORIZON);
    const summaries = arms.map((arm) => {
      const known = this.summaries.get(arm.id);
      return known?.since === since && !isDue(arm) ? known : this.summarize(arm, since);
    });
    this.summaries = new Map(arms.map(({ id }, index) => [id, at(summaries, index)]));
    const noise = new Map(this.metrics.map((metric) => [metric, pooledNoise(summaries, metric)]));
    return arms.map((arm, index) => this.believe(arm, at(summaries, index), summaries, noise));
  }

  private noticeChanges({ recent }: ServedArm): void {
    for (const metric of this.metrics) {
      const series = recent.filter(({ tick, metrics }) => tick >= this.changeTick && Object.hasOwn(metrics, metric));
      const index = findChange(valuesOf(series, metric));
      if (index !== null) this.changeTick = at(series, index).tick;
    }
  }

  private summarize({ recent, observed, known }: ServedArm, since: number): Summary {
    const fresh = recent.filter(({ tick }) => tick >= since).length;
    const counted = recent.slice(-Math.max(fresh, MIN_VALUES));
    const lacksMerit = (metrics: Metrics): boolean =>
      this.goal.merit.terms.some(({ metric }) => !Object.hasOwn(metrics, metric) && !Object.hasOwn(known, metric));
    return {
      observed,
      since,
      fresh,
      moments: new Map(this.metrics.map((metric) => [metric, momentsOf(valuesOf(counted, metric))])),
      losses: counted.filter(({ metrics }) => metrics[SUCCESS] === 0 && lacksMerit(metrics)).length,
    };
  }

  private believe(arm: ServedArm, own: Summary, all: readonly Summary[], noise: ReadonlyMap<string, number>): Belief {
    const estimateOf = (metric: string): MeanEstimate | null => {
      const moments = own.moments.get(metric);
      if (!moments || moments.count < MIN_VALUES) return null;
      const variance =
        (scatterOf(moments) + POOLED_VALUES * (noise.get(metric) ?? 0)) / (moments.count - 1 + POOLED_VALUES);
      return { mean: moments.sum / moments.count, error: Math.sqrt(variance / moments.count) };
    };
    const knownOr = (metric: string): MeanEstimate | null => exactly(arm.known, metric) ?? estimateOf(metric);
    const breaks = (errors: number): boolean =>
      this.goal.limits.some((limit) => {
        const estimate = estimateFormula(limit.formula, knownOr);
        return estimate !== null && breaksLimit(limit, estimate, errors);
      });
    const merit = estimateFormula(this.goal.merit, knownOr);
    const { count = 0, sum: successes = 0 } = own.moments.get(SUCCESS) ?? {};
    return {
      arm,
      fresh: own.fresh,
      successes,
      failures: count - successes,
      merit: merit && { ...merit, mean: merit.mean - excessLosses(own, all) * Math.abs(merit.mean) },
      limits: breaks(CLEAR_ERRORS) ? "broken" : breaks(0) ? "unsure" : "kept",
    };
  }
}

function valuesOf(observations: readonly ArmOutcome[], metric: string): number[] {
  const values: number[] = [];
  for (const { metrics } of observations) {
    const value = metricOf(metrics, metric);
    if (value !== undefined) values.push(value);
  }
  return values;
}

function pooledNoise(summaries: readonly Summary[], metric: string): number {
  const all = summaries.map(({ moments }) => moments.get(metric) ?? momentsOf([]));
  return sum(all.map(scatterOf)) / Math.max(1, sum(all.map(({ count }) => Math.max(0, count - 1))));
}

/**
 * A request that fails often has no quality to report, so an arm's mean would not show it. This is the share of its
 * requests that an arm clearly loses in that way, beyond what another arm does.
 */
function excessLosses(own: Summary, all: readonly Summary[]): number {
  if (own.losses === 0) return 0;
  const rateOf = ({ losses, moments }: Summary): MeanEstimate => shareOf(losses, moments.get(SUCCESS)?.count ?? 0);
  const rate = rateOf(own);
  return Math.max(
    0,
    ...all.map(rateOf).map(({ mean, error }) => rate.mean - mean - CLEAR_ERRORS * Math.hypot(rate.error, error)),
  );
}

/** The mean and deviation of the Beta posterior under a uniform prior. */
export function shareOf(hits: number, count: number): MeanEstimate {
  const mean = (hits + 1) / (count + 2);
  return { mean, error: Math.sqrt((mean * (1 - mean)) / (count + 3)) };
}
