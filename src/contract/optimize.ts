import type { Diagnosis } from "./diagnosis";
import type { Verification, VerifyVerdict } from "./verification";
import type { Experiment } from "./workspace";

/** What the user agrees to before `optimize` calls an agent. */
export interface OptimizePlan {
  readonly experiment: Experiment;
  /** The config is still to be written. */
  readonly isNew: boolean;
  readonly diagnosis: Diagnosis;
}

/** What `optimize --json` and `finish --json` print. */
export interface Optimized {
  /** Without a proven gain, that of the last candidate tried; "no-difference" when none beat the root. */
  readonly verdict: VerifyVerdict;
  /** The branch's last commit. It and `branch` are null without a proven gain. */
  readonly commit: string | null;
  readonly branch: string | null;
  /** The path of a Markdown file. */
  readonly report: string;
  /** The subjects of the branch's commits, oldest first. */
  readonly subjects: readonly string[];
  /** Of the candidate that the verdict is about. */
  readonly verification: Verification | null;
  /** A gain so large that the benchmark may no longer do the real work. Null without one. */
  readonly suspicion: string | null;
}
