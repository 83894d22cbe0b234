import { highest } from "../arrays";
import type { SearchSettings } from "../settings";
import type { Standings } from "../standings/standings";
import type { FollowUp, FollowUpTurn, Operator } from "./operator";
import { traitsOf } from "./traits";

/** A merge costs a call, so the edit must gain this share of the root's value, even at the low end of its estimate. */
const SMALLEST_GAIN = 0.01;
const SURE_ERRORS = 2;
/** Most calls stay with new ideas. */
const CALLS_PER_MERGE = 5;

/** Has an agent bring a gain into the leader, where git could not because both change the same lines. Once per edit. */
export function mergeOperators({ agents }: SearchSettings): Operator[] {
  function followUp({ standings, front, plans, open, allowance }: FollowUpTurn): FollowUp | null {
    if (allowance.isEnding || standings.clashes.length === 0) return null;
    const merged = plans.flatMap(({ variation }) => (variation.kind === "agent" ? (variation.merges ?? []) : []));
    const calls = plans.filter((plan) => traitsOf(plan).agent !== null).length;
    // A merge or graft that is under way is about to replace the leader.
    const isLeaderChanging = open.some(({ operator }) => operator === "merge" || operator === "graft");
    if (isLeaderChanging || merged.length * CALLS_PER_MERGE > calls) return null;

    const aim = standings.model().balanced;
    const leader = aim.leaderOf(front);
    if (!leader) return null;
    const sureGain = (edit: number): number => aim.worthOf(edit) - SURE_ERRORS * Math.sqrt(aim.covariance(edit, edit));
    const promising = standings.edits.filter(({ job, commit }) => {
      if (merged.includes(job) || standings.factOf(leader.commit).edits.includes(job)) return false;
      const rivals = rivalsOf(standings, job, leader.commit);
      return rivals.length > 0 && standings.candidate(commit) && sureGain(job) >= SMALLEST_GAIN;
    });
    const edit = highest(promising, ({ job }) => sureGain(job));
    const [agent] = agents;
    if (!edit || agent === undefined) return null;
    return { base: leader.commit, variation: { kind: "agent", agent, idea: null, merges: edit.job } };
  }

  return agents.length === 0 ? [] : [{ name: "merge", followUp }];
}

/** The edits of a commit that change the same lines as `edit`, whichever of the two git was asked to add. */
export function rivalsOf(standings: Standings, edit: number, commit: string): number[] {
  const clashing = standings.clashes.flatMap((clash) =>
    clash.edit === edit ? clash.excludes : clash.excludes.includes(edit) ? [clash.edit] : [],
  );
  return standings.factOf(commit).edits.filter((held) => clashing.includes(held));
}
