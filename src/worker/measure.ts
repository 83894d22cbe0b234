import type { Job } from "../contract";
import type { Measured, StepOptions } from "../evaluation";
import {
  combineMeasurements,
  covers,
  dominates,
  type Measurement,
  type Metrics,
  metricOf,
  type Objective,
  type SearchSettings,
  toScores,
  violation,
} from "../search";
import type { Workbench } from "./workbench";

/** Measures what the checkout holds: in the job's rounds, and afresh if it would otherwise enter a noisy front. */
export async function measureCandidate(
  { checkout, experiment }: Workbench,
  job: Job,
  step: StepOptions,
): Promise<Measured> {
  const rounds: Measurement[] = [];
  do {
    const round = await checkout.measure(step);
    if (round.failure) return round;
    rounds.push(round.measurement);
  } while (rounds.length < job.rounds);
  const first = combineMeasurements(rounds);
  if (rounds.length > 1)
    return { measurement: { ...first, rounds: rounds.map(({ metrics }) => metrics) }, failure: null };
  const { search } = experiment.config;
  const front = job.remeasureAgainst;
  if (!front || !wouldEnter(front, first, search)) return { measurement: first, failure: null };

  step.log?.("These values would enter the front and may be lucky, so they are measured afresh.");
  const fresh = await checkout.measure(step);
  if (fresh.failure) return fresh;
  let counted = fresh.measurement;
  // A lucky fresh run would hold the cell just as well, so one that the first does not bear out needs a witness.
  if (isLuckier(search, counted.metrics, first.metrics) && wouldEnter(front, counted, search)) {
    step.log?.("The fresh values are better still, so they are measured once more and the worse ones count.");
    const witness = await checkout.measure(step);
    if (witness.failure) return witness;
    counted = {
      ...witness.measurement,
      metrics: worseOf(search.objectives, witness.measurement.metrics, counted.metrics),
    };
  }
  return { measurement: { ...counted, discarded: first.metrics }, failure: null };
}

/** `metrics`, with no objective better than in `other`. */
function worseOf(objectives: readonly Objective[], metrics: Metrics, other: Metrics): Metrics {
  const capped = objectives.flatMap(({ name, direction }) => {
    const value = metricOf(metrics, name);
    const worse = direction === "max" ? Math.min : Math.max;
    return value === undefined ? [] : [[name, worse(value, metricOf(other, name) ?? value)]];
  });
  return { ...metrics, ...Object.fromEntries(capped) };
}

function isLuckier({ objectives, archive }: SearchSettings, metrics: Metrics, before: Metrics): boolean {
  return (
    isComplete(objectives, metrics) &&
    !covers(toScores(objectives, before), toScores(objectives, metrics), archive.epsilon)
  );
}

function isComplete(objectives: readonly Objective[], metrics: Metrics): boolean {
  return objectives.every(({ name }) => metricOf(metrics, name) !== undefined);
}

function wouldEnter(
  front: readonly (readonly number[])[],
  { metrics }: Measurement,
  { objectives, constraints, archive }: SearchSettings,
): boolean {
  const isValid =
    isComplete(objectives, metrics) &&
    constraints.every((constraint) => violation(constraint, metricOf(metrics, constraint.name) ?? Number.NaN) === 0);
  return isValid && !front.some((member) => dominates(member, toScores(objectives, metrics), archive.epsilon));
}
