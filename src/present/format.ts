// How the command line, the editor and the dashboard print numbers and names.

const MAX_PATHS_NAMED = 10;
const MAX_SUBJECT_CHARS = 72;

export function shortHash(commit: string): string {
  return commit.slice(0, 8);
}

/** Five significant digits, and all of a whole number's. */
export function formatValue(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e12 || (size < 1e-4 && size > 0)) return value.toExponential(3);
  return String(size >= 1e5 ? Math.round(value) : Number(value.toPrecision(5)));
}

/** Like `formatValue`, with the trailing zeros that make the digits of a column line up. */
export function formatPadded(value: number): string {
  const size = Math.abs(value);
  return size >= 1e-4 && size < 99_999.5 ? value.toPrecision(5) : formatValue(value);
}

/** Puts commas between the thousands of a formatted number. Text that may be pasted into a program does without. */
export function withThousands(formatted: string): string {
  return formatted.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** The size of a difference as a share of the baseline, such as "4.2%". From a baseline of 0, the plain amount. */
export function formatMagnitude(difference: number, baseline: number): string {
  if (baseline === 0) return formatValue(Math.abs(difference));
  const percent = Math.abs((100 * difference) / baseline);
  if (percent > 0 && percent < 0.001) return "<0.001%";
  return `${percent >= 100 ? withThousands(formatValue(Math.round(percent))) : percent >= 1 ? percent.toFixed(1) : Number(percent.toPrecision(2))}%`;
}

/** Such as "+4.2%". */
export function formatDifference(difference: number, baseline: number): string {
  return difference === 0 ? "±0%" : (difference > 0 ? "+" : "-") + formatMagnitude(difference, baseline);
}

export function formatChange(value: number, baseline: number): string {
  return formatDifference(value - baseline, baseline);
}

export function formatDuration(durationMs: number): string {
  if (durationMs < 1000) return `${Math.round(durationMs)} ms`;
  const seconds = Math.round(durationMs / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A call of a small model costs a fraction of a cent, which must not look free. */
export function formatUsd(usd: number): string {
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

/** Such as "1 job" and "2 jobs". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function namePaths(paths: readonly string[]): string {
  const more = paths.length - MAX_PATHS_NAMED;
  return paths.slice(0, MAX_PATHS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** At most `maxChars` characters, the last of which then shows the cut. */
export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars
    ? text
    : `${text.slice(0, Math.max(1, maxChars - 1)).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** As `clip`, but keeps the end. */
export function clipStart(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `…${text.slice(-Math.max(1, maxChars - 1)).replace(/^[\uDC00-\uDFFF]/, "")}`;
}

/** One subject for several edits. It names all where they fit, and else the first with the number of the others. */
export function joinTitles(titles: readonly string[]): string {
  const [first = "", ...others] = [...new Set(titles)];
  const all = [first, ...others.map((title) => title.replace(/^[A-Z](?=[a-z]+ )/, (letter) => letter.toLowerCase()))];
  if (others.length === 0 || all.join("; ").length <= MAX_SUBJECT_CHARS) return all.join("; ");
  const more = `, and ${countOf(others.length, "more change")}`;
  return clip(first, MAX_SUBJECT_CHARS - more.length) + more;
}
