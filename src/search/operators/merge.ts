import type { SearchSettings } from "../settings";

import type { Standings } from "../standings/standings";
import type { Plan } from "../trial";
import { MEND } from "./mend";
import type { FollowUp, FollowUpTurn, Operator } from "./operator";
import { traitsOf } from "./traits";

/** A merge costs a call, so the edit must gain this share of the root's value, even at the low end of its estimate. */
const SMALLEST_GAIN = 0.01;
const SURE_ERRORS = 2;
/** The last call has no better use than gains that are merely likely, which are lost without it. */
const LAST_CALL_ERRORS = 0;
/** Most calls stay with new ideas. */
const CALLS_PER_MERGE = 5;
/** More diffs than this do not fit into a prompt. */
const MAX_EDITS = 3;

/** Has an agent bring gains into the leader that git cannot, since they change the same lines. Once per edit. */
export function mergeOperators({ agents }: SearchSettings): Operator[] {
  function followUp({ standings, front, plans, open, allowance, callsLeft }: FollowUpTurn): FollowUp | null {
    if (allowance.isEnding || standings.clashes.length === 0) return null;
    const merges = plans.map(mergesOf).filter((edits) => edits.length > 0);
    const merged = merges.flat();
    const calls = plans.filter((plan) => traitsOf(plan).agent !== null).length;

    const isDue = callsLeft === 1 ? !open.some(makesAnEdit) : merges.length * CALLS_PER_MERGE <= calls;
    if (!isDue || open.some(replacesLeader)) return null;

    const aim = standings.model().balanced;
    const leader = aim.leaderOf(front);
    if (!leader) return null;
    const errors = callsLeft === 1 ? LAST_CALL_ERRORS : SURE_ERRORS;
    const sureGain = (edit: number): number => aim.worthOf(edit) - errors * Math.sqrt(aim.covariance(edit, edit));
    const promising = standings.edits.filter(({ job, commit }) => {
      if (merged.includes(job) || standings.factOf(leader.commit).edits.includes(job)) return false;
      // A fault of the edit that it was built on does not come along.
      const isInnocent =
        !standings.faultOf(job) && standings.refutationsOf(commit).every(({ edit }) => edit !== undefined);
      const isUsable = standings.estimate(commit) && isInnocent;
      return isUsable && rivalsOf(standings, job, leader.commit).length > 0 && sureGain(job) >= SMALLEST_GAIN;
    });
    const edits = promising.map(({ job }) => job).sort((a, b) => sureGain(b) - sureGain(a));
    const [agent] = agents;
    if (edits.length === 0 || agent === undefined) return null;
    return { base: leader.commit, variation: { kind: "agent", agent, idea: null, merges: edits.slice(0, MAX_EDITS) } };
  }

  return agents.length === 0 ? [] : [{ name: "merge", followUp }];
}

export function replacesLeader({ operator }: Plan): boolean {
  return ["graft", "merge", MEND].includes(operator);
}

export function mergesOf({ variation }: Plan): readonly number[] {
  return (variation.kind === "agent" && variation.merges) || [];
}

export function makesAnEdit({ variation }: Plan): boolean {
  return variation.kind === "agent";
}

/** The edits of a commit that change the same lines as `edit`, whichever of the two git was asked to add. */
export function rivalsOf(standings: Standings, edit: number, commit: string): number[] {
  const clashing = standings.clashes.flatMap((clash) =>
    clash.edit === edit ? clash.excludes : clash.excludes.includes(edit) ? [clash.edit] : [],
  );
  return standings.factOf(commit).edits.filter((held) => clashing.includes(held));
}
