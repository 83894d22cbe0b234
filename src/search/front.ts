import { covers, dominates, type Scores } from "./pareto";
import type { Candidate } from "./trial";

/** The candidates that no other dominates, in job order. It takes no epsilon, which would make their order matter. */
export class Front {
  private current: readonly Candidate[];
  /** The members' scores one after another: a front of thousands is scanned several times faster so. */
  private flat: number[];

  /** The members must be a front already. */
  constructor(members: readonly Candidate[]) {
    this.current = members;
    this.flat = members.flatMap(({ scores }) => scores);
  }

  get members(): readonly Candidate[] {
    return this.current;
  }

  /** Admits the candidate if it belongs here. True when no member was as good on every objective, within `epsilon`. */
  offer(candidate: Candidate, epsilon: number): boolean {
    const { scores, commit } = candidate;
    const { rivals, covered } = this.compare(scores, epsilon);
    const keepsItOut = (member: Candidate): boolean =>
      dominates(member.scores, scores, 0) || (covers(member.scores, scores, 0) && member.commit <= commit);
    if (rivals.some(keepsItOut)) return false;
    const members = this.current.slice();
    for (const place of covered.toReversed()) {
      members.splice(place, 1);
      this.flat.splice(place * scores.length, scores.length);
    }
    const place = insertInJobOrder(members, candidate);
    this.flat.splice(place * scores.length, 0, ...scores);
    this.current = members;
    return rivals.length === 0;
  }

  /** The members that cover the scores within `epsilon`, and the places of those that the scores cover. */
  private compare(scores: Scores, epsilon: number): { rivals: Candidate[]; covered: number[] } {
    const { flat, current } = this;
    const rivals: Candidate[] = [];
    const covered: number[] = [];
    for (let place = 0; place < current.length; place++) {
      let isAhead = false;
      let isBehind = false;
      for (let axis = 0; axis < scores.length; axis++) {
        const lead = (scores[axis] as number) - (flat[place * scores.length + axis] as number);
        isAhead ||= lead > epsilon;
        isBehind ||= lead < 0;
      }
      if (!isAhead) rivals.push(current[place] as Candidate);
      if (!isBehind) covered.push(place);
    }
    return { rivals, covered };
  }
}

/** Gives the place that the candidate took. */
export function insertInJobOrder(candidates: Candidate[], candidate: Candidate): number {
  const place = candidates.findLastIndex(({ ordinal }) => ordinal < candidate.ordinal) + 1;
  candidates.splice(place, 0, candidate);
  return place;
}
