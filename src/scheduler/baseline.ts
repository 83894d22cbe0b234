import { type Config, identityOf, type Job, type JobResult, type StoredExperiment } from "../contract";
import { combineMeasurements, deriveSeed, judgeMeasurement, ROOT_ORDINAL, searchInputSeed } from "../search";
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
    inherited: { edits: [], tuning: null },
    briefing: null,
    graft: null,
    rounds: BASELINE_ROUNDS,
    gates: { root, seed: searchInputSeed(config.search.seed), probes: [], usual: null },
    yardstick: null,
    shortcuts: null,
    reference: null,
  };
}

/** Throws unless the root was measured. A root that only breaks a constraint will do: the search is to mend that. */
export function assertRootMeasured(
  { config, root, uncommitted = [] }: Pick<SchedulerParts, "config" | "root" | "uncommitted">,
  baseline: JobResult,
): void {
  const measurements = (baseline.facts?.measurements ?? []).filter(({ purpose }) => purpose === "search");
  const measurement = measurements.length > 0 ? combineMeasurements(measurements) : null;
  const failure = baseline.failure ?? (measurement && judgeMeasurement(config.search, measurement));
  if (measurement && (!failure || failure.reason === "constraint")) return;
  throw rootError(config, root, { measurement, failure }, uncommitted);
}

export function toStoredExperiment(config: Config, root: string): StoredExperiment {
  return { root, rootName: config.root, search: config.search, identity: identityOf(config) };
}
