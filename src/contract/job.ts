import type { Genome, Measurement, Metrics, Plan } from "../search";
import type { ErrorReport } from "./errors";

export const FAILURE_REASONS = [
  "no-change",
  "duplicate",
  "out-of-scope",
  "conflict",
  "agent-failed",
  "check-failed",
  "evaluator-failed",
  "timeout",
  "missing-metric",
  "non-finite-metric",
  "direction-conflict",
  "constraint",
  "no-evidence",
  "abandoned",
] as const;

export type FailureReason = (typeof FAILURE_REASONS)[number];

export interface Failure {
  readonly reason: FailureReason;
  /** For people; at most a few thousand characters. */
  readonly detail: string;
}

/** Views count these apart from real failures. */
export function isSkip(reason: FailureReason | null): boolean {
  return reason === "duplicate" || reason === "no-change";
}

/** The right to run a job. Whatever is sent under an older token is ignored. */
export interface Lease {
  readonly ordinal: number;
  readonly token: string;
}

/** What a prompt says of a commit. */
export interface BriefedCommit {
  readonly commit: string;
  readonly metrics: Metrics;
  readonly subject: string;
  readonly evaluatorSummary: string | null;
}

export interface Attempt {
  readonly subject: string;
  readonly metrics: Metrics | null;
  readonly failure: Failure | null;
}

/** What only the store knows and an agent's prompt needs. */
export interface Briefing {
  readonly baseline: Metrics;
  readonly base: BriefedCommit;
  readonly inspirations: readonly BriefedCommit[];
  /** The latest finished jobs from the same base. */
  readonly attempts: readonly Attempt[];
  readonly hints: readonly string[];
}

export interface Job extends Lease {
  readonly seed: number;
  readonly root: string;
  readonly plan: Plan;
  /** Only for an agent's job. */
  readonly briefing: Briefing | null;
  /** Measure this many times at least, each with the evaluator's own repeats. Above 1 only for the baseline. */
  readonly rounds: number;
  /** Under noise, the scores on the island's front: a candidate that none of them dominates is measured afresh. */
  readonly remeasureAgainst: readonly (readonly number[])[] | null;
  /** Evaluate without asking whether the tree is new. */
  readonly skipClaim: boolean;
}

export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Null when the agent reports no cost and has no price. */
  readonly usd: number | null;
}

export interface CandidateCommit {
  readonly commit: string;
  readonly tree: string;
  readonly subject: string;
  /** The paths that differ from the root, from the repository's top; at most 100. */
  readonly files: readonly string[];
  readonly genome: Genome;
  /** See `Candidate.change`. */
  readonly change: readonly number[] | null;
}

/**
 * A job's result as it is stored. With a commit but neither a measurement nor a failure, another job had claimed
 * the same tree, and ingestion decides which of them is the duplicate.
 */
export interface JobResult {
  readonly host: string;
  readonly durationMs: number;
  readonly candidate: CandidateCommit | null;
  readonly measurement: Measurement | null;
  readonly failure: Failure | null;
  /** What the agent said that it did. */
  readonly summary: string | null;
  readonly usage: Usage | null;
}

/** A fault of the set-up, not of a candidate. The job is queued again and its call is not counted. */
export type Setback =
  | ({ readonly kind: "fatal" } & ErrorReport)
  | { readonly kind: "rate-limit"; readonly message: string; readonly retryAfterMs: number | null };

export interface JobReport extends Lease {
  readonly result: JobResult;
  /** When set, only the result's usage counts. */
  readonly setback: Setback | null;
  /** Bounded texts that are kept as files beside the database. */
  readonly log: string;
  readonly prompt: string | null;
}

/** In one word, as far as the worker can tell. */
export function outcomeOf({ result, setback }: JobReport): string {
  return setback?.kind ?? result.failure?.reason ?? (result.measurement ? "measured" : "duplicate");
}

export type Stage = "checkout" | "setup" | "planning" | "editing" | "repairing" | "waiting" | "check" | "measuring";
