import { bestMix } from "../edits/best-mix";
import { Combinations, editsAfter } from "../edits/combinations";
import type { SearchSettings } from "../settings";
import type { FollowUp, FollowUpTurn, Operator } from "./operator";

/** Under noise, spends spare jobs on the combinations of edits whose measurement settles most. */
export function mixOperators({ agents }: SearchSettings): Operator[] {
  if (agents.length === 0) return [];

  function followUp(turn: FollowUpTurn): FollowUp | null {
    const { standings, front, open, allowance, random } = turn;
    const combinations = standings.isNoisy && allowance.spareJobs > 0 ? Combinations.of(turn) : null;
    if (!combinations) return null;

    const underway = open.flatMap((plan) =>
      plan.reference === undefined
        ? []
        : [{ edits: editsAfter(standings, plan), reference: standings.factOf(plan.reference).edits }],
    );
    const leader = standings.factOf((combinations.model.balanced.leaderOf(front) ?? standings.root).commit);
    const mix = bestMix(combinations, leader, underway, random);
    if (!mix) return null;
    // Where each edit builds on the last, the candidates that exist are the only combinations.
    const known = combinations.holderOf(mix.edits, leader.tuning);
    if (!known) return { ...combinations.graftOf(mix.edits, leader.tuning), reference: mix.reference };
    // The root is only ever a reference: its own results are what candidates are held against.
    const [base, reference] = known.origin === "root" ? [mix.reference, known.commit] : [known.commit, mix.reference];
    return { base, reference, variation: { kind: "remeasure" } };
  }

  return [{ name: "mix", followUp }];
}
