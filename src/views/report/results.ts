// The report's section on what was measured.

import type { Estimate, Verification } from "../../contract";
import {
  caseRows,
  formatDifference,
  formatGain,
  formatValue,
  intervalText,
  marginOf,
  resultText,
  roundsText,
  shownText,
  slowerCasesText,
  VERDICTS,
  verdictTitle,
} from "../../present";
import { effectOf, type Metrics, metricOf, type Objective } from "../../search";
import { codeBlock, table, text } from "./markdown";

/** GitHub takes 65,536 characters for a pull request's description. */
const MAX_CASES_LISTED = 100;

export function verifiedResults(
  objectives: readonly Objective[],
  epsilon: number,
  verification: Verification,
): string[] {
  const { verdict, method, detail } = verification;
  const { finding, isGain } = VERDICTS[verdict];
  const headline = `**${verdictTitle(verification)}.** This change ${finding}.${isGain ? "" : " No gain was confirmed."}`;
  if (verdict === "failed") {
    return [headline, ...(verification.checks ? checksSection(verification) : [codeBlock("text", detail ?? "")])];
  }
  const shown = shownText(verification).replace(/^.+/, (all) => ` ${all.charAt(0).toUpperCase()}${all.slice(1)}.`);
  const results = objectives.flatMap((objective) => {
    const comparison = verification.objectives[objective.name];
    return comparison ? [{ objective, comparison, effect: effectOf(objective, comparison, epsilon) }] : [];
  });
  const rows = results.map(({ objective, comparison, effect }) => [
    ...valueCells(objective, comparison.baseline, comparison.value),
    formatDifference(comparison.change, comparison.baseline),
    intervalText(comparison, method),
    effect === 0 ? "no difference" : effect > 0 ? "better" : "worse",
  ]);
  const how =
    method === "exact"
      ? "No value varied, so the changes are exact."
      : "The intervals are Hodges-Lehmann intervals from Wilcoxon's signed-rank test, with Bonferroni's correction: " +
        "they hold together with 95% confidence.";
  const losses = results
    .filter(({ effect }) => effect < 0)
    .map(({ objective, comparison }) => lossText(objective, comparison.baseline, comparison.value, comparison.change));
  const slower = slowerCasesText(verification.cases);
  if (slower) losses.push(`- ${text(slower)}`);
  return [
    [headline + shown, slower && `**${text(slower)}**`].filter(Boolean).join(" "),
    table(["Objective", "Root", "This change", "Change", "95% interval", "Finding"], rows),
    `Root and change were measured in fresh checkouts, in ${roundsText(verification)}, each a pair in random order. ${how}`,
    ...caseResults(verification),
    ...checksSection(verification),
    ...tradeOffs(losses, "This change is worse than the root in no objective."),
  ];
}

function caseResults({ cases, method }: Verification): string[] {
  const all = caseRows(cases);
  const rows = all.slice(0, MAX_CASES_LISTED).map((row) => {
    const { name, baseline, value, change, finding } = row;
    const values = [formatValue(baseline), formatValue(value), formatDifference(change, baseline)];
    return [text(name), ...values, intervalText(row, method), finding];
  });
  if (rows.length === 0) return [];
  const more = all.length - rows.length;
  return [
    table(["Case", "Root, ms", "This change, ms", "Change", "95% interval", "Finding"], rows),
    more > 0 ? `The other ${more} did better than these. \`loreley verify\` lists all.` : "",
  ];
}

/** `estimate` is that of the search, if it measured the commit or the one that it was shrunk from. */
export function unverifiedResults(
  objectives: readonly Objective[],
  { baseline, estimate, isShrunk }: { baseline: Metrics; estimate: Estimate; isShrunk: boolean },
): string[] {
  const headline = "**Unverified.** This commit has not been through `loreley verify`, so no gain is confirmed.";
  const results = objectives.flatMap((objective) => {
    const [before, value] = [baseline, estimate.objectives].map((side) => metricOf(side, objective.name));
    return before === undefined || value === undefined ? [] : [{ objective, before, value }];
  });
  if (results.length === 0) return [headline];
  const losses = results
    .filter(({ objective, before, value }) => (objective.direction === "max" ? value < before : value > before))
    .map(({ objective, before, value }) => lossText(objective, before, value));
  const subject = isShrunk ? "the change before it was shrunk" : "it";
  const margins = estimate.intervals ? " The benchmark is noisy, and ± gives each estimate's 95% interval." : "";
  return [
    `${headline} These are the values that the search saw for ${subject}, and a search favours lucky measurements.${margins}`,
    table(
      ["Objective", "Root", "In the search", "Change"],
      results.map(({ objective, before, value }) => [
        ...valueCells(objective, before, value),
        formatGain(value, before, marginOf(estimate, objective.name)),
      ]),
    ),
    ...tradeOffs(losses, "The search saw none among the objectives."),
  ];
}

function valueCells({ name, direction }: Objective, before: number, value: number): string[] {
  const title = `${text(name)} (${direction === "max" ? "higher" : "lower"} is better)`;
  return [title, formatValue(before), formatValue(value)];
}

function lossText({ name }: Objective, before: number, value: number, change = value - before): string {
  return `- ${text(name)} is worse: ${formatValue(before)} becomes ${formatValue(value)} (${formatDifference(change, before)}).`;
}

function tradeOffs(losses: readonly string[], otherwise: string): string[] {
  return ["## Trade-offs", losses.length > 0 ? losses.join("\n") : otherwise];
}

/** The lines that a check quotes follow the table. */
function checksSection({ checks = [] }: Verification): string[] {
  if (checks.length === 0) return [];
  const rows = checks.map((check) => {
    const result = ["warning", "failed"].includes(check.result) ? `**${check.result}**` : resultText(check);
    return [text(check.name), result, text(check.detail.split("\n", 1).join())];
  });
  const quotes = checks.flatMap(({ name, detail }) =>
    detail.includes("\n") ? [`${text(name)}:`, codeBlock("text", detail.slice(detail.indexOf("\n") + 1))] : [],
  );
  return ["## Checks", table(["Check", "Result", "Detail"], rows), ...quotes];
}
