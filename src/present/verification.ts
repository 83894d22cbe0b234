import type { Comparison, Verification, VerifyVerdict } from "../contract";
import { countOf, formatChange, formatValue, shortHash } from "./format";

const MEANINGS: Record<VerifyVerdict, string> = {
  improved: "improved",
  "trade-off": "a trade-off, better in one objective and worse in another",
  "no-difference": "no difference from the root",
  worse: "worse than the root",
  failed: "failed",
};

export function verificationsText(verifications: readonly Verification[]): string {
  const blocks = verifications.map((verification) => {
    const { commit, verdict, objectives, detail } = verification;
    const heading = `${shortHash(commit)}  ${MEANINGS[verdict]}`;
    if (verdict === "failed") return `${heading}\n${(detail ?? "").replace(/^/gm, "  ")}`;
    const lines = Object.entries(objectives).map(([name, comparison]) => {
      const { baseline, value } = comparison;
      const change = `${formatChange(value, baseline)} (${intervalText(comparison)})`;
      return `  ${name}: ${formatValue(baseline)} -> ${formatValue(value)}, ${change}`;
    });
    return [`${heading} (${roundsText(verification)})`, ...lines].join("\n");
  });
  const hasIntervals = verifications.some(({ method }) => method === "signed-rank");
  return [...blocks, ...(hasIntervals ? ["All intervals hold together with 95% confidence."] : [])].join("\n\n");
}

/** Such as "+3.1% to +6.8%". */
export function intervalText({ baseline, low, high }: Comparison): string {
  return low === high ? "exact" : [low, high].map((change) => formatChange(baseline + change, baseline)).join(" to ");
}

export function roundsText({ rounds, holdout }: Verification): string {
  return `${countOf(rounds, "round")}${holdout ? " on the holdout" : ""}`;
}
