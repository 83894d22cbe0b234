import type { Repair } from "../contract";
import { countOf } from "./format";

export function repairText({ keptIn, lostResults, lostOutcomeEntries, mayHoldWrongValue }: Repair): string {
  if (keptIn === null) return "Nothing is damaged.";
  return [
    "Repaired.",
    lostResults > 0 && `The next run repeats ${countOf(lostResults, "job")} whose results came after the damage.`,
    lostOutcomeEntries > 0 && `The journal of posted outcomes lost ${countOf(lostOutcomeEntries, "line")}.`,
    mayHoldWrongValue && "The database had no whole copy, so a stored value may be wrong: verify before you merge.",
    `The damaged files are in ${keptIn}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
