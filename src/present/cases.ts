// The cases of a benchmark, as `verify` compared them.

import type { Comparison, Verification } from "../contract";
import { clip, formatDifference, namePaths } from "./format";

/** With many cases some interval lies just above zero by chance, so a finding takes more than this share. */
const NEGLIGIBLE_SHARE = 0.01;
const MAX_NAME_CHARS = 80;

export interface CaseRow extends Comparison {
  readonly name: string;
  readonly finding: "slower" | "faster" | "no difference";
}

/** The clearly slower ones first, and else from the largest loss to the largest gain. */
export function caseRows(cases: Verification["cases"] = {}): CaseRow[] {
  const rows = Object.entries(cases).map(([name, comparison]): CaseRow => {
    const { baseline, low, high } = comparison;
    const negligible = NEGLIGIBLE_SHARE * baseline;
    const finding = low > negligible ? "slower" : high < -negligible ? "faster" : "no difference";
    return { ...comparison, name, finding };
  });
  const rank = ({ finding }: CaseRow): number => Number(finding === "slower");
  return rows.sort((a, b) => rank(b) - rank(a) || b.change / b.baseline - a.change / a.baseline);
}

/** Such as "1 of 4 cases is clearly slower: parse +210%." Empty when none is, or when the mean is that of one case. */
export function slowerCasesText(cases: Verification["cases"]): string {
  const rows = caseRows(cases);
  const slower = rows.filter(({ finding }) => finding === "slower");
  if (slower.length === 0 || rows.length === 1) return "";
  const names = slower.map(
    ({ name, change, baseline }) => `${clip(name, MAX_NAME_CHARS)} ${formatDifference(change, baseline)}`,
  );
  return `${slower.length} of ${rows.length} cases ${slower.length > 1 ? "are" : "is"} clearly slower: ${namePaths(names)}.`;
}
