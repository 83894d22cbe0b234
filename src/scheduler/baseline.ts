import type { Config, Job, JobResult, StoredExperiment } from "../contract";
import { deriveSeed, isNoisy, judgeMeasurement, ROOT_ORDINAL } from "../search";
import type { SchedulerParts } from "./parts";
import { rootError } from "./root-error";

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
export function pinRoot(
  { config, root, uncommitted = [] }: Pick<SchedulerParts, "config" | "root" | "uncommitted">,
  baseline: JobResult,
): StoredExperiment {
  const { measurement } = baseline;
  const failure = baseline.failure ?? (measurement && judgeMeasurement(config.search, measurement));
  if (measurement && (!failure || failure.reason === "constraint")) {
    return { root, baseline, noisy: isNoisy(config.search, measurement), config };
  }
  throw rootError(config, root, { ...baseline, failure }, uncommitted);
}
