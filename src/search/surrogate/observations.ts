import type { Genome } from "../genes/types";
import { type Metrics, metricOf } from "../objectives";
import type { Scores } from "../pareto";
import type { SearchSettings } from "../settings";

/**
 * What is modelled of an evaluation, more being better in each: the objectives' scores, then the room left by each
 * bound of a constraint, and last 1 if the evaluator ran or -1 if it failed. NaN where unknown.
 */
export type Outputs = readonly number[];

/** A version of the code: a commit's files, apart from its genes' values. Without agents there is only the root's. */
export interface Code {
  /** The keys of the genomes that were planned or found on it. */
  readonly tried: Set<string>;
  /** Its scores minus the root's. It is subtracted from outputs, so that one model can learn from all versions. */
  readonly gain: Scores;
}

export interface Observation {
  readonly code: Code;
  readonly genome: Genome;
  /** Null while the job is in flight. */
  outputs: Outputs | null;
  /** The job stopped at the screen, from which its outputs are estimated. */
  isEstimate?: boolean;
}

/** A screen that has stopped none of this many jobs may have been found to mislead, so its estimates are forgotten. */
const ESTIMATES_LAST_JOBS = 12;

/** These say nothing about the genome. */
const UNINFORMATIVE_REASONS = new Set(["duplicate", "no-change", "abandoned"]);

/** `reason` is null for a job that succeeded. */
export function outputsOf(settings: SearchSettings, metrics: Metrics | null, reason: string | null): number[] {
  const value = (name: string): number => {
    const metric = metrics && metricOf(metrics, name);
    return typeof metric === "number" && Number.isFinite(metric) ? metric : Number.NaN;
  };
  const scores = settings.objectives.map(({ name, direction }) => (direction === "max" ? value(name) : -value(name)));
  const rooms = settings.constraints.flatMap(({ name, min, max }) => [
    ...(min === undefined ? [] : [value(name) - min]),
    ...(max === undefined ? [] : [max - value(name)]),
  ]);
  // A candidate that stopped at the screen comes with estimates of its objectives.
  if (reason === null || reason === "constraint" || (reason === "screened-out" && metrics))
    return [...scores, ...rooms, 1];
  return [...scores, ...rooms, UNINFORMATIVE_REASONS.has(reason) ? Number.NaN : -1];
}

/** The gene jobs in the order of their ordinals, whatever the order in which their results arrived. */
export class Observations {
  private readonly all: Observation[] = [];
  private readonly byOrdinal = new Map<number, Observation>();
  private readonly open = new Set<Observation>();
  private settledCount = 0;

  /** The number of jobs before the first one that is still in flight. */
  get settled(): number {
    return this.settledCount;
  }

  get inFlight(): Observation[] {
    return [...this.open];
  }

  plan(ordinal: number, code: Code, genome: Genome): void {
    const observation = { code, genome, outputs: null };
    this.all.push(observation);
    this.byOrdinal.set(ordinal, observation);
    this.open.add(observation);
  }

  settle(ordinal: number, outputs: Outputs, isEstimate = false): void {
    const observation = this.byOrdinal.get(ordinal);
    if (!observation) throw new RangeError(`Job ${ordinal} was not planned`);
    observation.outputs = outputs.map((value, output) => value - (observation.code.gain[output] ?? 0));
    observation.isEstimate = isEstimate;
    this.open.delete(observation);
    while (this.all[this.settledCount]?.outputs) this.settledCount++;
  }

  /** Undefined for a job that did not vary genes. */
  of(ordinal: number): Observation | undefined {
    return this.byOrdinal.get(ordinal);
  }

  /** The last `count` of the first `end`. */
  latest(count: number, end: number = this.all.length): Observation[] {
    const latest = this.all.slice(Math.max(0, end - count), end);
    const recent = latest.filter(({ outputs }) => outputs).slice(-ESTIMATES_LAST_JOBS);
    return recent.some(({ isEstimate }) => isEstimate) ? latest : latest.filter(({ isEstimate }) => !isEstimate);
  }
}
