import { type Config, type Job, type JobResult, type StoredExperiment, UserError } from "../contract";
import { shortHash } from "../present";
import { deriveSeed, isNoisy, judgeMeasurement, ROOT_ORDINAL } from "../search";

/** Equal objectives in this many rounds make the evaluator count as deterministic. */
const BASELINE_ROUNDS = 3;

export function baselineJob(config: Config, root: string): Omit<Job, "token"> {
  return {
    ordinal: ROOT_ORDINAL,
    seed: deriveSeed(config.search.seed, "job", ROOT_ORDINAL),
    root,
    plan: {
      island: "",
      operator: "baseline",
      base: root,
      inspirations: [],
      donorIsland: null,
      migrant: null,
      variation: { kind: "commit", commit: root },
    },
    briefing: null,
    rounds: BASELINE_ROUNDS,
    remeasureAgainst: null,
    skipClaim: true,
  };
}

/** Throws unless the root was measured. A root that only breaks a constraint will do: the search is to mend that. */
export function pinRoot(config: Config, root: string, baseline: JobResult): StoredExperiment {
  const { measurement } = baseline;
  const failure = baseline.failure ?? (measurement && judgeMeasurement(config.search, measurement));
  if (measurement && (!failure || failure.reason === "constraint")) {
    return { root, baseline, noisy: isNoisy(config.search, measurement), config };
  }
  throw new UserError(
    `The root ${shortHash(root)} could not be evaluated (${failure?.reason}): ${failure?.detail}`,
    "The evaluator runs in a fresh checkout of the root, so commit what it needs, or list ignored files in " +
      '"evaluator.copy". `loreley logs baseline` shows its whole output.',
    "evaluation-failed",
  );
}
