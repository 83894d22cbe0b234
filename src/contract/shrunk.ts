import type { Metrics } from "../search";
import type { FailureReason } from "./job";
import type { Comparison } from "./verification";
import type { Intervals } from "./views";

/** A hunk, or a bundle of them, which is named by its first. */
export interface KeptPart {
  readonly path: string;
  /** Such as "lines 10-12", "new file" or "level: 3 -> 7". */
  readonly description: string;
  /** For each objective, its value with this part minus its value without. Null when that was not measured. */
  readonly contribution: Metrics | null;
  /** Half the width of each contribution's 95% interval. */
  readonly uncertainty: Metrics | null;
  /** How the other parts fail without this one, if they do. */
  readonly failureWithout: FailureReason | null;
}

/** What `shrink --json` prints. */
export interface Shrunk {
  /** Its only parent is the root. */
  readonly commit: string;
  readonly original: string;
  readonly hunksBefore: number;
  readonly hunksAfter: number;
  readonly evaluations: number;
  /** False when the budget or the user ended it before each kept part was tried. */
  readonly isMinimal: boolean;
  readonly isStopped: boolean;
  /** The objectives of the root and of the new commit, as measured while shrinking. */
  readonly baseline: Metrics;
  readonly objectives: Metrics;
  /** Under noise, the 95% interval of each, with the root held at `baseline`. */
  readonly intervals: Intervals | null;
  /** For each objective, the new commit against the original, with a 95% interval. */
  readonly againstOriginal: Readonly<Record<string, Comparison>>;
  /** The original's edits. One is kept when any of it is left. */
  readonly edits: readonly { readonly job: number; readonly title: string; readonly isKept: boolean }[];
  readonly parts: readonly KeptPart[];
}
