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

/** Those that the user asked to continue from, and that have not had all their tries yet. */
export function continuedCandidates(standings: Standings, plans: readonly Plan[]): Candidate[] {
  return standings.checksNamed(CONTINUED).flatMap(({ commit, job, result }) => {
    const served = variationsOf(plans.slice(job ?? 0)).filter(({ base }) => base === commit).length;
    return (result === "passed" && served < CONTINUED_JOBS && standings.candidate(commit)) || [];
  });
}

/** The base of the next variation, or null if the search is to choose. */
export function chosenBase(standings: Standings, plans: readonly Plan[]): Candidate | null {
  const [continued] = continuedCandidates(standings, plans);
  if (continued) return continued;
  const pinned = pinnedCandidates(standings);
  if (pinned.length === 0) return null;
  const turn = variationsOf(plans).length / VARIATIONS_PER_PINNED;
  return Number.isInteger(turn) ? (pinned[turn % pinned.length] ?? null) : null;
}

function variationsOf(plans: readonly Plan[]): Plan[] {
  return plans.filter((plan) => traitsOf(plan).role === "variation");
}
