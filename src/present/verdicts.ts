// The one wording of what `verify` has found, for the command line, the report, the editor and the dashboard.
import type { Verification, VerifyVerdict } from "../contract";
import { warningsOf } from "./checks";

export interface VerdictWording {
  /** Stands alone, as in a table. */
  readonly label: string;
  /** Follows the candidate's name in a sentence. */
  readonly finding: string;
  readonly isGain: boolean;
}

export const VERDICTS: Readonly<Record<VerifyVerdict, VerdictWording>> = {
  improved: {
    label: "verified gain",
    finding: "is better than the baseline, and no objective was found to be worse",
    isGain: true,
  },
  "trade-off": {
    label: "verified trade-off",
    finding: "is better than the baseline in one objective and worse in another",
    isGain: true,
  },
  "no-difference": { label: "no difference", finding: "does not differ from the baseline beyond noise", isGain: false },
  worse: { label: "verified worse", finding: "is worse than the baseline", isGain: false },
  failed: {
    label: "failed verification",
    finding: "did not pass when it was checked and measured again",
    isGain: false,
  },
};

/** A gain whose checks have warned must never read as a plain one. */
export function verdictLabel(verdict: VerifyVerdict, warnings: readonly unknown[] = []): string {
  return `${VERDICTS[verdict].label}${isWarnedGain(verdict, warnings) ? ", with warnings" : ""}`;
}

export function isWarnedGain(verdict: VerifyVerdict, warnings: readonly unknown[]): boolean {
  return VERDICTS[verdict].isGain && warnings.length > 0;
}

/** The label at the start of a heading or a sentence. */
export function verdictTitle(verification: Pick<Verification, "verdict" | "checks">): string {
  return verdictLabel(verification.verdict, warningsOf(verification)).replace(/^./, (letter) => letter.toUpperCase());
}

/** What became of a change that was handed over on a HEAD that is not the root. */
export function replayedText(wasChecked: boolean): string {
  return `HEAD is not the root, so the change was put on top of it, ${wasChecked ? "where it passes the evaluator" : "unchecked"}.`;
}
