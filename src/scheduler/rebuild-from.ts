import { type Experiment, type ExperimentFacts, type Header, START_OVER, type StoredJob, UserError } from "../contract";
import { requireStarted } from "../git";
import { at, createStrategy, judgeMeasurement, rebuildIslands, type Standings } from "../search";
import { type Change, measuredBy, readStandings, type Store, toHistory } from "../store";
import { toStoredExperiment } from "./baseline";

export interface Results {
  readonly jobs: readonly StoredJob[];
  readonly facts: ExperimentFacts;
}

/** Stores these results in place of the experiment's, judged afresh, with new islands. */
export function rebuildFrom(
  store: Store,
  experiment: Experiment,
  results: Results,
  alongside: Partial<Header> = {},
): void {
  const { config } = experiment;
  const { search } = config;
  const { root } = requireStarted(experiment, store.state.header.experiment);
  const header = { ...alongside, experiment: toStoredExperiment(config, root) };
  const standings = readStandings(results, search, config);
  const rejection = standings.of(root)?.rejection;
  if (rejection && rejection.reason !== "constraint") {
    throw new UserError(
      `The stored results do not fit this config. ${rejection.detail}`,
      `Name only metrics that were measured, ${START_OVER}.`,
      "results-do-not-fit",
    );
  }
  const jobs = results.jobs.map((job) => rejudge(standings, job));
  const history = toHistory(standings, { jobs, islands: new Map(), strategy: new Map() });
  const islands = rebuildIslands(search, history);
  // A population that finds nothing new to try plans no job, so that no run would store it.
  const saved = search.strategy === "generational" ? createStrategy(search, { ...history, islands }).save() : {};
  store.commit(
    { kind: "header", header },
    { kind: "replaced", jobs, facts: results.facts },
    ...islands.map((island): Change => ({ kind: "island", ...island })),
    ...Object.entries(saved).map(([key, value]): Change => ({ kind: "strategy", key, value })),
  );
}

/** The jobs of an island that is gone pass to the first. */
function rejudge(standings: Standings, job: StoredJob): StoredJob {
  const { settings, isNoisy } = standings;
  const { result } = job;
  const plan = settings.islands.includes(job.plan.island) ? job.plan : { ...job.plan, island: at(settings.islands, 0) };
  if (!job.ingestion || !result || job.ingestion.failure?.reason === "duplicate") return { ...job, plan };
  const measurement = measuredBy(standings, job);
  const rejection = measurement && judgeMeasurement(settings, measurement);
  const failure = result.failure ?? rejection ?? standings.exclusionOf(standings.of(result.commit ?? "")?.fact);
  const estimate = failure || !isNoisy ? undefined : standings.model().valuesOf(result.commit ?? "");
  return { ...job, plan, ingestion: { ...job.ingestion, failure, estimate } };
}
