import type { Island } from "../archive/island";
import type { Random } from "../random";
import type { Standings } from "../standings/standings";
import type { Candidate, Outcome, Plan, Variation } from "../trial";
import type { Allowance } from "./allowance";

/** One way to get the next job. Like an emitter of pyribs, it is asked for a job and told of every result. */
export interface Operator {
  /** Jobs are listed under it. */
  readonly name: string;
  /** A job that is due before any new variation, such as combining two gains. */
  followUp?(turn: FollowUpTurn): FollowUp | null;
  /** One of the run's last jobs, asked for when every result is in and no operator has a follow-up. */
  close?(turn: FollowUpTurn): FollowUp | null;
  /** A variation of the root, for an island that has no axes yet. */
  warmUp?(turn: Turn): Variation | null;
  /** A variation of an elite. The operators that have this are chosen by how often their children improve a front. */
  vary?(turn: Turn, parents: Parents): Variation | null;
  /** Hears of every job, whoever planned it. An operator keeps no state that these two calls do not give back. */
  notePlanned?(ordinal: number, plan: Plan): void;
  noteOutcome?(ordinal: number, outcome: Outcome): void;
}

export interface Turn {
  readonly island: Island;
  /** The job's own. */
  readonly random: Random;
}

export interface Parents {
  readonly base: Candidate;
  readonly inspirations: readonly Candidate[];
}

export interface FollowUpTurn extends Turn {
  readonly standings: Standings;
  /** The front to improve on: the island's, and at the end of the run the whole experiment's. */
  readonly front: readonly Candidate[];
  /** Every job's plan, by ordinal. */
  readonly plans: readonly Plan[];
  /** Those of the jobs that have no result yet. */
  readonly open: readonly Plan[];
  readonly allowance: Allowance;
  /** Undefined without a budget of calls. */
  readonly callsLeft?: number | undefined;
}

export type FollowUp = Pick<Plan, "base" | "variation" | "reference">;
