import { at, highest, sum } from "../arrays";
import { contrast, predict } from "../edits/regression";
import { type Constraint, type Metrics, significant, toScores, violation } from "../objectives";
import type { Random } from "../random";
import type { Candidate } from "../trial";
import type { CandidateFact, EditFact } from "./facts";
import { type Estimate, MetricModel } from "./metric-model";
import type { Standing, Standings } from "./standings";

/** Estimates that differ by more standard errors can be told apart. At two, one of twenty edits would seem to. */
const DISTINCT_ERRORS = 3;
/** The normal quantile of a two-sided 95% interval. */
const INTERVAL_ERRORS = 1.96;

/** One way to weigh the objectives. It only proposes and names candidates; fronts never use it. */
export interface Aim {
  /** The standard deviation of one comparison, in the unit of `worthOf`. */
  readonly noise: number;
  worthOf(edit: number): number;
  leaderOf(front: readonly Candidate[]): Candidate | undefined;
}

export interface WeightedAim extends Aim {
  covariance(a: number, b: number): number;
}

export interface ValueRange {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** What all measurements together say of each edit and each candidate. */
export class Model {
  readonly objectives: readonly MetricModel[];
  /** Weighs the objectives' relative gains alike. */
  readonly balanced: WeightedAim;
  private readonly constraints: readonly { readonly constraint: Constraint; readonly metric: MetricModel }[];
  private readonly evidence = new Map<string, { count: number; hasMetRoot: boolean }>();
  /** False for results from before references were measured, which then stand as they are. */
  private readonly hasReferences: boolean;

  constructor(private readonly standings: Standings) {
    const { objectives, constraints } = standings.settings;
    this.objectives = objectives.map(
      ({ name, direction }) => new MetricModel(standings, name, direction === "max" ? 1 : -1),
    );
    this.constraints =
      standings.edits.length === 0
        ? []
        : constraints.map((constraint) => ({ constraint, metric: new MetricModel(standings, constraint.name, 1) }));
    this.balanced = this.weighted(objectives.map(() => 1));
    this.hasReferences = standings.measurements.some(({ reference }) => reference);
    for (const { commit, reference } of standings.measurements) {
      for (const side of reference ? [commit, reference.commit] : [commit]) {
        const { count, hasMetRoot } = this.evidenceOf(side);
        const isBesideRoot = reference !== null && standings.of(reference.commit)?.fact.origin === "root";
        this.evidence.set(side, { count: count + 1, hasMetRoot: hasMetRoot || isBesideRoot });
      }
    }
  }

  /** The estimates of the noisy objectives, as values at the level at which the root was first measured. */
  valuesOf(commit: string): Metrics {
    const noisy = this.hasReferences ? this.objectives.filter(({ isExact }) => !isExact) : [];
    const standing = this.standingOf(commit);
    return Object.fromEntries(noisy.map((metric) => [metric.name, metric.valueAt(metric.gainOf(standing))]));
  }

  /** Each objective's estimate with its 95% interval. It does not allow for the search having picked the luckiest. */
  rangesOf(commit: string): Record<string, ValueRange> {
    const standing = this.standingOf(commit);
    return Object.fromEntries(
      this.objectives.map((metric) => {
        const gain = this.hasReferences ? metric.gainOf(standing) : metric.measuredGainOf(standing);
        return [metric.name, rangeOf(metric, { gain, error: metric.errorOf(standing) })];
      }),
    );
  }

  /** The same for the root with this one edit. */
  rangesWith(edit: number): Record<string, ValueRange> {
    return Object.fromEntries(
      this.objectives.map((metric) => {
        const { effects, isExact } = metric;
        const error = isExact ? 0 : Math.sqrt(effects.covariance(edit, edit));
        return [metric.name, rangeOf(metric, { gain: effects.mean(edit), error })];
      }),
    );
  }

  /** The scores that a candidate should get on a host as that runs now, less so many deviations of the noise. */
  expectedOn(host: string, commit: string, deviations: number): number[] {
    const standing = this.standingOf(commit);
    const values = this.objectives.map((metric) => [metric.name, metric.expectedOn(host, standing, deviations)]);
    return toScores(this.standings.settings.objectives, Object.fromEntries(values));
  }

  /** How often a commit was measured, as a candidate or as a reference. */
  evidenceOf(commit: string): { readonly count: number; readonly hasMetRoot: boolean } {
    return this.evidence.get(commit) ?? { count: 0, hasMetRoot: false };
  }

