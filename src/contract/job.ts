import type { Metrics } from "../search";
import type { ErrorReport } from "./errors";
import type { Job, JobReport } from "./messages/job";
import type { ExperimentFacts } from "./verification";

export const FAILURE_REASONS = [
  "no-change",
  "duplicate",
  "out-of-scope",
  "conflict",
  "agent-failed",
  "check-failed",
  "output-differs",
  "suspect",
  "evaluator-failed",
  "timeout",
  "missing-metric",
  "non-finite-metric",
  "direction-conflict",
  "constraint",
  "screened-out",
  "no-evidence",
  "abandoned",
] as const;

export type FailureReason = (typeof FAILURE_REASONS)[number];

export interface Failure {
  readonly reason: FailureReason;
  /** For people; at most a few thousand characters. */
  readonly detail: string;
  /** For a candidate that stopped at the screen, what the full measurement would probably have given. */
  readonly estimate?: Metrics | undefined;
}

/** Begins the detail of a failure of `evaluator.screen`. */
export const SCREEN_FAILED = 'In "evaluator.screen":';

/** The job's files are those of its base or of an earlier job. */
export function isRepeat(reason: FailureReason | null): boolean {
  return reason === "duplicate" || reason === "no-change";
}

/** Views count these apart from real failures: that two edits exclude each other, or that one lost, is a finding. */
export function isSkip(reason: FailureReason | null): boolean {
  return isRepeat(reason) || reason === "conflict" || reason === "screened-out";
}

/** The right to run a job. Whatever is sent under an older token is ignored. */
export interface Lease {
  readonly ordinal: number;
  readonly token: string;
}

export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Null when the agent reports no cost and has no price. */
  readonly usd: number | null;
}

/** A job's result as it is stored. */
export interface JobResult {
  readonly host: string;
  readonly durationMs: number;
  /** The commit that it made, or measured again. */
  readonly commit: string | null;
  readonly failure: Failure | null;
  /** What the agent said that it did. */
  readonly summary: string | null;
  readonly usage: Usage | null;
  /** What it found. The facts wait here until the job is ingested, and then join the experiment's. */
  readonly facts?: ExperimentFacts;
}

/** A fault of the set-up, not of a candidate. The job is queued again and its call is not counted. */
export type Setback = ({ readonly kind: "fatal" } & ErrorReport) | PassingFault;

/** A limit, an overloaded provider or a lost connection, which waiting mends. */
export interface PassingFault {
  readonly kind: "rate-limit";
  readonly message: string;
  readonly retryAfterMs: number | null;
  /** A server that has never answered may have the wrong address. The run then stops after this many more tries. */
  readonly unreachable?: { readonly tries: number; readonly remedy: string } | undefined;
}

/** In one word, as far as the worker can tell. */
export function outcomeOf({ result, setback }: JobReport): string {
  return setback?.kind ?? result.failure?.reason ?? (result.facts?.measurements.length ? "measured" : "duplicate");
}

export const STAGES = [
  "checkout",
  "setup",
  "planning",
  "editing",
  "repairing",
  "rate-limited",
  "challenging",
  "waiting",
  "check",
  "comparing",
  "measuring",
  "profiling",
] as const;

/** What a job is doing. */
export type Stage = (typeof STAGES)[number];

/** The root's first measurement on a host. When the root is tried again later, one round is enough. */
export function isBaseline({ ordinal, rounds }: Job): boolean {
  return ordinal < 0 && rounds > 1;
}
