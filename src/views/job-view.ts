import type { Activity, JobView, StoredJob } from "../contract";
import { type GeneSpace, type GeneValue, type Genome, ROOT_ORDINAL, traitsOf } from "../search";
import { candidateOfJob, type ExperimentStandings, measuredBy } from "../store";
import { intervalsOf, objectivesOf, verdictOn } from "./candidate-views";

/** `activity` is null unless a live run has the job on a worker. */
export function toJobView(standings: ExperimentStandings, job: StoredJob, activity: Activity | null): JobView {
  const { plan, result, ingestion } = job;
  const candidate = candidateOfJob(standings, job);
  const failure = ingestion?.failure;
  // A duplicate is measured only if it raced the job that it repeats. That depends on timing, so show no metrics.
  const measurement = failure?.reason === "duplicate" ? null : measuredBy(standings, job);
  const genome = candidate?.genome ?? traitsOf(plan).genome ?? [];
  const estimate = standings.isNoisy && failure === null ? standings.estimate(candidate?.commit ?? "") : null;
  return {
    ordinal: job.ordinal,
    island: plan.island,
    operator: plan.operator,
    state: ingestion ? (failure ? "failed" : "succeeded") : activity ? "running" : "pending",
    reason: failure?.reason ?? null,
    detail: failure?.detail ?? null,
    base: plan.base,
    inspirations: plan.inspirations,
    donorIsland: plan.donorIsland,
    migrant: plan.migrant,
    generation: plan.generation ?? null,
    parents: plan.parents ?? null,
    commit: candidate?.commit ?? null,
    subject: candidate?.subject ?? null,
    metrics: measurement?.metrics ?? null,
    reference: measurement?.reference ?? null,
    estimate: estimate && {
      objectives: objectivesOf(standings, estimate),
      intervals: intervalsOf(standings, estimate),
    },
    measuresAgain: candidate && candidate.job !== job.ordinal && !failure ? (candidate.job ?? ROOT_ORDINAL) : null,
    edits: candidate?.edits ?? [],
    summary: result?.summary ?? null,
    evaluatorSummary: measurement?.summary ?? null,
    files: candidate?.files ?? [],
    genes: genesByFile(standings.settings.genes, genome),
    admitted: ingestion?.admitted ?? false,
    improved: ingestion?.improved ?? false,
    occupiedCells: ingestion?.occupiedCells ?? null,
    suspicion: ingestion?.suspicion ?? null,
    ...verdictOn(standings, candidate?.commit ?? ""),
    usage: result?.usage ?? null,
    host: result?.host ?? activity?.host ?? null,
    durationMs: result?.durationMs ?? null,
    activity,
  };
}

/** File, then key, as in the config. Null for an empty genome. */
export function genesByFile(space: GeneSpace, genome: Genome): JobView["genes"] {
  const files = new Map<string, [string, GeneValue][]>();
  for (const [index, { file, key }] of space.entries()) {
    const value = genome[index];
    if (value === undefined) continue;
    if (!files.has(file)) files.set(file, []);
    files.get(file)?.push([key, value]);
  }
  return files.size === 0
    ? null
    : Object.fromEntries([...files].map(([file, entries]) => [file, Object.fromEntries(entries)]));
}
