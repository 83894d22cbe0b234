import type { Comparison, Verification } from "../contract";
import { caseRows, slowerCasesText } from "./cases";
import { resultText, shownText } from "./checks";
import { countOf, formatDifference, formatValue, namePaths, shortHash } from "./format";
import { VERDICTS } from "./verdicts";

export function verificationsText(verifications: readonly Verification[]): string {
  const blocks = verifications.map((verification) => {
    const { commit, verdict, objectives, detail } = verification;
    const heading = `${shortHash(commit)}  ${VERDICTS[verdict].label}`;
    const checks = (verification.checks ?? []).map(
      (check) => `  ${check.name}: ${resultText(check)}. ${check.detail.replaceAll("\n", "\n    ")}`,
    );
    if (verdict === "failed")
      return [heading, ...(checks.length > 0 ? checks : [(detail ?? "").replace(/^/gm, "  ")])].join("\n");
    const title = [`${heading} (${roundsText(verification)})`, shownText(verification)].filter(Boolean).join("; ");
    const line = (name: string, comparison: Comparison): string => {
      const { baseline, value } = comparison;
      const change = `${formatDifference(comparison.change, baseline)} (${intervalText(comparison, verification.method)})`;
      return `  ${name}: ${formatValue(baseline)} -> ${formatValue(value)}, ${change}`;
    };
    return [
      [title, slowerCasesText(verification.cases)].filter(Boolean).join(". "),
      ...Object.entries(objectives).map(([name, comparison]) => line(name, comparison)),
      ...caseRows(verification.cases).map((row) => line(`  case ${row.name}`, row)),
      ...checks,
    ].join("\n");
  });
  const hasIntervals = verifications.some(({ method }) => method === "signed-rank");
  return [...blocks, ...(hasIntervals ? ["The objectives' intervals hold together with 95% confidence."] : [])].join(
    "\n\n",
  );
}

/** Such as "throughput +4.2% (+3.1% to +5.3%), size -2.0%". */
export function changesText({ objectives }: Pick<Verification, "objectives">): string {
  const changes = Object.entries(objectives).map(([name, comparison]) => {
    const { baseline, change, low, high } = comparison;
    return `${name} ${formatDifference(change, baseline)}${low === high ? "" : ` (${intervalText(comparison)})`}`;
  });
  return changes.join(", ");
}

/** Such as "+3.1% to +6.8%". */
export function intervalText({ baseline, low, high }: Comparison, method?: Verification["method"]): string {
  if (low === high) return method === "exact" ? "exact" : "no spread seen";
  return [low, high].map((change) => formatDifference(change, baseline)).join(" to ");
}

export function roundsText({ rounds, holdout }: Verification): string {
  return `${countOf(rounds, "round")}${holdout ? " on the holdout" : ""}`;
}

/** For changed paths that were not measured, each with a reason such as "is protected". Empty when there are none. */
export function leftOutText(leftOut: ReadonlyMap<string, string>): string {
  if (leftOut.size === 0) return "";
  return `Changes that were left out: ${namePaths([...leftOut].map(([path, why]) => `${path} (${why})`))}.`;
}
