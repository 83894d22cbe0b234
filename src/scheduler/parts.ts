import type { Config } from "../contract";
import type { Fleet, RemoteListener } from "../fleet";
import type { Inbox, JobTexts, Store } from "../store";

export interface Clock {
  /** Milliseconds since 1970. It may jump either way. */
  now(): number;
  /** Calls back at this interval until the returned function is called. */
  every(intervalMs: number, callback: () => void): () => void;
  /** Yields to the event loop. */
  yieldToEvents(): Promise<void>;
}

export type Notice =
  | { readonly kind: "info" | "warning"; readonly message: string }
  | { readonly kind: "ingested"; readonly ordinal: number };

/** All that the scheduler is handed, so that tests can run it against a simulated world. */
export interface SchedulerParts {
  readonly config: Config;
  /** The pinned root, or the commit that will be pinned once it has been measured. */
  readonly root: string;
  /** The evaluator's programs that the user has not committed, which may be why the root cannot be measured. */
  readonly uncommitted?: readonly string[];
  readonly store: Store;
  readonly fleet: Fleet<RemoteListener>;
  readonly clock: Clock;
  readonly inbox: Inbox;
  /** The id under which this run holds the lock. */
  readonly runId: string;
  /** Protects a commit from git's garbage collection. */
  keep(commit: string): Promise<void>;
  saveTexts(ordinal: number, texts: JobTexts): void;
  notify(notice: Notice): void;
  /** Evaluate the user's own commits and plan nothing else. */
  readonly onlyAdditions?: boolean;
  /** With `onlyAdditions`: one mend runs too. */
  readonly mends?: boolean;
}
