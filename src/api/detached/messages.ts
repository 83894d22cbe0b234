// What passes between a detached process and its starter. Keys travel only here: in no file, argument or variable.
import type { ErrorReport, Experiment, Work } from "../../contract";
import type { RunOptions } from "../run";

export interface DetachedTask {
  readonly work: Work;
  /** A run holds the experiment now, and this one begins when that has ended. */
  readonly takesOver: boolean;
  readonly experiment: Experiment;
  readonly options: Omit<RunOptions, "askModel" | "onlyAdditions" | "mends">;
}

export type FromDetached =
  | { readonly type: "ready" }
  | { readonly type: "notice"; readonly kind: "info" | "warning"; readonly message: string }
  | { readonly type: "started" }
  | { readonly type: "failed"; readonly error: ErrorReport };
