import type { Genome, Plan } from "../search";
import type { Budget, Config } from "./config/config";
import type { Failure, JobResult, Stage } from "./job";
import type { Verification } from "./verification";

/** The root, and the config under which the stored results were made. */
export interface StoredExperiment {
  readonly root: string;
  readonly baseline: JobResult;
  /** Repeated measurements of the root differed in an objective. */
  readonly noisy: boolean;
  readonly config: Config;
}

export type RunState = "running" | "paused" | "stopped" | "finished" | "failed";

/** The latest run, and the totals over all of them. */
export interface StoredRun {
  readonly state: RunState;
  /** Why it paused or ended. */
  readonly note: string | null;
  /** The limits that the run keeps, which a flag or a request may have changed from the config's. */
  readonly budget: Budget;
  readonly activeMs: number;
  /** What was paid for jobs that then had to be queued again. */
  readonly setbackUsd: number;
  readonly warnings: readonly string[];
}

/** What ingestion made of a result. */
export interface Verdict {
  /** Null for a valid candidate. */
  readonly failure: Failure | null;
  readonly admitted: boolean;
  readonly improved: boolean;
  /** How many of its island's cells held an elite afterwards. */
  readonly occupiedCells: number;
  /** Says why a gain looks too large to be true. */
  readonly suspicion: string | null;
}

export interface StoredJob {
  readonly ordinal: number;
  readonly plan: Plan;
  /** How often its lease has run out. */
  readonly expiries: number;
  /** Durable as soon as it is reported; it may then wait for its turn. */
  readonly result: JobResult | null;
  /** Null until the result is ingested. */
  readonly verdict: Verdict | null;
}

/** A job that was handed to the fleet and has no result yet. */
export interface StoredLease {
  readonly ordinal: number;
  readonly token: string;
  /** Null while it waits in the fleet's queue. */
  readonly activity: Activity | null;
}

export interface Activity {
  readonly host: string;
  readonly worker: number;
  readonly stage: Stage;
  /** When a worker took the job, in milliseconds since 1970. */
  readonly startedAt: number;
}

/** A commit of the user's that waits to become a job. */
export interface Addition {
  readonly commit: string;
  readonly island: string;
}

/** A configuration from the records that waits to become a job. */
export interface Suggestion {
  readonly genome: Genome;
  readonly island: string;
}

/** What another process may ask of the one that holds the database. */
export type Request =
  | { readonly kind: "stop"; readonly now: boolean }
  | { readonly kind: "pause" }
  | { readonly kind: "resume" }
  /** Replaces the limits of the run that is going on. */
  | { readonly kind: "budget"; readonly budget: Budget }
  | { readonly kind: "hint"; readonly text: string }
  | ({ readonly kind: "add" } & Addition)
  | { readonly kind: "verification"; readonly verification: Verification };
