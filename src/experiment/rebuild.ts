import { isDeepStrictEqual } from "node:util";
import { UserError } from "../contract/errors";
import type { JobResult } from "../contract/job";
import type { JobRecord } from "../contract/records";
import type { Experiment } from "../contract/workspace";
import { rebuildIslands } from "../search/archive/rebuild";
import { at } from "../search/arrays";
import type { GeneSpace, Genome } from "../search/genes/types";
import { fingerprint } from "../search/objectives";
import type { SearchSettings } from "../search/settings";
import type { Change } from "../store/state";
import type { Store } from "../store/store";
import { assertSameEvaluator, START_OVER } from "./compatibility";
import { withGenomeReader } from "./genomes";
import { Originals, toHistory } from "./history";
import { withStore } from "./holding";
import { isNoisy, judgeMeasurement } from "./judge";
import { requireStarted, resolveRoot } from "./root";

/** Sorts every stored result anew under the config's objectives, constraints, genes, islands and archive settings. */
export function rebuildExperiment(experiment: Experiment): Promise<void> {
  return withStore(experiment, "edit", async (store) => {
    const stored = requireStarted(experiment, store.state.facts.experiment);
    assertSameEvaluator(stored.config, experiment.config);
    await resolveRoot(experiment, stored);
    const { baseline, jobs } = await withNewGenes(
      experiment,
      stored.config.search.genes,
      stored.baseline,
      store.state.jobs,
    );
    rebuildFrom(store, experiment, baseline, jobs);
  });
}

/** Stores these results in place of the experiment's, judged afresh, with new islands. */
export function rebuildFrom(
  store: Store,
  experiment: Experiment,
  baseline: JobResult,
  results: readonly JobRecord[],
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
  store.commit(
    { kind: "facts", facts: { experiment: record } },
    { kind: "search-cleared" },
    // A verdict is about the objectives under which it was reached.
    ...(sameObjectives ? [] : [{ kind: "verifications-cleared" } as const]),
    ...jobs.flatMap((job): Change[] =>
      isDeepStrictEqual(job, store.state.jobs[job.ordinal]) ? [] : [{ kind: "rewritten", job }],
    ),
    ...rebuildIslands(search, { ...history, saved: {} }).map((island): Change => ({ kind: "island", ...island })),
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

/** A genome is stored by position, so changed genes must be read from the commits again. */
function withNewGenes(
  experiment: Experiment,
  oldGenes: GeneSpace,
  oldBaseline: JobResult,
  oldJobs: readonly JobRecord[],
): Promise<{ baseline: JobResult; jobs: readonly JobRecord[] }> {
  const { genes } = experiment.config.search;
  if (JSON.stringify(genes) === JSON.stringify(oldGenes))
    return Promise.resolve({ baseline: oldBaseline, jobs: oldJobs });
  return withGenomeReader(experiment, async (read) => {
    const withGenome = (result: JobResult, genome: Genome): JobResult => ({
      ...result,
      candidate: result.candidate && { ...result.candidate, genome },
    });
    const rootGenome = await read(oldBaseline.candidate?.commit ?? "");
    const carriedOver = (old: Genome): Genome =>
      genes.map(
        (slot, place) =>
          old[oldGenes.findIndex((oldSlot) => JSON.stringify(oldSlot) === JSON.stringify(slot))] ??
          at(rootGenome, place),
      );
    const jobs: JobRecord[] = [];
    for (const job of oldJobs) {
      const { plan, result } = job;
      const planned = plan.variation.kind === "genes" ? plan.variation.genome : [];
      const genome = result?.candidate
        ? await read(result.candidate.commit).catch((error: unknown) => {
            // An agent may have rewritten a new gene's file before it was one.
            if (error instanceof UserError) return carriedOver(result.candidate?.genome ?? []);
            throw error;
          })
        : carriedOver(planned);
      const variation = plan.variation.kind === "genes" ? { ...plan.variation, genome } : plan.variation;
      jobs.push({ ...job, plan: { ...plan, variation }, result: result && withGenome(result, genome) });
    }
    return { baseline: withGenome(oldBaseline, rootGenome), jobs };
  });
}
