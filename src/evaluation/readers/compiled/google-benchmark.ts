import * as z from "zod";
import { type CaseResult, matching, TIME, type ToolReader, timeOf, toMs } from "../tool";

const ROW = new RegExp(String.raw`^(\S(?:.*?\S)?) +(${TIME}) +${TIME} +\d+(?: |$)`);

const report = z.object({ benchmarks: z.array(z.unknown()) });
const run = z.object({
  name: z.string(),
  real_time: z.number(),
  time_unit: z.string(),
  error_occurred: z.literal(false).optional(),
  skipped: z.literal(false).optional(),
});

export const googleBenchmark: ToolReader = {
  name: "Google Benchmark",
  mark: /^Benchmark +Time +CPU +Iterations|"real_time"/m,
  command: /\s--benchmark_\w+/,
  hasFixedCount: (command) => /--benchmark_min_time=\d+x/.test(command),
  readText: (lines) =>
    withoutAggregates(
      lines.flatMap((line) => {
        const [, name, time] = ROW.exec(line) ?? [];
        return name ? [{ name, ms: timeOf(time) }] : [];
      }),
    ),
  readJson(values) {
    const runs = matching(report, values).flatMap(({ benchmarks }) => matching(run, benchmarks));
    return withoutAggregates(runs.map(({ name, real_time, time_unit }) => ({ name, ms: toMs(real_time, time_unit) })));
  },
};

/** A repeated case is followed by rows such as NAME_mean and NAME_median, and may be printed as those alone. */
function withoutAggregates(rows: readonly CaseResult[]): CaseResult[] {
  const names = new Set(rows.map(({ name }) => name));
  const hasAggregates = (name: string): boolean =>
    ["mean", "median", "stddev"].every((end) => names.has(`${name}_${end}`));
  return rows.flatMap((row) => {
    const [, name, statistic] = /^(.+)_([^_]+)$/.exec(row.name) ?? [];
    if (name === undefined || !hasAggregates(name) || hasAggregates(row.name)) return [row];
    return statistic === "median" && !names.has(name) ? [{ ...row, name }] : [];
  });
}
