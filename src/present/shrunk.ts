import type { KeptPart, Shrunk } from "../contract";
import { type Metrics, metricOf } from "../search";
import { countOf, formatDifference, formatMagnitude, formatValue, shortHash } from "./format";
import { formatGain, marginOf } from "./standings";
import { changesText, intervalText } from "./verification";

export function shrunkText(shrunk: Shrunk): string {
  const { commit, original, hunksBefore, hunksAfter, evaluations, baseline, objectives, edits, parts } = shrunk;
  const values = Object.entries(objectives).map(([name, value]) => {
    const before = metricOf(baseline, name) ?? value;
    return `  ${name}: ${formatValue(before)} -> ${formatValue(value)}, ${formatGain(value, before, marginOf(shrunk, name))}`;
  });
  const against = Object.entries(shrunk.againstOriginal).map(([name, comparison]) => {
    const { baseline: before, value, change, low, high } = comparison;
    const interval = low === high ? "" : ` (${intervalText(comparison)})`;
    return `  ${name}: ${formatValue(before)} -> ${formatValue(value)}, ${formatDifference(change, before)}${interval}`;
  });
  const dropped = edits.filter(({ isKept }) => !isKept).map(({ job, title }) => `  job ${job}: ${title}`);
  const blocks = [
    [
      `${shortHash(commit)} is one commit on the root with ${hunksAfter} of the ${countOf(hunksBefore, "hunk")} of ${shortHash(original)} (${countOf(evaluations, "evaluation")}).`,
    ],
    ["Against the root:", ...values],
    [`Against ${shortHash(original)}:`, ...against],
    dropped.length > 0 ? [`Left out, ${dropped.length} of ${countOf(edits.length, "edit")}:`, ...dropped] : [],
    [
      "What each part adds to the others (line numbers are the root's):",
      ...parts.map((part) => `  ${part.path}, ${part.description}: ${contributionText(part, baseline)}`),
    ],
    shrunk.isMinimal ? [] : [unfinishedText(shrunk)],
  ];
  return blocks
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

/** Such as "speed -0.3% (-1.2% to +0.6%), size ±0%". */
export function againstOriginalText({ againstOriginal }: Shrunk): string {
  return changesText({ objectives: againstOriginal });
}

export function unfinishedText({ isStopped, original }: Shrunk): string {
  const cause = isStopped ? "It was stopped" : "The evaluations ran out";
  return `${cause}, so more may be removable. Shrink ${shortHash(original)} again to go on from there.`;
}

function contributionText({ contribution, uncertainty, failureWithout }: KeptPart, baseline: Metrics): string {
  if (failureWithout) return `needed by the rest (${failureWithout} without it)`;
  if (!contribution) return "not measured";
  const changes = Object.entries(contribution).map(([name, change]) => {
    const before = metricOf(baseline, name) ?? 0;
    const reach = metricOf(uncertainty ?? {}, name) ?? 0;
    return `${name} ${formatDifference(change, before)}${reach > 0 ? ` ± ${formatMagnitude(reach, before)}` : ""}`;
  });
  return changes.join(", ");
}
