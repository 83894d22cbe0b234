import { highest, sum } from "../arrays";
import type { CandidateFact } from "../standings/facts";
import type { Aim } from "../standings/model";
import type { Combinations } from "./combinations";

/** Breaking a constraint by a hundredth costs as much as an objective's whole value. */
const VIOLATION_COST = 100;

export interface Combination {
  readonly edits: ReadonlySet<number>;
  /** How much it should gain on the leader, times the chance that it works. */
  readonly lead: number;
}

/**
 * The untried combination that promises most under an aim, found by climbing from the leader one edit at a time.
 * A combination that is being measured counts as the leader if it promises more.
 */
export function bestCombination(
  combinations: Combinations,
  aim: Aim,
  leader: CandidateFact,
  underway: readonly (readonly number[])[],
): Combination | null {
  const { model, obstacles } = combinations;
  const worths = new Map([...combinations.edits, ...leader.edits].map((edit) => [edit, aim.worthOf(edit)]));
  const worthOf = (edits: readonly number[]): number =>
    sum(edits.map((edit) => worths.get(edit) ?? 0)) - VIOLATION_COST * model.violationWith(leader, edits);
  const start = highest([leader.edits, ...underway], worthOf) ?? leader.edits;
  const toBeat = worthOf(start);
  const rate = (edits: ReadonlySet<number>): Combination => {
    const lead = worthOf([...edits]) - toBeat;
    return { edits, lead: lead > 0 ? lead * obstacles.chanceOf(edits) : lead };
  };

  const promising: Combination[] = [];
  for (let here: Combination = { edits: new Set(start), lead: 0 }; ; ) {
    const steps = combinations.edits.flatMap((edit) => combinations.stepsFrom(here.edits, edit)).map(rate);
    promising.push(...steps.filter(({ lead }) => lead > 0));
    const next = highest(steps, ({ lead }) => lead);
    if (!next || next.lead <= here.lead) break;
    here = next;
  }
  return (
    promising.sort((a, b) => b.lead - a.lead).find(({ edits }) => !combinations.wasTried(edits, leader.tuning)) ?? null
  );
}
