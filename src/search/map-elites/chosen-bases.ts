// The bases that the user has asked for. Each request is a check on its commit, which a later one can take back.

import { traitsOf } from "../operators/traits";
import type { Standings } from "../standings/standings";
import type { Candidate, Plan } from "../trial";

export const PINNED = "pinned";
/** Its `job` is the first ordinal that was not planned yet when the user asked. */
export const CONTINUED = "continued";

export const CONTINUED_JOBS = 4;
export const VARIATIONS_PER_PINNED = 4;

export function pinnedCandidates(standings: Standings): Candidate[] {
  return standings
    .checksNamed(PINNED)
    .flatMap(({ commit, result }) => (result === "passed" && standings.candidate(commit)) || []);
}

/** The base of the next variation, or null if the search is to choose. */
export function chosenBase(standings: Standings, plans: readonly Plan[]): Candidate | null {
  const variationsOf = (some: readonly Plan[]): Plan[] => some.filter((plan) => traitsOf(plan).role === "variation");
  for (const { commit, job, result } of standings.checksNamed(CONTINUED)) {
    const served = variationsOf(plans.slice(job ?? 0)).filter(({ base }) => base === commit).length;
    const candidate = result === "passed" && served < CONTINUED_JOBS && standings.candidate(commit);
    if (candidate) return candidate;
  }
  const pinned = pinnedCandidates(standings);
  if (pinned.length === 0) return null;
  const turn = variationsOf(plans).length / VARIATIONS_PER_PINNED;
  return Number.isInteger(turn) ? (pinned[turn % pinned.length] ?? null) : null;
}
