import type { Metrics } from "../search";
import type { FailureReason } from "./job";

export interface KeptPart {
  readonly path: string;
  /** Such as "lines 10-12", "new file" or "level: 3 -> 7". */
  readonly description: string;
  /** For each objective, its value with this part minus its value without. Null when that was not measured. */
  readonly contribution: Metrics | null;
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
  /** False when the budget ended before each kept part was shown to be needed. */
  readonly isMinimal: boolean;
  /** The objectives of the root and of the new commit, as measured while shrinking. */
  readonly baseline: Metrics;
  readonly objectives: Metrics;
  readonly parts: readonly KeptPart[];
}
