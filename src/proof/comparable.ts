import type { Experiment, FrontMember, StoredExperiment } from "../contract";
import { checkRepository, requireStarted, resolveRoot } from "../git";
import { assertSameEvaluator, type State } from "../store";

/** An experiment, and what was stored of it when it was last read. */
export interface ReadExperiment {
  readonly experiment: Experiment;
  readonly state: State;
  front(): FrontMember[];
}

/** The stored experiment. Throws unless what is measured now can be compared with its results. */
export async function requireComparable({ experiment, state }: ReadExperiment): Promise<StoredExperiment> {
  const stored = requireStarted(experiment, state.header.experiment);
  assertSameEvaluator(stored.config, experiment.config);
  await checkRepository(experiment.workspace, await resolveRoot(experiment, stored));
  return stored;
}