  /** Whether a commit measured clearly worse, in an objective, than its edits' effects add up to. */
  disappoints(commit: string): boolean {
    return this.objectives.some((metric) => metric.surpriseOf(commit) < 0);
  }

  /** The candidates whose own measurements contradict their edits' effects, and that lead by the one or the other. */
  disputed(): string[] {
    const leader = this.balanced.leaderOf(this.standings.front());
    const worthOf = (commit: string): number => sum(this.standings.factOf(commit).edits.map(this.balanced.worthOf));
    return [...this.evidence.keys()].filter(
      (commit) =>
        this.objectives.some((metric) => !metric.isExact && metric.surpriseOf(commit) !== 0) &&
        this.standings.candidate(commit) &&
        (!leader || worthOf(commit) >= worthOf(leader.commit)),
    );
  }

  /** How far a commit would break the constraints with these edits in place of its own, as a share of their size. */
  violationWith({ commit, edits: own }: CandidateFact, edits: readonly number[]): number {
    return sum(
      this.constraints.map(({ constraint, metric }) => {
        const gain = metric.gainOf(this.standingOf(commit)) + predict(metric.effects, contrast(edits, own));
        const value = significant(metric.valueAt(gain));
        return violation(constraint, value) / (Math.abs(value) || 1);
      }),
    );
  }

  /** The aim of "best" comes first. With several objectives, the balanced aim and each other objective's follow. */
  aims(): Aim[] {
    if (this.objectives.length === 1) return [this.balanced];
    const favouring = this.objectives.map((metric) => this.favouring(metric));
    return favouring.toSpliced(1, 0, this.balanced);
  }

  /** An aim somewhere between the others. None unless an edit clearly trades one objective for another. */
  randomAim(random: Random): Aim[] {
    const tradesOff = ({ job }: EditFact): boolean =>
      [1, -1].every((sign) => this.objectives.some((metric) => sign * clearEffectOf(metric, job) > 0));
    if (!this.standings.edits.some(tradesOff)) return [];
    return [this.weighted(this.objectives.map(() => -Math.log(1 - random.float())))];
  }

  /** One objective decides wherever it can tell two candidates or an edit's sign apart, and else the balance does. */
  private favouring(metric: MetricModel): Aim {
    const { balanced } = this;
    const axis = this.objectives.indexOf(metric);
    return {
      noise: balanced.noise,
      worthOf: (edit) => (clearEffectOf(metric, edit) * metric.unit) / this.objectives.length || balanced.worthOf(edit),
      leaderOf: (front) => {
        const top = highest(front, ({ scores }) => at(scores, axis));
        if (!top) return undefined;
        const ofTop = this.standingOf(top.commit);
        const asGood = front.filter(({ commit }) => {
          const other = this.standingOf(commit);
          return metric.gainOf(ofTop) - metric.gainOf(other) <= DISTINCT_ERRORS * metric.errorBetween(ofTop, other);
        });
        return balanced.leaderOf(asGood);
      },
    };
  }

  private weighted(shares: readonly number[]): WeightedAim {
    const terms = this.objectives.map((metric, axis) => ({
      metric,
      weight: (metric.unit * at(shares, axis)) / sum(shares),
    }));
    const total = (of: (metric: MetricModel) => number, power = 1): number =>
      terms.reduce((all, { metric, weight }) => all + weight ** power * of(metric), 0);
    return {
      noise: Math.sqrt(total(({ effects }) => effects.noise ** 2, 2)),
      worthOf: (edit) => total(({ effects }) => effects.mean(edit)),
      covariance: (a, b) => total(({ effects }) => effects.covariance(a, b), 2),
      leaderOf: (front) => highest(front, ({ commit }) => total((metric) => metric.gainOf(this.standingOf(commit)))),
    };
  }

  private standingOf(commit: string): Standing {
    const standing = this.standings.of(commit);
    if (!standing) throw new RangeError(`${commit} is no candidate`);
    return standing;
  }
}

/** An edit's effect, or 0 where that cannot be told from none. */
function clearEffectOf({ effects }: MetricModel, edit: number): number {
  const effect = effects.mean(edit);
  return Math.abs(effect) > DISTINCT_ERRORS * Math.sqrt(effects.covariance(edit, edit)) ? effect : 0;
}

function rangeOf(metric: MetricModel, { gain, error }: Estimate): ValueRange {
  const ends = [-1, 1].map((side) => metric.valueAt(gain + side * INTERVAL_ERRORS * error));
  return { value: metric.valueAt(gain), low: Math.min(...ends), high: Math.max(...ends) };
}
