// The metrics that Loreley gives by itself.

/** How long the evaluator's command took. */
export const WALL_MS = "wall_ms";
/** The user and system time of the command and all that it started. */
export const CPU_MS = "cpu_ms";
/** The resident memory of the largest of those processes. */
export const PEAK_RSS_MB = "peak_rss_mb";
export const INSTRUCTIONS = "instructions";
/** The geometric mean of a benchmark tool's cases, each of which is `bench_ms.CASE`. */
export const BENCH_MS = "bench_ms";

/** The CASE of `bench_ms.CASE`; null for any other metric. */
export function caseOf(metric: string): string | null {
  return metric.startsWith(`${BENCH_MS}.`) ? metric.slice(BENCH_MS.length + 1) : null;
}

export function isTime(metric: string): boolean {
  return [WALL_MS, CPU_MS, BENCH_MS].includes(metric) || caseOf(metric) !== null;
}
