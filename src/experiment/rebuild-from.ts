import { isDeepStrictEqual } from "node:util";
import { UserError } from "../contract/errors";
import type { JobResult } from "../contract/job";
import type { JobRecord } from "../contract/records";
import type { Experiment } from "../contract/workspace";
import { rebuildIslands } from "../search/archive/rebuild";
import { at } from "../search/arrays";
import { createStrategy } from "../search/create-strategy";
import { fingerprint } from "../search/objectives";
import type { SearchSettings } from "../search/settings";
import type { Change } from "../store/state";
import type { Store } from "../store/store";
import { START_OVER } from "./compatibility";
import { Originals, toHistory } from "./history";
import { isNoisy, judgeMeasurement } from "./judge";
import { requireStarted } from "./root";

export interface Results {
  readonly baseline: JobResult;
  readonly jobs: readonly JobRecord[];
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
  const stored = requireStarted(experiment, store.state.facts.experiment);
  const failure = baseline.measurement && judgeMeasurement(search, baseline.measurement);
  if (failure && failure.reason !== "constraint") {
    throw new UserError(
      `The stored results do not fit this config. ${failure.detail}`,
      `Name only metrics that were measured, ${START_OVER}.`,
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
function rejudge(search: SearchSettings, job: JobRecord): JobRecord {
  const { result, verdict } = job;
  const plan = search.islands.includes(job.plan.island) ? job.plan : { ...job.plan, island: at(search.islands, 0) };
  if (!verdict || !result || verdict.failure?.reason === "duplicate") return { ...job, plan };
  const failure = result.failure ?? (result.measurement && judgeMeasurement(search, result.measurement));
  return { ...job, plan, verdict: { ...verdict, failure } };
}
