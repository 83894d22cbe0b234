import { bestCombination } from "../edits/best-combination";
import { Combinations, editsAfter } from "../edits/combinations";
import type { SearchSettings } from "../settings";
import type { FollowUp, FollowUpTurn, Operator } from "./operator";

const NAME = "graft";
/**
 * A combination is worth a job when it should lead by this share of a measurement's noise. While agents are still
 * called, it gives them a better base. After that a mix teaches more, until the run's last jobs.
 */
const LEAD_IN_NOISE = { searching: 0.25, settling: 2, closing: 0.05 };

/** Keeps, for each way to weigh the objectives, a candidate that holds every edit believed good. */
export function graftOperators({ agents }: SearchSettings): Operator[] {
  function followUp(turn: FollowUpTurn): FollowUp | null {
    const { isEnding, spareJobs } = turn.allowance;
    if (isEnding && spareJobs <= 0) return null;
    return combine(turn, isEnding ? "settling" : "searching");
  }

  return agents.length === 0 ? [] : [{ name: NAME, followUp, close: (turn) => combine(turn, "closing") }];
}

function combine(turn: FollowUpTurn, phase: keyof typeof LEAD_IN_NOISE): FollowUp | null {
  const { standings, front, open, allowance, random } = turn;
  const combinations = Combinations.of(turn);
  if (!combinations) return null;

  const { model } = combinations;
  const underway = open.filter(({ operator }) => operator === NAME).map((plan) => editsAfter(standings, plan));
  const aims = allowance.spareJobs > 0 ? [...model.aims(), ...model.randomAim(random)] : model.aims();
  for (const aim of aims) {
    const leader = standings.factOf((aim.leaderOf(front) ?? standings.root).commit);
    const best = bestCombination(combinations, aim, leader, underway);
    if (!best || best.lead <= LEAD_IN_NOISE[phase] * aim.noise) continue;
    const reference = phase === "closing" ? standings.root.commit : leader.commit;
    return { ...combinations.graftOf(best.edits, leader.tuning), ...(standings.isNoisy && { reference }) };
  }
  return null;
}
