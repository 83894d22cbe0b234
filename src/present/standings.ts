// Estimates, edits and refuted candidates, in words.

import type { EditView, Intervals, PassedOverView } from "../contract";
import { type Metrics, metricOf } from "../search";
import { formatChange, shortHash } from "./format";

const MAX_NAMED = 3;

/** Says why "best" is not the candidate that measured best. Empty when it is. */
export function passedOverText(passedOver: readonly PassedOverView[]): string {
  if (passedOver.length === 0) return "";
  const named = passedOver
    .slice(0, MAX_NAMED)
    .map(({ commit, check, verdict }) => `${shortHash(commit)} (${verdict ?? check})`);
  const more = passedOver.length > MAX_NAMED ? ` and ${passedOver.length - MAX_NAMED} more` : "";
  return `Passed over, since ${passedOver.length === 1 ? "it was" : "they were"} refuted: ${named.join(", ")}${more}.`;
}

/** Such as "-4.2% (-6.1% to -2.3%)"; an exact effect has no interval. */
export function effectText({ change, low, high }: EditView["effects"][string]): string {
  const percent = (share: number): string => formatChange(1 + share, 1);
  return low === high ? percent(change) : `${percent(change)} (${percent(low)} to ${percent(high)})`;
}

/** Half the width of an estimate's interval as a share of the baseline, such as " ± 1.9%". Empty when it is exact. */
export function marginText(intervals: Intervals | null | undefined, name: string, baseline: Metrics): string {
  const interval = intervals && Object.hasOwn(intervals, name) ? intervals[name] : undefined;
  if (!interval || interval.low === interval.high) return "";
  const root = metricOf(baseline, name) ?? 0;
  return ` ± ${formatChange(root + (interval.high - interval.low) / 2, root).slice(1)}`;
}
