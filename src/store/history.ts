// Turns what the store holds into what the search is told.
import { isSkip, type JobResult, type StoredExperiment, type StoredJob } from "../contract";
import {
  type Candidate,
  judgeMeasurement,
  type Outcome,
  ROOT_ORDINAL,
  type SearchHistory,
  type SearchSettings,
  toScores,
} from "../search";
import { type State, toStoredIsland } from "./state";

export function isValid(job: StoredJob): boolean {
  return job.verdict?.failure === null;
}

/** For a result that has a commit and all its objectives. */
export function toCandidate(
  settings: SearchSettings,
  ordinal: number,
  { candidate, measurement }: JobResult,
): Candidate {
  if (!candidate || !measurement) throw new RangeError(`Job ${ordinal} was not measured`);
  const { commit, genome, change } = candidate;
  const { metrics } = measurement;
  return { ordinal, commit, scores: toScores(settings.objectives, metrics), metrics, genome, change };
}

export function rootIsValid(settings: SearchSettings, { baseline }: StoredExperiment): boolean {
  return baseline.measurement !== null && judgeMeasurement(settings, baseline.measurement) === null;
}

/** The first result for each commit and each tree, the root's included. Jobs are noted as they are ingested. */
export class Originals {
  private readonly results = new Map<
    string,
    { readonly ordinal: number; readonly result: JobResult; readonly valid: boolean }
  >();

  constructor(settings: SearchSettings, experiment: StoredExperiment, jobs: readonly StoredJob[]) {
    this.add(ROOT_ORDINAL, experiment.baseline, rootIsValid(settings, experiment));
    for (const job of jobs) this.note(job);
  }

  note(job: StoredJob): void {
    if (job.result && job.verdict && job.verdict.failure?.reason !== "duplicate")
      this.add(job.ordinal, job.result, isValid(job));
  }

  /** By the hash of a commit or of a tree. */
  find(hash: string): { readonly ordinal: number; readonly result: JobResult; readonly valid: boolean } | undefined {
    return this.results.get(hash);
  }

  private add(ordinal: number, result: JobResult, valid: boolean): void {
    // A change that was refused unevaluated, as out of scope, leaves its tree free for another job.
    if (!result.candidate || result.failure?.reason === "out-of-scope") return;
    const original = { ordinal, result, valid };
    this.results.set(result.candidate.commit, original).set(result.candidate.tree, original);
  }
}

/** For an ingested job. */
export function toOutcome(settings: SearchSettings, originals: Originals, job: StoredJob): Outcome {
  const { result } = job;
  const failure = job.verdict?.failure;
  if (!result) throw new RangeError(`Job ${job.ordinal} has no result`);
  if (!failure) return { valid: true, candidate: toCandidate(settings, job.ordinal, result) };
  if (!isSkip(failure.reason))
    return { valid: false, reason: failure.reason, metrics: result.measurement?.metrics ?? null };
  // Whether a duplicate was measured depends on timing, so the search hears only what its twin measured.
  const twin = originals.find(result.candidate?.tree ?? job.plan.base);
  return { valid: false, reason: failure.reason, metrics: (twin?.valid && twin.result.measurement?.metrics) || null };
}

export function toHistory(
  settings: SearchSettings,
  experiment: StoredExperiment,
  state: State,
  originals: Originals,
): SearchHistory {
  return {
    root: toCandidate(settings, ROOT_ORDINAL, experiment.baseline),
    rootIsValid: rootIsValid(settings, experiment),
    noisy: experiment.noisy,
    trials: state.jobs.map((job) => ({
      ordinal: job.ordinal,
      plan: job.plan,
      outcome: job.verdict && toOutcome(settings, originals, job),
    })),
    islands: [...state.islands.values()].map(toStoredIsland),
    saved: Object.fromEntries(state.strategy),
  };
}
