import { type Direction, type Metrics, metricOf, type Objective, violation } from "../objectives";
import type { SearchSettings } from "../settings";
import { isConstant } from "../statistics/spread";

/** What the evaluator said of a commit. */
export interface Measurement {
  /** Finite values only: the medians of `evaluator.repeats` runs. */
  readonly metrics: Metrics;
  /** The metrics that were reported as NaN, infinite or not a number. */
  readonly nonFinite: readonly string[];
  /** For the metrics that declared `higher_is_better`. */
  readonly directions: Readonly<Record<string, Direction>>;
  readonly units: Readonly<Record<string, string>>;
  readonly summary: string | null;
  /** How often the output gave each objective. */
  readonly reports?: Readonly<Record<string, number>> | undefined;
  /** Set when the metrics are estimated from a live system's records. */
  readonly evidence?: RecordedEvidence | undefined;
}

export interface RecordedEvidence {
  /** Whether the records hold this very configuration, and the genes still allow it. */
  readonly hasRun: boolean;
  /** The standard error of the first objective. */
  readonly error: number;
}

/** Why a measurement gives no score. */
export interface Rejection {
  readonly reason: "missing-metric" | "non-finite-metric" | "direction-conflict" | "constraint";
  readonly detail: string;
}

/** A result this many times better than the best before it more often skips the work than speeds it up. */
const IMPLAUSIBLE_FACTOR = 10;

/** Holds a measurement against the objective contract, the measures and the constraints. */
export function judgeMeasurement(settings: SearchSettings, measurement: Measurement): Rejection | null {
  const { metrics, nonFinite, directions } = measurement;
  for (const { name } of [...settings.objectives, ...settings.constraints, ...(settings.measures ?? [])]) {
    if (nonFinite.includes(name))
      return { reason: "non-finite-metric", detail: `The metric "${name}" is not a finite number.` };
    if (metricOf(metrics, name) === undefined) {
      const reported = Object.keys(metrics).slice(0, 20).join(", ");
      return {
        reason: "missing-metric",
        detail: `The evaluator reported no metric "${name}". It reported: ${reported}.`,
      };
    }
  }
  for (const { name, direction } of settings.objectives) {
    if (Object.hasOwn(directions, name) && directions[name] !== direction) {
      const detail = `The objective "${name}" has the direction ${direction}, but the evaluator's higher_is_better says ${directions[name]}.`;
      return { reason: "direction-conflict", detail };
    }
  }
  for (const constraint of settings.constraints) {
    const value = metricOf(metrics, constraint.name) ?? Number.NaN;
    if (violation(constraint, value) > 0) {
      const limit =
        value > (constraint.max ?? Infinity)
          ? `above its limit of ${constraint.max}`
          : `below its limit of ${constraint.min}`;
      return { reason: "constraint", detail: `"${constraint.name}" is ${value}, ${limit}.` };
    }
  }
  return null;
}

/** Says why `metrics` look too good beside the best values so far, or gives null. */
export function findImplausibleJump(objectives: readonly Objective[], best: Metrics, metrics: Metrics): string | null {
  for (const { name, direction } of objectives) {
    const before = metricOf(best, name) ?? Number.NaN;
    const value = metricOf(metrics, name) ?? Number.NaN;
    const factor = direction === "max" ? value / before : before / value;
    // A ratio means something only for a quantity that starts above zero.
    if (before > 0 && value >= 0 && factor >= IMPLAUSIBLE_FACTOR) {
      return `"${name}" went from a best of ${before} to ${value} in one step. Check that the evaluator still measures the real work.`;
    }
  }
  return null;
}

/** Whether a metric differs between measurements of one commit. */
export function varies({ archive }: SearchSettings, measurements: readonly Measurement[], name: string): boolean {
  const values = measurements.flatMap(({ metrics }) => metricOf(metrics, name) ?? []);
  return !isConstant(values, archive.epsilon);
}

/** What a score from records is at least, with about 98% confidence. The best of many estimates is partly luck. */
export function assuredScore(score: number, { error }: RecordedEvidence): number {
  return score - 2 * error;
}
