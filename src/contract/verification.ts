import type { Check, Facts } from "../search";
import { UserError } from "./errors";
import type { AskModel } from "./messages/model-relay";
import type { Profile } from "./profile";
import type { Probe, TestTally } from "./stored/gates";

export type VerifyVerdict = "improved" | "trade-off" | "no-difference" | "worse" | "failed";

/** `baseline` and `value` are measured medians. `change` and its interval come from the pairs, in the same unit. */
export interface Comparison {
  readonly baseline: number;
  readonly value: number;
  readonly change: number;
  readonly low: number;
  readonly high: number;
}

/** What `verify` says of a candidate besides its objectives. */
export interface CheckResult {
  readonly name: string;
  readonly result: Check["result"];
  readonly detail: string;
}

/** One item of `verify --json`, and what is stored of it. */
export interface Verification {
  readonly commit: string;
  readonly verdict: VerifyVerdict;
  /** Empty when the verdict is "failed". */
  readonly objectives: Readonly<Record<string, Comparison>>;
  /** The cases of `bench_ms`, in milliseconds. Absent from a verdict that an earlier version stored. */
  readonly cases?: Readonly<Record<string, Comparison>> | undefined;
  /** The pairs of root and candidate that were measured. */
  readonly rounds: number;
  /** "exact" when no value varied; null when the verdict is "failed". */
  readonly method: "exact" | "signed-rank" | null;
  /** `evaluator.holdout` was measured in place of `evaluator.command`. */
  readonly holdout: boolean;
  /** Why it failed. */
  readonly detail: string | null;
  /** Absent from a verdict that an earlier version stored. */
  readonly checks?: readonly CheckResult[] | undefined;
}

/** What `doctor`, `verify` and `shrink` take from a front end. */
export interface ProofOptions {
  /** The operation removes its checkouts. `verify` and `shrink` keep what they have found. */
  readonly signal?: AbortSignal | undefined;
  /** `share` is how much of the work is done, from 0 to 1, where that is known. */
  readonly onProgress?: ((message: string, share?: number) => void) | undefined;
  /** The editor's language models, for a challenger of the type "vscode". */
  readonly askModel?: AskModel | undefined;
  /** Laid over this process's environment. */
  readonly env?: Readonly<Record<string, string>> | undefined;
}

/** A proof was stopped. Its words say what was kept, so front ends show them in place of their own. */
export class ProofStopped extends UserError {
  constructor(problem: string, remedy: string) {
    super(problem, remedy, "interrupted");
  }
}

/** The name of the check that `verify` stores. */
export const VERDICT = "verdict";

export interface CheckFact extends Check {
  readonly verification?: Verification;
  /** Of the root's tests. */
  readonly tally?: TestTally | undefined;
  /** The challenger's programs that it ran. */
  readonly probe?: Probe | undefined;
  readonly profile?: Profile | undefined;
}

export type ExperimentFacts = Facts<CheckFact>;

/** Any verdict but a gain refutes its candidate. */
export function toVerdictCheck(verification: Verification, made: Pick<Check, "terms" | "ran" | "timeMs">): CheckFact {
  const { commit, verdict, detail } = verification;
  const result = verdict === "improved" || verdict === "trade-off" ? "passed" : "failed";
  return { commit, name: VERDICT, result, detail, job: null, ...made, verification };
}
