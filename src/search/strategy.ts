import type { ArchiveChange, StoredIsland } from "./archive/island-state";
import type { Standings } from "./standings/standings";
import type { Candidate, Outcome, Plan, Trial } from "./trial";

/** All that is stored of a search. One made from it goes on exactly as the one that was saved would have. */
export interface SearchHistory {
  readonly root: Candidate;
  /** False when the root breaks a constraint: jobs still start from it, but it joins no front. */
  readonly rootIsValid: boolean;
  /** True when repeated measurements of the root differed in an objective. */
  readonly noisy: boolean;
  /** Indexed by ordinal. With arrival ordering, any of them may still be untold. */
  readonly trials: readonly Trial[];
  /** A configured island that is missing here is new. */
  readonly islands: readonly StoredIsland[];
  /** The last value that `save` gave for each key. */
  readonly saved: Readonly<Record<string, unknown>>;
}

export interface Question {
  /** The ordinal that the job will have; its randomness derives from this and the seed. */
  readonly ordinal: number;
  /** True once the calls, the money or the time are spent: only follow-ups may still be planned. */
  readonly finishing: boolean;
  /** What the budget still allows, this job included. */
  readonly jobsLeft?: number;
  readonly callsLeft?: number;
  /** The most edits, merges and mends that may be under way together. */
  readonly agentsAtOnce?: number | undefined;
  /** With the most calls that it may make in the whole run. */
  readonly challenger?: { readonly name: string; readonly calls: number } | null;
}

export type Answer = Plan | "wait" | "done";

export interface Told {
  /** The candidate joined the front of its cell. */
  readonly admitted: boolean;
  /** No earlier valid candidate of its island is as good on every objective. */
  readonly improved: boolean;
  readonly changes: readonly ArchiveChange[];
}

export interface Strategy {
  /**
   * The next job; "wait" until another is told; or "done" when nothing is left to try. With no job untold it never
   * says "wait". Only an answer that is a plan changes the strategy, so asking again is harmless.
   */
  ask(question: Question): Answer;
  /** Notes a job that was planned elsewhere, such as the user's own commit. */
  adopt(ordinal: number, plan: Plan): void;
  /** Notes that an untold job goes to another agent. */
  replace?(ordinal: number, plan: Plan): void;
  tell(ordinal: number, outcome: Outcome): Told;
  /** Takes in the present standings. Called at the start, and whenever a fact may have changed an earlier judgement. */
  revise(standings: Standings): readonly ArchiveChange[];
  /** State that the trials and islands do not give back, as small JSON values. Called after every plan and tell. */
  save(): Record<string, unknown>;
}
