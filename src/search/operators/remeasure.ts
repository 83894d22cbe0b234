import type { CandidateFact } from "../standings/facts";
import type { FollowUp, FollowUpTurn, Operator } from "./operator";

/** Three measurements have a median that one wild value does not move. */
const ENOUGH_MEASUREMENTS = 3;

/** Under noise, measures a candidate again beside the root when too much rests on too few measurements. */
export function remeasureOperator(): Operator {
  function followUp({ standings, front, open, allowance }: FollowUpTurn): FollowUp | null {
    if (!standings.isNoisy) return null;
    const model = standings.model();
    const leaders = model.aims().flatMap((aim) => aim.leaderOf(front)?.commit ?? []);
    const isThin = (commit: string): boolean => model.evidenceOf(commit).count < ENOUGH_MEASUREMENTS;

    const due = [
      // Gene values have only their own measurements to speak for them, and the luckiest of many leads.
      ...leaders.filter((commit) => isTuned(standings.factOf(commit)) && isThin(commit)),
      // It is either a wild measurement, or edits that get in each other's way.
      ...model.disputed().filter(isThin),
      ...(allowance.isEnding && open.length === 0 && allowance.spareJobs <= 0
        ? leaders.slice(0, 1).filter((commit) => !model.evidenceOf(commit).hasMetRoot)
        : []),
    ];
    const isOpen = (commit: string): boolean => open.some((plan) => plan.base === commit && plan.operator === name);
    const base = due.find((commit) => commit !== standings.root.commit && !isOpen(commit));
    return base === undefined ? null : { base, variation: { kind: "remeasure" } };
  }

  const name = "remeasure";
  return { name, followUp };
}

function isTuned({ job, tuning }: CandidateFact): boolean {
  return tuning !== null && tuning === job;
}
