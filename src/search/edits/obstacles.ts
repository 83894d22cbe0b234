// Which edits cannot go together, and which need another. Git's conflicts name their cause. A combination that fails
// its check or disappoints does not, so every pair in it that has never been seen to work is a suspect.

import { sum } from "../arrays";
import type { Clash, Mend } from "../standings/facts";
import { contrast } from "./regression";

/** An edit is likelier to need one of those that it was made on than to upset an unrelated one. */
const WEIGHT_OF_NEED = 3;
/** How much likelier a suspect becomes with each further failure that it would explain. */
const WEIGHT_OF_REPEAT = 4;
const MAX_FOES = 4;

/** `edit` needs `other`, or cannot stand beside it. */
interface Rule {
  readonly edit: number;
  readonly other: number;
  readonly isNeed: boolean;
}

export interface CombiningHistory {
  readonly clashes: readonly Clash[];
  readonly mends: readonly Mend[];
  /** The edits of each combination that worked, and of each that did not. */
  readonly worked: readonly (readonly number[])[];
  readonly failed: readonly (readonly number[])[];
  /** The edits that an edit's base held. */
  ancestorsOf(edit: number): readonly number[];
}

export class Obstacles {
  private readonly rules: readonly Rule[];
  /** For each failure, its suspects with the chance that each is the cause. */
  private readonly suspects: readonly (readonly (Rule & { readonly chance: number })[])[];
  /** The suspected rules about each edit. */
  private readonly suspicions = new Map<number, Rule[]>();

  constructor({ clashes, mends, worked, failed, ancestorsOf }: CombiningHistory) {
    // One bit for each combination that worked and held the edit.
    const bits = new Map<number, bigint>();
    for (const [place, edits] of worked.entries()) {
      for (const edit of edits) bits.set(edit, (bits.get(edit) ?? 0n) | (1n << BigInt(place)));
    }
    const mayHold = ({ edit, other, isNeed }: Rule): boolean => {
      const [withEdit, withOther] = [bits.get(edit) ?? 0n, bits.get(other) ?? 0n];
      return (withEdit & (isNeed ? ~withOther : withOther)) === 0n;
    };
    const rulesFor = (edit: number, needs: readonly number[], excludes: readonly number[]): Rule[] =>
      [
        ...needs.map((other) => ({ edit, other, isNeed: true })),
        ...excludes.map((other) => ({ edit, other, isNeed: false })),
      ].filter(mayHold);

    this.rules = [
      ...clashes.flatMap(({ edit, needs, excludes }) => rulesFor(edit, needs, excludes)),
      ...mends.map(({ edit, by }) => ({ edit, other: by, isNeed: true })),
    ];
    const lists = failed.map((edits) =>
      edits.flatMap((edit, place) => rulesFor(edit, contrast(ancestorsOf(edit), edits).plus, edits.slice(0, place))),
    );
    const keyOf = ({ edit, other, isNeed }: Rule): string => `${edit} ${other} ${isNeed}`;
    const repeats = new Map<string, number>();
    for (const rule of lists.flat()) repeats.set(keyOf(rule), (repeats.get(keyOf(rule)) ?? 0) + 1);
    const weightOf = (rule: Rule): number =>
      (rule.isNeed ? WEIGHT_OF_NEED : 1) * WEIGHT_OF_REPEAT ** (repeats.get(keyOf(rule)) ?? 0);
    this.suspects = lists.map((list) => {
      const total = sum(list.map(weightOf));
      return list.map((rule) => ({ ...rule, chance: weightOf(rule) / total }));
    });
    for (const rule of this.suspects.flat()) {
      const both = rule.isNeed ? [rule] : [rule, { ...rule, edit: rule.other, other: rule.edit }];
      for (const one of both) this.suspicions.set(one.edit, [...(this.suspicions.get(one.edit) ?? []), one]);
    }
  }

  /** The chance that these edits repeat none of the failures so far. */
  chanceOf(edits: ReadonlySet<number>): number {
    const isBroken = ({ edit, other, isNeed }: Rule): boolean => edits.has(edit) && edits.has(other) !== isNeed;
    if (this.rules.some(isBroken)) return 0;
    let chance = 1;
    for (const list of this.suspects) {
      chance *= Math.max(0, 1 - list.reduce((risk, rule) => risk + (isBroken(rule) ? rule.chance : 0), 0));
    }
    return chance;
  }

  /** The edits with one added or taken out, and with what must come or go along. */
  toggled(edits: ReadonlySet<number>, edit: number): Set<number> {
    const result = new Set(edits);
    const remove = (leaving: number): void => {
      if (!result.delete(leaving)) return;
      for (const rule of this.rules) if (rule.isNeed && rule.other === leaving) remove(rule.edit);
    };
    const add = (coming: number): void => {
      if (result.has(coming)) return;
      // First, since an edit and its mend need each other.
      result.add(coming);
      for (const rule of this.rules) {
        if (rule.edit === coming) (rule.isNeed ? add : remove)(rule.other);
        else if (rule.other === coming && !rule.isNeed) remove(rule.edit);
      }
    };
    (edits.has(edit) ? remove : add)(edit);
    return result;
  }

  /**
   * Ways to hold an edit that may avoid the failures in which it is a suspect: with all that it may need, and then
   * without the edits that it may upset as well, the cheapest to lose first.
   */
  detoursFor(edit: number, edits: ReadonlySet<number>, worthOf: (edit: number) => number): Set<number>[] {
    const rules = this.suspicions.get(edit) ?? [];
    let here = new Set(edits);
    for (const { other, isNeed } of rules) if (isNeed && !here.has(other)) here = this.toggled(here, other);
    const detours = here.size === edits.size ? [] : [here];
    const foes = [...new Set(rules.flatMap(({ other, isNeed }) => (!isNeed && here.has(other) ? [other] : [])))];
    for (const foe of foes.sort((a, b) => worthOf(a) - worthOf(b)).slice(0, MAX_FOES)) {
      if (here.has(foe)) here = this.toggled(here, foe);
      detours.push(here);
    }
    return detours;
  }
}
