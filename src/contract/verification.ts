import type { Check, Facts } from "../search";

export type VerifyVerdict = "improved" | "trade-off" | "no-difference" | "worse" | "failed";

/** `change`, `low` and `high` are value minus baseline. */
export interface Comparison {
  readonly baseline: number;
  readonly value: number;
  readonly change: number;
  readonly low: number;
  readonly high: number;
}

/** One item of `verify --json`, and what is stored of it. */
export interface Verification {
  readonly commit: string;
  readonly verdict: VerifyVerdict;
  /** Empty when the verdict is "failed". */
  readonly objectives: Readonly<Record<string, Comparison>>;
  /** The pairs of root and candidate that were measured. */
  readonly rounds: number;
  /** "exact" when no value varied; null when the verdict is "failed". */
  readonly method: "exact" | "signed-rank" | null;
  /** `evaluator.holdout` was measured in place of `evaluator.command`. */
  readonly holdout: boolean;
  /** Why it failed. */
  readonly detail: string | null;
}

/** What `doctor`, `verify` and `shrink` take from a front end. */
export interface ProofOptions {
  /** The operation removes its checkouts, then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((message: string) => void) | undefined;
  /** Laid over this process's environment. */
  readonly env?: Readonly<Record<string, string>> | undefined;
}

/** The name of the check that `verify` stores. */
export const VERDICT = "verdict";

export interface CheckFact extends Check {
  readonly verification?: Verification;
}

export type ExperimentFacts = Facts<CheckFact>;

/** Any verdict but a gain refutes its candidate. */
export function toVerdictCheck(verification: Verification, made: Pick<Check, "terms" | "ran" | "timeMs">): CheckFact {
  const { commit, verdict, detail } = verification;
  const result = verdict === "improved" || verdict === "trade-off" ? "passed" : "failed";
  return { commit, name: VERDICT, result, detail, job: null, ...made, verification };
}
