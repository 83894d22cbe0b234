import type { Question } from "../strategy";
import type { FollowUp, FollowUpTurn } from "./operator";
import { traitsOf } from "./traits";

/** The operator, and the check that stores a probe which counts. */
export const CHALLENGE = "challenge";

/**
 * Has each new leader challenged before more is built on it. The challenger's calls are spread over the run, from the
 * first leader to the last call. Between them, a leader meets the probes that are stored, which takes no call.
 */
export function dueChallenge(
  { standings, plans, open }: Pick<FollowUpTurn, "standings" | "plans" | "open">,
  { challenger, finishing, callsLeft = 0 }: Question,
): FollowUp | null {
  const [leader] = challenger ? standings.front() : [];
  if (!challenger || !leader || standings.factOf(leader.commit).edits.length === 0) return null;
  if (open.some((plan) => traitsOf(plan).role === "challenge")) return null;

  const calls = plans.filter((plan) => traitsOf(plan).agent !== null);
  const own = calls.filter((plan) => traitsOf(plan).role === "challenge");
  const spentShare = calls.length / Math.max(1, calls.length + callsLeft - 1);
  const isCallDue = own.length < challenger.calls && own.length <= spentShare * (challenger.calls - 1);
  const base = leader.commit;
  if (isCallDue && !finishing && !own.some((plan) => plan.base === base)) {
    return { base, variation: { kind: "challenge", agent: challenger.name } };
  }
  const hasProbes = standings.checksNamed(CHALLENGE).length > 0;
  const isChallenged = plans.some((plan) => plan.base === base && traitsOf(plan).role === "challenge");
  return hasProbes && !isChallenged ? { base, variation: { kind: "challenge", agent: null } } : null;
}
