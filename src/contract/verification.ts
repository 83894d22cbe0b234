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
  readonly objectives: Readonly<Record<string, Comparison>>;
}
