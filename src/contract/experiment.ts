import type { Genome, Metrics, Plan, SearchSettings, Terms } from "../search";
import type { Budget } from "./config/config";
import type { Evolution } from "./config/records";
import type { Failure, JobResult, Stage } from "./job";
import type { ExperimentFacts } from "./verification";

/** The values of which an experiment has one. */
export interface Header {
  /** Null until the root has been measured. */
  readonly experiment: StoredExperiment | null;
  readonly run: StoredRun | null;
  /** Null unless the evaluator reads records. */
  readonly evolution: Evolution | null;
  /** By glob, a hash of what `evaluator.copy` brought over when the root was measured. */
  readonly copies?: Readonly<Record<string, string>>;
  readonly hints: readonly string[];
  readonly additions: readonly (Addition | Suggestion)[];
  /** The inbox file that was ingested last, so that a crash before its removal cannot make it count twice. */
  readonly lastRequest: string | null;
}

/** The root, and the parts of the config under which the stored results were made. */
export interface StoredExperiment {
  readonly root: string;
  /** The config's "root" when it was pinned, such as "HEAD". */
  readonly rootName: string;
  readonly search: SearchSettings;
  /** See `identityOf`. */
  readonly identity: Terms;
}

export type RunState = "running" | "paused" | "stopping" | "stopped" | "finished" | "failed";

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
export interface Ingestion {
  /** Null for a valid candidate. */
  readonly failure: Failure | null;
  readonly admitted: boolean;
  readonly improved: boolean;
  /** How many of its island's cells held an elite afterwards. */
  readonly occupiedCells: number;
  /** Says why a gain looks too large to be true. */
  readonly suspicion: string | null;
  /** Under noise, the objectives as the strategy was told them. Later facts revise the standing, but not this. */
  readonly estimate?: Metrics;
}

export interface StoredJob {
  readonly ordinal: number;
  readonly plan: Plan;
  /** How often its lease has run out. */
  readonly expiries: number;
  /** Durable as soon as it is reported; it may then wait for its turn. */
  readonly result: JobResult | null;
  /** Null until the result is ingested. */
  readonly ingestion: Ingestion | null;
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

/** A configuration from the records or from `startFrom` that waits to become a job. */
export interface Suggestion {
  /** What its job is listed under. Default: "recorded". */
  readonly operator?: string | undefined;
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
  /** What was found outside the search, such as a verdict. */
  | { readonly kind: "facts"; readonly facts: ExperimentFacts };
