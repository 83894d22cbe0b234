// The stored profiles. They are checks, but move no standing.

import { type CheckFact, type Config, PROFILE, type Profile, type ProfileView } from "../contract";
import type { Standings } from "../search";
import type { State } from "./state";

/** The latest attempt at each commit under the present setting, also from results that are not ingested yet. */
export function profileChecks({ facts, jobs }: State, { evaluator }: Config): Map<string, CheckFact> {
  const waiting = jobs.flatMap(({ result }) => result?.facts?.checks ?? []);
  const isProfile = ({ name, ran }: CheckFact): boolean => name === PROFILE && ran === (evaluator.profile ?? "auto");
  return new Map([...facts.checks, ...waiting].filter(isProfile).map((check) => [check.commit, check]));
}

/** The commit's own profile, or else that of its nearest ancestor that has one. */
export function nearestProfile(
  checks: ReadonlyMap<string, CheckFact>,
  standings: Standings,
  commit: string,
): { readonly commit: string; readonly profile: Profile } | null {
  for (let at: string | null | undefined = commit; at; at = standings.of(at)?.fact.parent) {
    const profile = checks.get(at)?.profile;
    if (profile) return { commit: at, profile };
  }
  return null;
}

/** Null unless the root has a profile. */
export function profileView(state: State, config: Config, standings: Standings, commit: string): ProfileView | null {
  if (config.agents.length === 0) return null;
  const checks = profileChecks(state, config);
  const root = checks.get(standings.root.commit)?.profile;
  const nearest = nearestProfile(checks, standings, commit);
  const job = standings.of(nearest?.commit ?? "")?.fact.job ?? null;
  return root ? { root, elite: nearest && job !== null ? { ...nearest.profile, job } : null } : null;
}
