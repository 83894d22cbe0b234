import { at } from "./arrays";
import { compareCommits, covers, crowdingDistances, nonDominated, type Scores } from "./pareto";

export interface FrontRules<T> {
  /** Scores this close count as equal. */
  readonly epsilon: number;
  /** Of members with equal scores, the one with the lowest key stays. */
  tieKey(member: T): string;
  /** The order in which members are listed. By default, that of their keys. */
  order?(a: T, b: T): number;
}

/** A Pareto front: the members that no other dominates. */
export class Front<T extends { readonly scores: Scores }> {
  private current: readonly T[] = [];
  /** The members' scores one after another: a front of thousands is scanned several times faster so. */
  private flat: number[] = [];
  private readonly order: (a: T, b: T) => number;

  static of<T extends { readonly scores: Scores }>(rules: FrontRules<T>, items: readonly T[]): Front<T> {
    const keyed = items.map((item) => ({ item, commit: rules.tieKey(item) }));
    const members = nonDominated(keyed, ({ item }) => item.scores, rules.epsilon).map(({ item }) => item);
    return new Front(rules, members);
  }

  /** The members must be a front already. */
  constructor(
    private readonly rules: FrontRules<T>,
    members: readonly T[] = [],
  ) {
    this.order = rules.order ?? ((a, b) => compareCommits(rules.tieKey(a), rules.tieKey(b)));
    this.replace(members.toSorted(this.order));
  }

  /** The same array for as long as nothing has changed. */
  get members(): readonly T[] {
    return this.current;
  }

  /** Whether a member is as good as these scores on every objective. */
  covers(scores: Scores, epsilon: number): boolean {
    return this.compare(scores, epsilon).asGood.length > 0;
  }

  /** True when the item joined. The members that it dominates then leave. */
  offer(item: T): boolean {
    const { epsilon, tieKey } = this.rules;
    const { scores } = item;
    const { asGood, noBetter } = this.compare(scores, epsilon);
    const keepsItOut = (member: T): boolean =>
      !covers(scores, member.scores, epsilon) || tieKey(member) <= tieKey(item);
    if (asGood.some(keepsItOut)) return false;

    const members = this.current.slice();
    for (const place of noBetter.toReversed()) {
      members.splice(place, 1);
      this.flat.splice(place * scores.length, scores.length);
    }
    const place = members.findLastIndex((member) => this.order(member, item) < 0) + 1;
    members.splice(place, 0, item);
    this.flat.splice(place * scores.length, 0, ...scores);
    this.current = members;
    return true;
  }

  /** Drops the most crowded members until `size` are left. Of equally crowded ones, the first stays. */
  thinTo(size: number): void {
    while (this.current.length > size) {
      const kept = this.current;
      const distances = crowdingDistances(
        kept.map(({ scores }) => scores),
        this.rules.epsilon,
      );
      // A refit can bring hundreds to one cell; dropping them one by one would take quadratic time.
      const dropping = Math.ceil((kept.length - size) / 3);
      const mostCrowded = [...kept.keys()].sort((a, b) => at(distances, a) - at(distances, b) || b - a);
      const dropped = new Set(mostCrowded.slice(0, dropping));
      this.replace(kept.filter((_, index) => !dropped.has(index)));
    }
  }

  private replace(members: readonly T[]): void {
    this.current = members;
    this.flat = members.flatMap(({ scores }) => scores);
  }

  /** The members that are as good as the scores everywhere, and the places of those that are better nowhere. */
  private compare(scores: Scores, epsilon: number): { asGood: T[]; noBetter: number[] } {
    const { flat, current } = this;
    const asGood: T[] = [];
    const noBetter: number[] = [];
    for (let place = 0; place < current.length; place++) {
      let isAhead = false;
      let isBehind = false;
      for (let axis = 0; axis < scores.length; axis++) {
        const lead = (scores[axis] as number) - (flat[place * scores.length + axis] as number);
        isAhead ||= lead > epsilon;
        isBehind ||= lead < -epsilon;
      }
      if (!isAhead) asGood.push(current[place] as T);
      if (!isBehind) noBetter.push(place);
    }
    return { asGood, noBetter };
  }
}
