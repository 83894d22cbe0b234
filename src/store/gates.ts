// What the facts say a candidate must be held against.

import type { CheckFact, Gates, Probe } from "../contract";
import { CHALLENGE, PROBE, searchInputSeed } from "../search";
import type { ExperimentStandings } from "./history";

/** Besides all that have refuted. Each costs a challenge several runs. */
const MAX_OTHER_PROBES = 3;

/** `checks` are all the experiment's. They are given for a candidate that holds edits, and not for gene values. */
export function gatesOf(standings: ExperimentStandings, checks?: readonly CheckFact[]): Gates {
  const root = standings.root.commit;
  const tests = checks?.findLast(({ commit, name }) => commit === root && name === "tests")?.tally ?? null;
  return {
    root,
    seed: searchInputSeed(standings.settings.seed),
    probes: probesOf(standings, PROBE),
    usual: checks ? { tests, reports: standings.of(root)?.measured?.reports ?? {} } : null,
  };
}

/** Those that have refuted come first. The one that was written for `commit` is always among them. */
export function storedProbes(standings: ExperimentStandings, commit: string): Probe[] {
  const own = standings.checkOf(commit, CHALLENGE)?.probe ?? [];
  const refuting = probesOf(standings, PROBE);
  const others = distinct([...probesOf(standings, CHALLENGE).slice(-MAX_OTHER_PROBES), own].flat());
  return [...refuting, ...others.filter((probe) => !refuting.some((other) => programOf(other) === programOf(probe)))];
}

function probesOf(standings: ExperimentStandings, name: string): Probe[] {
  return distinct(standings.checksNamed(name).flatMap(({ probe }) => probe ?? []));
}

function distinct(probes: readonly Probe[]): Probe[] {
  return [...new Map(probes.map((probe) => [`${probe.seed} ${programOf(probe)}`, probe])).values()];
}

function programOf({ files, command }: Probe): string {
  return JSON.stringify([command, files]);
}
