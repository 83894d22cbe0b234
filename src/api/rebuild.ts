import type { Experiment, ExperimentFacts, StoredExperiment, StoredJob } from "../contract";
import { unlessGeneFault, withGenomeReader } from "../gene-files";
import { requireStarted, resolveRoot } from "../git";
import { prepareRecords, type Results, rebuildFrom } from "../scheduler";
import { asList, at, type CandidateFact, type Genome, placeIn, traitsOf } from "../search";
import { findRootGeneFaults } from "../setup";
import { assertSameEvaluator, withStore } from "../store";

/** Sorts every stored result anew under the config's objectives, constraints, genes, islands and archive settings. */
export function rebuildExperiment(experiment: Experiment): Promise<void> {
  return withStore(experiment, "edit", async (store) => {
    const stored = requireStarted(experiment, store.state.header.experiment);
    assertSameEvaluator(stored, experiment.config);
    const root = await resolveRoot(experiment, stored);
    const [fault] = await findRootGeneFaults(experiment, root);
    if (fault) throw fault;
    const results = await withNewGenes(experiment, stored, store.state);
    // Other genes or metrics mean other columns, so the records are read again.
    if (experiment.config.evaluator.records)
      await prepareRecords(experiment, store, { root, env: {}, rebuilding: results });
    else rebuildFrom(store, experiment, results);
  });
}

/** A genome is stored by position, so changed genes must be read from the commits again. */
function withNewGenes(experiment: Experiment, stored: StoredExperiment, results: Results): Promise<Results> {
  const { genes } = experiment.config.search;
  const oldGenes = stored.search.genes;
  if (JSON.stringify(genes) === JSON.stringify(oldGenes)) return Promise.resolve(results);
  return withGenomeReader(experiment, async (read) => {
    const rootGenome = await read(stored.root);
    const carriedOver = (old: Genome): Genome =>
      genes.map(
        (slot, place) =>
          old[oldGenes.findIndex((oldSlot) => JSON.stringify(oldSlot) === JSON.stringify(slot))] ??
          at(rootGenome, place),
      );
    const places = genes.map((slot) => placeIn(oldGenes, slot));
    const oldRoot = results.facts.candidates.find(({ origin }) => origin === "root")?.genome ?? [];
    // A file does not give back a flag that its gene no longer names. The genome keeps it, so that it counts as excluded.
    const withDroppedFlags = (genome: Genome, old: Genome): Genome =>
      genes.map(({ gene }, slot) => {
        const [value, place] = [at(genome, slot), at(places, slot)];
        if (gene.type !== "flags") return value;
        const known = [...gene.options.flat(), ...asList(oldRoot[place])];
        return [...asList(value), ...asList(old[place]).filter((flag) => !known.includes(flag))];
      });
    const genomes = new Map<string, Genome>();
    const reread = async (facts: ExperimentFacts): Promise<ExperimentFacts> => {
      const candidates: CandidateFact[] = [];
      for (const fact of facts.candidates) {
        // An agent may have rewritten a new gene's file before it was one.
        const found =
          (await unlessGeneFault(read(fact.commit))) ??
          places.map((place, slot) => fact.genome[place] ?? at(rootGenome, slot));
        const genome = fact.tuning === null || fact.origin === "add" ? found : withDroppedFlags(found, fact.genome);
        genomes.set(fact.commit, genome);
        candidates.push({ ...fact, genome });
      }
      return { ...facts, candidates };
    };

    const facts = await reread(results.facts);
    const jobs: StoredJob[] = [];
    for (const job of results.jobs) {
      const result = job.result?.facts ? { ...job.result, facts: await reread(job.result.facts) } : job.result;
      const planned = traitsOf(job.plan).genome;
      const genome = planned && (genomes.get(result?.commit ?? "") ?? carriedOver(planned));
      jobs.push({ ...job, result, plan: genome ? { ...job.plan, variation: { kind: "genes", genome } } : job.plan });
    }
    return { jobs, facts };
  });
}
