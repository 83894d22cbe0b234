// Makes one measurement of all that a command has reported.

import { BENCH_MS, caseOf, type Failure, type MetricRule } from "../../contract";
import { type Measurement, metricOf } from "../../search";
import { casesOf, findLostCases, inUnitsOf, meanOfCases, type Yardstick } from "./conform";
import { type Output, outputOf, quote, type Reported } from "./output";
import { MAX_NAME_LENGTH, metricLines, readReport } from "./own-reports";
import { convert } from "./quantities";
import { applyRule } from "./rules";
import type { ToolReader } from "./tool";
import { isReportOf, metricsOfTools, readTools, type ToolResults } from "./tools";

const MAX_METRICS = 1000;
const MAX_CASES = 2000;
const MAX_SUMMARY_LENGTH = 4000;

export interface EvaluatorOutput {
  /** What the command left in `$LORELEY_RESULT`. A blank file counts as none. */
  readonly resultFile: Uint8Array | null;
  /** The ends of the two streams, which may begin within a line. */
  readonly stdout: Uint8Array;
  readonly stderr: Uint8Array;
  /** What Loreley measured itself, such as `wall_ms`. The command's own metric of the same name wins. */
  readonly builtIn: ReadonlyMap<string, Reported>;
}

export interface ReadOptions {
  /** The metrics that the config names. What cannot be read is a failure only where it touches one of them. */
  readonly wanted: readonly string[];
  readonly rules: Readonly<Record<string, MetricRule>>;
  /** Where the command ran. */
  readonly dir: string;
  readonly yardstick: Yardstick | null;
  /** Takes secrets, and what differs between checkouts, out of a case's name. */
  readonly rename: (name: string) => string;
}

export interface Reading {
  readonly measurement: Measurement;
  readonly tools: readonly ToolReader[];
  /** Standard output and standard error. */
  readonly streams: readonly Output[];
  /** The built-in metrics that the command did not report itself. */
  readonly builtIn: readonly string[];
  /** Why a rule of `evaluator.metrics` found nothing, by its metric. */
  readonly misses: ReadonlyMap<string, string>;
}

export function readMetrics(output: EvaluatorOutput, options: ReadOptions): Reading | Failure {
  const { wanted, yardstick } = options;
  const [stdout, stderr] = [outputOf("standard output", output.stdout), outputOf("standard error", output.stderr)];
  const files = [outputOf("$LORELEY_RESULT", output.resultFile ?? Buffer.alloc(0))].filter(({ text }) => text.trim());
  const found = readTools([...files, stdout, stderr]);
  const reports = [stdout, ...files].map((source) => readReport(source, (value) => isReportOf(found, value)));
  const own = new Map([...metricLines(stderr.text), ...reports.flatMap(({ metrics }) => [...metrics])]);
  for (const [name, { isIncidental }] of own) if (isIncidental && !wanted.includes(name)) own.delete(name);
  const ofTools = metricsOfTools(inRootOrder(found, options), options.rename);
  const all = new Map([...ofTools, ...own]);

  const misses = new Map<string, string>();
  for (const [name, rule] of Object.entries(options.rules)) {
    const reported = applyRule(rule, [stdout, stderr], options.dir);
    if (typeof reported === "string") misses.set(name, reported);
    else all.set(name, reported);
  }
  const problems = [
    ...reports.flatMap(({ problem }) => problem ?? []),
    ...files.flatMap(({ text }) =>
      reports[1]?.metrics.size === 0
        ? `$LORELEY_RESULT holds ${quote(text.trim())}. Write a JSON object such as {"score": 1.5} to it.`
        : [],
    ),
  ];
  const isEmpty = [...all.values()].every(({ value }) => !Number.isFinite(value));
  const builtIn = [...output.builtIn].filter(([name]) => !all.has(name));
  for (const [name, reported] of builtIn) all.set(name, reported);
  for (const name of misses.keys()) all.delete(name);

  const summary = reports
    .findLast((report) => report.summary !== null)
    ?.summary?.trim()
    .slice(0, MAX_SUMMARY_LENGTH);
  const read = toMeasurement(all, summary || null);
  const converted = yardstick ? inUnitsOf(yardstick, read, wanted) : read;
  if ("reason" in converted) return converted;
  const measurement = all.has(BENCH_MS) || misses.has(BENCH_MS) ? converted : withMeanOfCases(converted, yardstick);

  // Before there is a config, whatever stands in the way of the first metric is worth saying.
  const lacking =
    wanted.length > 0
      ? wanted.filter((name) => metricOf(measurement.metrics, name) === undefined)
      : isEmpty
        ? [...all.keys()]
        : [];
  const problem = findExcess(own, all) ?? findProblem(all, lacking, problems);
  if (problem) return { reason: "evaluator-failed", detail: problem };
  const isOverAllCases = (name: string): boolean =>
    (name === BENCH_MS || (ofTools.has(name) && !name.includes("."))) && !own.has(name);
  const lost = yardstick && wanted.some(isOverAllCases) && findLostCases(yardstick, measurement.metrics);
  if (lost) return lost;
  const tools = found.map(({ tool }) => tool);
  return { measurement, tools, streams: [stdout, stderr], builtIn: builtIn.map(([name]) => name), misses };
}

