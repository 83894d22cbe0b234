import { bestCombination } from "../edits/best-combination";
import { Combinations, editsAfter } from "../edits/combinations";
import type { SearchSettings } from "../settings";
import type { FollowUp, FollowUpTurn, Operator } from "./operator";

/** A combination is worth a job when it should lead by this share of a measurement's noise. */
const LEAD_IN_NOISE = { searching: 0.25, ending: 0.05 };

/** Keeps, for each way to weigh the objectives, a candidate that holds every edit believed good. */
export function graftOperators({ agents }: SearchSettings): Operator[] {
  if (agents.length === 0) return [];
  const name = "graft";

  function followUp(turn: FollowUpTurn): FollowUp | null {
    const { standings, front, open, allowance, random } = turn;
    // The last jobs wait for all results, so that the run ends with the combination of everything that it found.
    if (allowance.isEnding && allowance.spareJobs <= 0 && open.length > 0) return null;
    const combinations = Combinations.of(turn);
    if (!combinations) return null;

    const { model } = combinations;
    const underway = open.filter(({ operator }) => operator === name).map((plan) => editsAfter(standings, plan));
    const aims = allowance.spareJobs > 0 ? [...model.aims(), ...model.randomAim(random)] : model.aims();
    for (const aim of aims) {
      const leader = standings.factOf((aim.leaderOf(front) ?? standings.root).commit);
      const best = bestCombination(combinations, aim, leader, underway);
      if (!best || best.lead <= LEAD_IN_NOISE[allowance.isEnding ? "ending" : "searching"] * aim.noise) continue;
      const reference = allowance.isEnding && allowance.spareJobs <= 0 ? standings.root.commit : leader.commit;
      return { ...combinations.graftOf(best.edits, leader.tuning), ...(standings.isNoisy && { reference }) };
    }
    return null;
  }

  return [{ name, followUp }];
}
