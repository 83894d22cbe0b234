import { isDeepStrictEqual } from "node:util";
import { type Experiment, type JobResult, START_OVER, type StoredJob, UserError } from "../contract";
import { requireStarted } from "../git";
import {
  at,
  createStrategy,
  fingerprint,
  isNoisy,
  judgeMeasurement,
  rebuildIslands,
  type SearchSettings,
} from "../search";
import { type Change, Originals, type Store, toHistory } from "../store";

export interface Results {
  readonly baseline: JobResult;
  readonly jobs: readonly StoredJob[];
}

/** Stores these results in place of the experiment's, judged afresh, with new islands. */
export function rebuildFrom(
  store: Store,
  experiment: Experiment,
  { baseline, jobs: results }: Results,
  alongside: readonly Change[] = [],
): void {
  const { config } = experiment;
  const { search } = config;
  const stored = requireStarted(experiment, store.state.header.experiment);
  const failure = baseline.measurement && judgeMeasurement(search, baseline.measurement);
  if (failure && failure.reason !== "constraint") {
    throw new UserError(
      `The stored results do not fit this config. ${failure.detail}`,
      `Name only metrics that were measured, ${START_OVER}.`,
      "results-do-not-fit",
    );
  }
  const record = {
    ...stored,
    config,
    baseline,
    noisy: baseline.measurement !== null && isNoisy(search, baseline.measurement),
  };
  const jobs = results.map((job) => rejudge(search, job));
  const history = toHistory(search, record, { ...store.state, jobs }, new Originals(search, record, jobs));
  const sameObjectives = fingerprint(stored.config.search.objectives) === fingerprint(search.objectives);
  const islands = rebuildIslands(search, { ...history, saved: {} });
  // A population that finds nothing new to try plans no job, so that no run would store it.
  const saved =
    search.strategy === "generational" ? createStrategy(search, { ...history, islands, saved: {} }).save() : {};
  store.commit(
    ...alongside,
    { kind: "facts", facts: { experiment: record } },
    { kind: "search-cleared" },
    // A verdict is about the objectives under which it was reached.
    ...(sameObjectives ? [] : [{ kind: "verifications-cleared" } as const]),
    ...jobs.flatMap((job): Change[] =>
      isDeepStrictEqual(job, store.state.jobs[job.ordinal]) ? [] : [{ kind: "rewritten", job }],
    ),
    ...islands.map((island): Change => ({ kind: "island", ...island })),
    ...Object.entries(saved).map(([key, value]): Change => ({ kind: "strategy", key, value })),
  );
}

/** The jobs of an island that is gone pass to the first. */
function rejudge(search: SearchSettings, job: StoredJob): StoredJob {
  const { result, verdict } = job;
  const plan = search.islands.includes(job.plan.island) ? job.plan : { ...job.plan, island: at(search.islands, 0) };
  if (!verdict || !result || verdict.failure?.reason === "duplicate") return { ...job, plan };
  const failure = result.failure ?? (result.measurement && judgeMeasurement(search, result.measurement));
  return { ...job, plan, verdict: { ...verdict, failure } };
}
