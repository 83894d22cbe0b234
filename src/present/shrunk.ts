import type { KeptPart, Shrunk } from "../contract";
import { type Metrics, metricOf } from "../search";
import { countOf, formatChange, formatValue, shortHash } from "./format";

export function shrunkText(shrunk: Shrunk): string {
  const { commit, original, hunksBefore, hunksAfter, evaluations, baseline, objectives, parts } = shrunk;
  const values = Object.entries(objectives).map(([name, value]) => {
    const before = metricOf(baseline, name) ?? value;
    return `  ${name}: ${formatValue(before)} -> ${formatValue(value)}, ${formatChange(value, before)}`;
  });
  return [
    `${shortHash(commit)} is one commit on the root with ${hunksAfter} of the ${countOf(hunksBefore, "hunk")} of ${shortHash(original)} (${countOf(evaluations, "evaluation")}).`,
    ...values,
    "",
    "What each part adds to the others (line numbers are the root's):",
    ...parts.map((part) => `  ${part.path}, ${part.description}: ${contributionText(part, baseline)}`),
    ...(shrunk.isMinimal ? [] : ["", "The budget ran out, so more may be removable. Shrink the new commit to go on."]),
  ].join("\n");
}

function contributionText({ contribution, failureWithout }: KeptPart, baseline: Metrics): string {
  if (failureWithout) return `needed by the rest (${failureWithout} without it)`;
  if (!contribution) return "not measured";
  const changes = Object.entries(contribution).map(([name, change]) => {
    const before = metricOf(baseline, name) ?? 0;
    return `${name} ${formatChange(before + change, before)}`;
  });
  return changes.join(", ");
}
