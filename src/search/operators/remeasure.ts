import type { CandidateFact } from "../standings/facts";
import type { FollowUp, FollowUpTurn, Operator } from "./operator";

const NAME = "remeasure";
/** Three measurements have a median that one wild value does not move. */
const ENOUGH_MEASUREMENTS = 3;
const MOST_MEASUREMENTS = 8;
const SURE_ERRORS = 2;

/** Under noise, measures a candidate again beside the root when too much rests on too few measurements. */
export function remeasureOperator(): Operator {
  function followUp(turn: FollowUpTurn): FollowUp | null {
    const { standings, front } = turn;
    if (!standings.isNoisy) return null;
    const model = standings.model();
    const leaders = model.aims().flatMap((aim) => aim.leaderOf(front)?.commit ?? []);
    const doubtful = [
      // Gene values have only their own measurements to speak for them, and the luckiest of many leads.
      ...leaders.filter((commit) => isTuned(standings.factOf(commit))),
      // It is either a wild measurement, or edits that get in each other's way.
      ...model.disputed(),
    ];
    const due = doubtful.filter((commit) => model.evidenceOf(commit).count < ENOUGH_MEASUREMENTS);
    return firstOf([...due, ...unsureLoneEdit(turn)], turn);
  }

  /** The gain of the best is then more than a sum of its edits' effects. */
  function close(turn: FollowUpTurn): FollowUp | null {
    const { standings } = turn;
    const [best] = standings.front();
    if (!standings.isNoisy || !best || standings.model().evidenceOf(best.commit).hasMetRoot) return null;
    return firstOf([best.commit], turn);
  }

  return { name: NAME, followUp, close };
}

/** Mixes need two edits. A run's only edit must not be lost to one unlucky pair. */
function unsureLoneEdit({ standings, allowance }: FollowUpTurn): string[] {
  const [edit, other] = allowance.isEnding ? standings.edits.filter(({ commit }) => standings.candidate(commit)) : [];
  if (!edit || other) return [];
  const model = standings.model();
  const { worthOf, covariance } = model.balanced;
  const errors = worthOf(edit.job) / Math.sqrt(covariance(edit.job, edit.job));
  // What looks like a sure loss may be one stall. A gain will be verified anyway.
  const wanted = errors >= SURE_ERRORS ? 0 : errors > -SURE_ERRORS ? MOST_MEASUREMENTS : ENOUGH_MEASUREMENTS;
  return model.evidenceOf(edit.commit).count < wanted ? [edit.commit] : [];
}

function firstOf(commits: readonly string[], { standings, open }: FollowUpTurn): FollowUp | null {
  const isOpen = (commit: string): boolean =>
    open.some((plan) => plan.base === commit && plan.variation.kind === "remeasure");
  const base = commits.find((commit) => commit !== standings.root.commit && !isOpen(commit));
  return base === undefined ? null : { base, variation: { kind: "remeasure" } };
}

function isTuned({ job, tuning }: CandidateFact): boolean {
  return tuning !== null && tuning === job;
}
