// The benchmark tools whose output is read with no configuration, and the metrics that their results become.

import { BENCH_MS } from "../../contract";
import { clip } from "../../present";
import { type Direction, hashText, median, sum } from "../../search";
import { benchmarkDotNet } from "./compiled/benchmark-dotnet";
import { catch2 } from "./compiled/catch2";
import { criterion } from "./compiled/criterion";
import { divan } from "./compiled/divan";
import { go } from "./compiled/go";
import { googleBenchmark } from "./compiled/google-benchmark";
import { jmh } from "./compiled/jmh";
import { libtest } from "./compiled/libtest";
import { benchmarkJs } from "./javascript/benchmark-js";
import { mitata } from "./javascript/mitata";
import { tinybench } from "./javascript/tinybench";
import { vitest } from "./javascript/vitest";
import type { Output, Reported } from "./output";
import { type Printed, toPlain } from "./printed-json";
import { ab } from "./programs/ab";
import { hyperfine } from "./programs/hyperfine";
import { pgbench } from "./programs/pgbench";
import { wrk } from "./programs/wrk";
import { pyperf } from "./python/pyperf";
import { pytestBenchmark } from "./python/pytest-benchmark";
import { timeit } from "./python/timeit";
import { geometricMean, tidy } from "./quantities";
import type { CaseResult, Extra, ToolReader } from "./tool";

const TOOLS: readonly ToolReader[] = [
  hyperfine,
  pytestBenchmark,
  pyperf,
  timeit,
  go,
  googleBenchmark,
  catch2,
  criterion,
  libtest,
  divan,
  jmh,
  benchmarkDotNet,
  vitest,
  tinybench,
  mitata,
  benchmarkJs,
  wrk,
  ab,
  pgbench,
];

/** No tool prints a longer row, and patterns take too long on a line without end. */
const MAX_LINE_CHARS = 1000;
const MAX_CASE_CHARS = 150;
/** Takes the place of a time of zero, which has no logarithm. */
const SHORTEST_MS = 1e-7;

export interface ToolResults {
  readonly tool: ToolReader;
  readonly results: readonly CaseResult[];
}

/** Whether a command plainly starts one of the tools. Only running it can tell for sure. */
export function startsBenchmarkTool(command: string): boolean {
  return TOOLS.some((tool) => tool.command?.test(command));
}

export function readTools(sources: readonly Output[]): ToolResults[] {
  return TOOLS.flatMap((tool) => {
    const marked = sources.filter(({ text }) => tool.mark.test(text));
    if (marked.length === 0) return [];
    const fromJson = tool.readJson?.(marked.flatMap(({ json }) => json.values.map(toPlain))) ?? [];
    const results = fromJson.length > 0 ? fromJson : marked.flatMap(({ text }) => tool.readText(linesOf(text)));
    return results.length > 0 ? [{ tool, results }] : [];
  });
}

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.slice(0, MAX_LINE_CHARS).trimEnd());
}

/** `bench_ms.CASE` for each case, and the tools' other figures. `rename` takes out of a name what is not the case's own. */
export function metricsOfTools(found: readonly ToolResults[], rename: (name: string) => string): Map<string, Reported> {
  const cases = [...groupByName(found, rename)];
  const metrics = new Map<string, Reported>();
  for (const [name, results] of cases) {
    const ms = results.map(({ ms }) => ms || ms + SHORTEST_MS);
    metrics.set(`${BENCH_MS}.${name}`, { value: ms.some(Number.isNaN) ? Number.NaN : tidy(median(ms)), unit: "ms" });
  }
  for (const [extra, { unit, direction, total }] of Object.entries(EXTRAS)) {
    const values = cases.flatMap(([name, results]) => {
      const given = results.flatMap(({ extras }) => extras?.[extra as Extra] ?? []).filter(Number.isFinite);
      return given.length > 0 ? [[name, tidy(median(given))] as const] : [];
    });
    if (values.length === 0) continue;
    metrics.set(extra, { value: tidy(total(values.map(([, value]) => value))), unit, direction });
    if (cases.length > 1 || extra.startsWith("bench_"))
      for (const [name, value] of values) metrics.set(`${extra}.${name}`, { value, unit, direction });
  }
  return metrics;
}

const worst = (values: readonly number[]): number => Math.max(...values);

/** `total` makes one figure of all the cases'. */
const EXTRAS: Record<Extra, { unit: string; direction: Direction; total(values: readonly number[]): number }> = {
  bench_bytes: { unit: "B", direction: "min", total: sum },
  bench_allocs: { unit: "", direction: "min", total: sum },
  requests_per_s: { unit: "", direction: "max", total: geometricMean },
  failed_requests: { unit: "", direction: "min", total: sum },
  latency_ms: { unit: "ms", direction: "min", total: worst },
  latency_p50_ms: { unit: "ms", direction: "min", total: worst },
  latency_p99_ms: { unit: "ms", direction: "min", total: worst },
};

function groupByName(found: readonly ToolResults[], rename: (name: string) => string): Map<string, CaseResult[]> {
  const all = found.flatMap(({ tool, results }) =>
    // Results without a name may be of different things, so each is a case.
    results.map((result, index) => ({
      ...result,
      name: result.name || `${tool.name}${index > 0 ? ` ${index + 1}` : ""}`,
    })),
  );
  const scopes = new Map<string, Set<string>>();
  for (const { name, scope = "" } of all) scopes.set(name, (scopes.get(name) ?? new Set<string>()).add(scope));
  const groups = new Map<string, CaseResult[]>();
  for (const result of all) {
    const isShared = (scopes.get(result.name)?.size ?? 0) > 1;
    const name = shortened(rename(isShared && result.scope ? `${result.scope.trim()}/${result.name}` : result.name));
    const group = groups.get(name) ?? [];
    groups.set(name, group);
    group.push(result);
  }
  return groups;
}

/** Whether a JSON value is a tool's report, whose other numbers are not the user's metrics. */
export function isReportOf(found: readonly ToolResults[], value: Printed): boolean {
  const readers = found.flatMap(({ tool }) => tool.readJson ?? []);
  return readers.some((read) => read([toPlain(value)]).length > 0);
}

/** Long names that differ only at their ends stay different. */
function shortened(name: string): string {
  return name.length <= MAX_CASE_CHARS ? name : `${clip(name, MAX_CASE_CHARS - 8)}${hashText(name, 0).toString(16)}`;
}
