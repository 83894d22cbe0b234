// Estimates, edits and refuted candidates, in words.

import type { Effect, Estimate, JobView, PassedOverView, Refutation, ShrunkView, VerifyVerdict } from "../contract";
import { BANNED, type Metrics, metricOf, STRUCK_OUT } from "../search";
import { formatChange, formatDifference, formatMagnitude, formatValue, shortHash } from "./format";
import { VERDICTS, verdictLabel } from "./verdicts";

const MAX_NAMED = 3;

/** Says why "best" is not the candidate that measured best. Empty when it is. */
export function passedOverText(
  passedOver: readonly PassedOverView[],
  nameOf: (candidate: PassedOverView) => string = ({ commit }) => shortHash(commit),
): string {
  if (passedOver.length === 0) return "";
  const named = passedOver
    .slice(0, MAX_NAMED)
    .map((candidate) => `${nameOf(candidate)} (${refutationText(candidate)})`);
  const more = passedOver.length > MAX_NAMED ? ` and ${passedOver.length - MAX_NAMED} more` : "";
  return `Passed over, since ${passedOver.length === 1 ? "it was" : "they were"} ${refutedWord(passedOver)}: ${named.join(", ")}${more}.`;
}

/** What the user has banned or struck out is not proven wrong. */
export function refutedWord(refutations: readonly Refutation[]): string {
  return refutations.some(({ check }) => check === BANNED || check === STRUCK_OUT) ? "ruled out" : "refuted";
}

/** Such as "no difference". */
export function refutationText({ check, verdict }: Refutation): string {
  if (check === BANNED) return "banned";
  if (check === STRUCK_OUT) return "holds a struck-out edit";
  return verdict ? VERDICTS[verdict].label : `failed ${check}`;
}

/** For a user who takes a refuted commit. */
export function refutedText(commit: string, refutation: Refutation): string {
  return `${shortHash(commit)} was ${refutedWord([refutation])} (${refutationText(refutation)}).`;
}

/** A refutation outweighs an earlier verdict of a gain. Null while nothing is known. */
export function shrunkVerdict({
  verdict,
  warnings,
  refutation,
}: ShrunkView): { verdict: VerifyVerdict; label: string } | null {
  if (refutation) return { verdict: refutation.verdict ?? "failed", label: refutationText(refutation) };
  return verdict && { verdict, label: verdictLabel(verdict, warnings) };
}

/** Such as "-4.2% (-6.1% to -2.3%)"; an exact effect has no interval. `root` is the root's value of the objective. */
export function effectText({ change, low, high }: Effect, root: number): string {
  const text = (share: number): string => formatShare(share, root);
  return low === high ? text(change) : `${text(change)} (${text(low)} to ${text(high)})`;
}

/** One number of an `Effect`, which is a plain amount where the root's value is 0. */
export function formatShare(share: number, root: number): string {
  return formatDifference(share, root === 0 ? 0 : 1);
}

/** What is believed of a job's commit: under noise the estimate, and else what the job measured. */
export function estimateOf({ estimate, metrics }: Pick<JobView, "estimate" | "metrics">): Estimate {
  return estimate ?? { objectives: metrics ?? {}, intervals: null };
}

/** Half the width of an objective's interval; 0 when it is exact. */
export function marginOf({ intervals }: Estimate, name: string): number {
  const interval = intervals && Object.hasOwn(intervals, name) ? intervals[name] : undefined;
  return interval ? (interval.high - interval.low) / 2 : 0;
}

/** Such as "+4.2% ± 1.9%", or "+4.2%" when it is exact. */
export function formatGain(value: number, baseline: number, margin: number): string {
  return formatChange(value, baseline) + (margin > 0 ? ` ± ${formatMagnitude(margin, baseline)}` : "");
}

/** An objective's change from the baseline, as `formatGain` words it. Null where either lacks the objective. */
export function gainText(estimate: Estimate, name: string, baseline: Metrics): string | null {
  const [value, before] = [metricOf(estimate.objectives, name), metricOf(baseline, name)];
  return value === undefined || before === undefined ? null : formatGain(value, before, marginOf(estimate, name));
}

/** Such as "130 (+4.2% ± 1.9%)". Empty where the estimate lacks the objective. */
export function estimateText(estimate: Estimate, name: string, baseline: Metrics): string {
  const [value, gain] = [metricOf(estimate.objectives, name), gainText(estimate, name, baseline)];
  return value === undefined ? "" : formatValue(value) + (gain ? ` (${gain})` : "");
}

/** What a job did, in a line. */
export function jobSubject({
  subject,
  measuresAgain,
  operator,
}: Pick<JobView, "subject" | "measuresAgain" | "operator">): string {
  if (measuresAgain === null) return subject ?? "";
  if (operator === "challenge") return `Challenge job ${measuresAgain}`;
  return `Measure ${measuresAgain < 0 ? "the root" : `job ${measuresAgain}`} again`;
}
