import type { Job, Measurement } from "../contract/job";
import { combineMeasurements } from "../evaluator/combine";
import type { Measured, Occasion } from "../evaluator/evaluator";
import { type Metrics, metricOf, type Objective, toScores, violation } from "../search/objectives";
import { dominates } from "../search/pareto";
import type { SearchSettings } from "../search/settings";
import type { Workbench } from "./workbench";

/** Measures what the checkout holds: in the job's rounds, and afresh if it would otherwise enter a noisy front. */
export async function measureCandidate(
  { checkout, experiment }: Workbench,
  job: Job,
  occasion: Occasion,
): Promise<Measured> {
  const rounds: Measurement[] = [];
  do {
    const round = await checkout.measure(occasion);
    if (round.failure) return round;
    rounds.push(round.measurement);
  } while (rounds.length < job.rounds);
  const first = combineMeasurements(rounds);
  if (rounds.length > 1)
    return { measurement: { ...first, rounds: rounds.map(({ metrics }) => metrics) }, failure: null };
  if (!job.remeasureAgainst || !wouldEnter(job.remeasureAgainst, first, experiment.config.search)) {
    return { measurement: first, failure: null };
  }

  occasion.log?.("These values would enter the front and may be lucky, so they are measured afresh.");
  const fresh = await checkout.measure(occasion);
  if (fresh.failure) return fresh;
  const metrics = noLuckier(experiment.config.search.objectives, fresh.measurement.metrics, first.metrics);
  return { measurement: { ...fresh.measurement, metrics, discarded: first.metrics }, failure: null };
}

/** The fresh values, but none better than the first: else one lucky fresh run would hold the cell. */
function noLuckier(objectives: readonly Objective[], fresh: Metrics, first: Metrics): Metrics {
  const capped = objectives.flatMap(({ name, direction }) => {
    const value = metricOf(fresh, name);
    const worseOf = direction === "max" ? Math.min : Math.max;
    return value === undefined ? [] : [[name, worseOf(value, metricOf(first, name) ?? value)]];
  });
  return { ...fresh, ...Object.fromEntries(capped) };
}

function wouldEnter(
  front: readonly (readonly number[])[],
  { metrics }: Measurement,
  { objectives, constraints, archive }: SearchSettings,
): boolean {
  const isValid =
    objectives.every(({ name }) => metricOf(metrics, name) !== undefined) &&
    constraints.every((constraint) => violation(constraint, metricOf(metrics, constraint.name) ?? Number.NaN) === 0);
  return isValid && !front.some((member) => dominates(member, toScores(objectives, metrics), archive.epsilon));
}
