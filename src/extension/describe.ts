// The words that the side bar, the status bar and the notifications share.

import { metricOf } from "../api";
import type { Estimate, FrontMember, Status, VerifyVerdict } from "../contract";
import {
  formatDuration,
  formatGain,
  formatUsd,
  formatValue,
  gainText,
  isWarnedGain,
  marginOf,
  passedOverText,
  shortHash,
} from "../present";
import { markdownText } from "./plain-text";

/** A codicon and its theme colour. */
const VERDICT_ICONS: Record<VerifyVerdict, readonly [string, string]> = {
  improved: ["verified-filled", "testing.iconPassed"],
  "trade-off": ["verified", "charts.blue"],
  "no-difference": ["circle-slash", "descriptionForeground"],
  worse: ["arrow-down", "testing.iconFailed"],
  failed: ["error", "testing.iconFailed"],
};

export function verdictIcon(verdict: VerifyVerdict, warnings: readonly string[] = []): readonly [string, string] {
  return isWarnedGain(verdict, warnings) ? ["warning", "list.warningForeground"] : VERDICT_ICONS[verdict];
}

/** A candidate goes by the number of the job that made it. */
export function nameOf({ ordinal, commit }: Pick<FrontMember, "ordinal" | "commit">): string {
  return ordinal === null ? shortHash(commit) : `#${ordinal}`;
}

/** What a change is measured against. */
type Scale = Pick<Status, "objectives" | "baseline" | "units">;

/** Such as "throughput +4.2% ± 1.9% · p99_ms -12%". */
export function describeChanges({ objectives, baseline }: Scale, estimate: Estimate): string {
  return objectives
    .flatMap(({ name }) => {
      const gain = gainText(estimate, name, baseline);
      return gain ? [`${name} ${gain}`] : [];
    })
    .join(" · ");
}

/** Empty unless a refuted candidate measured better than the best. */
export function describePassedOver({ passedOver }: Status): string {
  return passedOverText(passedOver, nameOf);
}

/** What has been used of each limit that is set, such as "12/200 jobs". Agent calls come first: they run out first. */
export function describeProgress({ jobs, budget, spend }: Status): string[] {
  return [
    budget.agentCalls !== null && `${spend.agentCalls}/${budget.agentCalls} agent calls`,
    `${jobs.total - jobs.unfinished}/${budget.jobs} jobs`,
    formatDuration(spend.minutes * 60_000) + (budget.minutes === null ? "" : ` of ${budget.minutes} min`),
    budget.usd === null ? spend.usd > 0 && formatUsd(spend.usd) : `${formatUsd(spend.usd)} of ${formatUsd(budget.usd)}`,
    spend.unpricedCalls > 0 && `${spend.unpricedCalls} calls of unknown cost`,
  ].filter((part) => part !== false);
}

/** A Markdown table of each objective against the baseline. */
export function objectivesTable({ objectives, baseline, units }: Scale, estimate: Estimate): string {
  const rows = objectives.flatMap(({ name, direction }) => {
    const [value, before] = [metricOf(estimate.objectives, name), metricOf(baseline, name)];
    if (value === undefined || before === undefined) return [];
    const margin = marginOf(estimate, name);
    const side = value > before === (direction === "max") ? "better" : "worse";
    const judgement = value === before ? "" : Math.abs(value - before) <= margin ? "within noise" : side;
    const label = Object.hasOwn(units, name) ? `${name} (${units[name]})` : name;
    return [[label, formatValue(before), formatValue(value), formatGain(value, before, margin), judgement]];
  });
  return markdownTable(["", "Baseline", "Value", "Change", ""], rows);
}

/** The first column is aligned left and the others right. */
export function markdownTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `|${cells.map((cell) => `${markdownText(cell)}&nbsp;`).join("|")}|`;
  return [line(head), `|:-|${"-:|".repeat(head.length - 1)}`, ...rows.map(line)].join("\n");
}

export function paragraphs(...parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
