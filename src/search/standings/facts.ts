// What is known of an experiment's commits. Facts are only appended; every judgement is derived from them.

import type { Genome } from "../genes/types";
import type { Metrics } from "../objectives";
import type { Measurement } from "./judge";

export interface CandidateFact {
  readonly commit: string;
  readonly tree: string;
  readonly origin: "root" | "job" | "add" | "shrink";
  /** Null for the root and for a shrunk commit. */
  readonly job: number | null;
  /** The commit that it was made from; for a shrunk commit, the one that was shrunk. */
  readonly parent: string | null;
  readonly subject: string;
  /** The paths that differ from the root, from the repository's top; at most 100. */
  readonly files: readonly string[];
  readonly genome: Genome;
  /** See `Candidate.change`. */
  readonly change: readonly number[] | null;
  /** The edits that it holds, by their jobs, lowest first. */
  readonly edits: readonly number[];
  /** The job that chose its gene values; null while they are the root's. */
  readonly tuning: number | null;
  /** The seeds of the refuting probes that it had to pass. An edit's ban by one of these does not reach it. */
  readonly probes?: readonly number[] | undefined;
}

/** One agent's change to its base, or the user's to the root. Its diff is that from `base` to `commit`. */
export interface EditFact {
  readonly job: number;
  readonly base: string;
  readonly commit: string;
  readonly title: string;
  readonly reasons: string | null;
  /** The first changed line of each of its first files, such as "src/parse.js:42". */
  readonly places?: readonly string[] | undefined;
}

export interface MeasurementFact extends Measurement {
  readonly commit: string;
  /** Only the search's own count towards standings, so that a proof stays independent of what it proves. */
  readonly purpose: "search" | "verify" | "shrink" | "screen" | "discarded";
  /** How long the slowest of its repeats took. */
  readonly longestRunMs?: number | undefined;
  readonly job: number | null;
  /** Milliseconds since 1970. Null where an earlier format did not store it. */
  readonly timeMs: number | null;
  readonly host: string;
  /** LORELEY_INPUT_SEED, if the command was given one. */
  readonly inputSeed: number | null;
  /** A hash of the commands that measured it. */
  readonly commands: string;
  /** Only for the values that `shrink` infers for its result under noise: the 95% interval of each objective. */
  readonly intervals?: Readonly<Record<string, { readonly low: number; readonly high: number }>>;
  /** What was measured right beside it, on the same host. */
  readonly reference: { readonly commit: string; readonly metrics: Metrics } | null;
}

/** The parts of the config that a check depends on, each as JSON by its key. */
export type Terms = Readonly<Record<string, string>>;

/** Why an edit did not apply to a combination. */
export interface Clash {
  readonly edit: number;
  /** Edits of its base that the combination lacked. */
  readonly needs: readonly number[];
  /** Edits of the combination that change the same lines. */
  readonly excludes: readonly number[];
}

/** The edit `by` takes a change of behaviour out of `edit`. */
export interface Mend {
  readonly edit: number;
  readonly by: number;
}

export interface Check {
  readonly commit: string;
  /** Such as "tests", "applies" or "verdict". */
  readonly name: string;
  readonly result: "passed" | "warning" | "failed" | "not-run";
  readonly detail: string | null;
  /** The command that it ran. */
  readonly ran: string | null;
  readonly job: number | null;
  readonly timeMs: number | null;
  /**
   * Only a check with terms can refute a candidate. It counts while they hold, and until a later check of the same
   * name and commit takes its place.
   */
  readonly terms?: Terms;
  /** The edit at fault. Its failure then refutes every candidate that holds the edit. */
  readonly edit?: number;
  readonly clash?: Clash;
  /** For a challenger's refutation. */
  readonly probe?: { readonly seed: number } | undefined;
}

export interface Facts<CheckFact extends Check = Check> {
  readonly candidates: readonly CandidateFact[];
  readonly edits: readonly EditFact[];
  readonly measurements: readonly MeasurementFact[];
  readonly checks: readonly CheckFact[];
}

export const NO_FACTS: Facts<never> = { candidates: [], edits: [], measurements: [], checks: [] };

/** Whether a check was made under the present terms. A key that it does not name cannot contradict them. */
export function termsHold({ terms }: Check, present: Terms): boolean {
  return terms !== undefined && Object.entries(terms).every(([key, value]) => (present[key] ?? "null") === value);
}

/** The checks by which the user rules out an edit, and one candidate. */
export const STRUCK_OUT = "struck-out";
export const BANNED = "banned";
/** The check by which a challenger refutes. */
export const PROBE = "probe";
