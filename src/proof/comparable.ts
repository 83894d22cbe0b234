import type { Experiment } from "../contract";
import { checkRepository, requireStarted, resolveRoot } from "../git";
import { assertSameEvaluator, type ExperimentStandings, type State } from "../store";

/** An experiment, and what was stored of it when it was last read. */
export interface ReadExperiment {
  readonly experiment: Experiment;
  readonly state: State;
  standings(): ExperimentStandings | null;
}

/** The experiment's standings. Throws unless what is measured now can be compared with its results. */
export async function requireComparable(source: ReadExperiment): Promise<ExperimentStandings> {
  const { experiment, state } = source;
  const stored = requireStarted(experiment, state.header.experiment);
  assertSameEvaluator(stored, experiment.config);
  await checkRepository(experiment.workspace, await resolveRoot(experiment, stored));
  return requireStarted(experiment, source.standings());
}
