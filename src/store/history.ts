// Turns what the store holds into standings, and into what a strategy is told.

import { type CheckFact, type Config, type ExperimentFacts, isRepeat, type StoredJob, termsOf } from "../contract";
import {
  type CandidateFact,
  combineMeasurements,
  type MeasurementFact,
  type Outcome,
  type SearchHistory,
  type SearchSettings,
  Standings,
  toCandidate,
  traitsOf,
} from "../search";
import { type State, toStoredIsland } from "./state";

export type ExperimentStandings = Standings<CheckFact>;

/** The standings under `search`. A verdict counts only if it was reached under `config` as that is now. */
export function readStandings(
  { facts }: { readonly facts: ExperimentFacts },
  search: SearchSettings,
  config: Config,
): ExperimentStandings {
  const standings = new Standings<CheckFact>(search, termsOf(config), config.search);
  standings.catchUp(facts);
  return standings;
}

/** The medians of what a job itself measured, whether or not it has been ingested. */
export function measuredBy(standings: Standings, { ordinal, result }: StoredJob): MeasurementFact | null {
  const all = result?.facts?.measurements ?? standings.of(result?.commit ?? "")?.measurements ?? [];
  const own = all.filter(({ job, purpose }) => job === ordinal && purpose === "search");
  return own.length > 0 ? combineMeasurements(own) : null;
}

/** The commit that a job made or measured, whether or not it has been ingested. */
export function candidateOfJob(standings: Standings, { result }: StoredJob): CandidateFact | null {
  return result?.facts?.candidates[0] ?? standings.of(result?.commit ?? "")?.fact ?? null;
}

/** For an ingested job. */
export function toOutcome(standings: Standings, job: StoredJob): Outcome {
  const { failure, estimate } = job.ingestion ?? {};
  const fact = candidateOfJob(standings, job);
  if (failure && isRepeat(failure.reason)) {
    // Whether a duplicate was measured depends on timing, so the search hears only what its twin measured.
    const twin = fact ? standings.withTree(fact.tree)?.fact.commit : job.plan.base;
    return { valid: false, reason: failure.reason, metrics: standings.estimate(twin ?? "")?.metrics ?? null };
  }
  const metrics = measuredBy(standings, job)?.metrics ?? null;
  if (failure || !fact || !metrics || traitsOf(job.plan).role === "remeasure") {
    return { valid: false, reason: failure?.reason ?? null, metrics: metrics ?? failure?.estimate ?? null };
  }
  return {
    valid: true,
    candidate: toCandidate(standings.settings, fact, estimate ? { ...metrics, ...estimate } : metrics),
  };
}

export function toHistory(
  standings: Standings,
  { jobs, islands, strategy }: Pick<State, "jobs" | "islands" | "strategy">,
): SearchHistory {
  const { root } = standings;
  return {
    root,
    rootIsValid: standings.candidate(root.commit) !== null,
    noisy: standings.isNoisy,
    trials: jobs.map((job) => ({
      ordinal: job.ordinal,
      plan: job.plan,
      outcome: job.ingestion && toOutcome(standings, job),
    })),
    islands: [...islands.values()].map(toStoredIsland),
    saved: Object.fromEntries(strategy),
  };
}
