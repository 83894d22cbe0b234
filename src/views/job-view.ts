import type { Activity, JobView, StoredJob } from "../contract";
import type { GeneSpace, GeneValue, Genome } from "../search";
import type { State } from "../store";

/** `activity` is null unless a live run has the job on a worker. */
export function toJobView(state: State, job: StoredJob, activity: Activity | null): JobView {
  const { plan, result, verdict } = job;
  const candidate = result?.candidate;
  const failure = verdict?.failure;
  // Whether a duplicate was measured depends on timing, and what it would measure is its twin's.
  const measurement = failure?.reason === "duplicate" ? null : result?.measurement;
  const genome = candidate?.genome ?? (plan.variation.kind === "genes" ? plan.variation.genome : []);
  return {
    ordinal: job.ordinal,
    island: plan.island,
    operator: plan.operator,
    state: verdict ? (failure ? "failed" : "succeeded") : activity ? "running" : "pending",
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
    summary: result?.summary ?? null,
    evaluatorSummary: measurement?.summary ?? null,
    files: candidate?.files ?? [],
    genes: genesByFile(state.header.experiment?.config.search.genes ?? [], genome),
    admitted: verdict?.admitted ?? false,
    improved: verdict?.improved ?? false,
    occupiedCells: verdict?.occupiedCells ?? null,
    suspicion: verdict?.suspicion ?? null,
    verdict: (candidate && state.verifications.get(candidate.commit)?.verdict) ?? null,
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
