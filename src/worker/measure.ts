import type { Job, Measurement } from "../contract/job";
import { combineMeasurements } from "../evaluator/combine";
import type { Measured, Occasion } from "../evaluator/evaluator";
import { metricOf, toScores, violation } from "../search/objectives";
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

  occasion.log?.("These values would enter the front and may be lucky, so only a fresh measurement counts.");
  const fresh = await checkout.measure(occasion);
  return fresh.failure ? fresh : { measurement: { ...fresh.measurement, discarded: first.metrics }, failure: null };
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
