import { type Experiment, type JobResult, type StoredJob, UserError } from "../contract";
import { withGenomeReader } from "../gene-files";
import { requireStarted, resolveRoot } from "../git";
import { prepareRecords, type Results, rebuildFrom } from "../scheduler";
import { at, type GeneSpace, type Genome } from "../search";
import { assertSameEvaluator, withStore } from "../store";

/** Sorts every stored result anew under the config's objectives, constraints, genes, islands and archive settings. */
export function rebuildExperiment(experiment: Experiment): Promise<void> {
  return withStore(experiment, "edit", async (store) => {
    const stored = requireStarted(experiment, store.state.header.experiment);
    assertSameEvaluator(stored.config, experiment.config);
    const root = await resolveRoot(experiment, stored);
    const results = await withNewGenes(experiment, stored.config.search.genes, stored.baseline, store.state.jobs);
    // Other genes or metrics mean other columns, so the records are read again.
    if (experiment.config.evaluator.records)
      await prepareRecords(experiment, store, { root, env: {}, rebuilding: results });
    else rebuildFrom(store, experiment, results);
  });
}

/** A genome is stored by position, so changed genes must be read from the commits again. */
function withNewGenes(
  experiment: Experiment,
  oldGenes: GeneSpace,
  oldBaseline: JobResult,
  oldJobs: readonly StoredJob[],
): Promise<Results> {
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
    const jobs: StoredJob[] = [];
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
