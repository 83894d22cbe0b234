// Which commits are profiled: the root, each base of an agent, and each new leader.

import { type CheckFact, type Config, type Job, PROFILE } from "../contract";
import { clip } from "../present";
import { at, type Standings } from "../search";
import { profileChecks, type State } from "../store";

export function wantsProfiles({ agents, evaluator, search }: Config): boolean {
  const isSize = ({ name }: { name: string }): boolean => "size" in (evaluator.metrics?.[name] ?? {});
  return agents.length > 0 && (evaluator.profile ?? !search.objectives.every(isSize)) !== false;
}

export function profilingFor(ordinal: number, config: Config, state: State, standings: Standings): Job["profiling"] {
  if (!wantsProfiles(config)) return undefined;
  const checks = profileChecks(state, config);
  // What failed on the root would fail on every commit.
  if ((checks.get(standings.root.commit)?.result ?? "passed") !== "passed") return undefined;
  const { base, variation, operator } = at(state.jobs, ordinal).plan;
  const leader = standings.front()[0] ?? standings.root;
  if (variation.kind === "remeasure") return { base: false, commit: base === leader.commit && !checks.has(base) };
  if (variation.kind === "genes" || variation.kind === "challenge") return undefined;
  const isUnderway = [...state.leases.keys()].some((other) => {
    const plan = state.jobs[other]?.plan;
    return other !== ordinal && plan?.base === base && plan.variation.kind === "agent";
  });
  return {
    base: variation.kind === "agent" && !checks.has(base) && !isUnderway,
    commit: operator === "graft" || at(leader.scores, 0),
  };
}

export function profileWarnings(checks: readonly CheckFact[]): string[] {
  const failed = checks.filter(({ name, result }) => name === PROFILE && result === "warning");
  return failed.map(
    ({ detail }) =>
      'Profiling failed, so agents work without it. Set "evaluator.profile" to a command that prints a profile, or to ' +
      `false; compiled code needs perf or valgrind. ${clip((detail ?? "").replace(/\s+/g, " "), 400)}`,
  );
}