/** hyperfine names a case by its command, which may hold a gene's value. Its cases then take the root's names. */
function inRootOrder(found: readonly ToolResults[], { yardstick, rename }: ReadOptions): readonly ToolResults[] {
  const [only, ...others] = found;
  const names = casesOf(yardstick?.metrics ?? {}).map((metric) => caseOf(metric) ?? "");
  if (!only?.tool.matchesByOrder || others.length > 0 || only.results.length !== names.length) return found;
  const given = only.results.map(({ name }) => rename(name));
  if (names.every((name) => given.includes(name))) return found;
  return [{ ...only, results: only.results.map((result, index) => ({ ...result, name: names[index] ?? "" })) }];
}

function findExcess(own: ReadonlyMap<string, Reported>, all: ReadonlyMap<string, Reported>): string | null {
  if (own.size > MAX_METRICS) return `The evaluator reported ${own.size} metrics. Report at most ${MAX_METRICS}.`;
  const cases = [...all.keys()].filter((name) => caseOf(name) !== null).length;
  if (cases > MAX_CASES) return `The benchmark has ${cases} cases. Select at most ${MAX_CASES} with the tool's filter.`;
  const long = [...own.keys()].find((name) => name.length > MAX_NAME_LENGTH);
  return long ? `The metric ${quote(long)} has a name of more than ${MAX_NAME_LENGTH} characters. Shorten it.` : null;
}

function findProblem(
  all: ReadonlyMap<string, Reported>,
  lacking: readonly string[],
  ofSources: readonly string[],
): string | null {
  const name = lacking.find((one) => all.get(one)?.problem);
  if (name !== undefined) return `The metric ${quote(name)} ${all.get(name)?.problem}`;
  return lacking.length > 0 ? (ofSources[0] ?? null) : null;
}

function toMeasurement(all: ReadonlyMap<string, Reported>, summary: string | null): Measurement {
  const entries = [...all].map(([name, reported]) => {
    // The user's own case, given as "1.2 s", is a number of milliseconds like the others.
    const ms = caseOf(name) === null ? undefined : convert({ value: reported.value, unit: reported.unit ?? "" }, "ms");
    return { name, ...reported, ...(ms !== undefined && { value: ms, unit: "ms" }) };
  });
  const finite = entries.filter(({ value }) => Number.isFinite(value));
  return {
    metrics: Object.fromEntries(finite.map(({ name, value }) => [name, value])),
    nonFinite: entries.filter(({ value }) => !Number.isFinite(value)).map(({ name }) => name),
    directions: Object.fromEntries(entries.flatMap(({ name, direction }) => (direction ? [[name, direction]] : []))),
    units: Object.fromEntries(finite.flatMap(({ name, unit }) => (unit ? [[name, unit]] : []))),
    summary,
  };
}

/** Only the root's cases count, or a new and trivial case would pull the mean down. */
function withMeanOfCases(measurement: Measurement, yardstick: Yardstick | null): Measurement {
  const { metrics, units, directions } = measurement;
  const mean = meanOfCases(metrics, casesOf(yardstick?.metrics ?? metrics));
  if (mean === undefined) return measurement;
  return {
    ...measurement,
    metrics: { [BENCH_MS]: mean, ...metrics },
    units: { [BENCH_MS]: "ms", ...units },
    directions: { [BENCH_MS]: "min", ...directions },
  };
}
