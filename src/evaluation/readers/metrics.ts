import { decodeOutput } from "../../host";
import type { Direction, Measurement } from "../../search";
import { findObjects, type Printed, type PrintedObject, parseNumber } from "./metrics-json";

export const MAX_RESULT_BYTES: number = 1024 * 1024;
const MAX_METRICS = 1000;
const MAX_NAME_LENGTH = 200;
const MAX_UNIT_LENGTH = 32;
const MAX_SUMMARY_LENGTH = 4000;

/** 1,234 is a thousand and more in one country, and little more than one in the next. */
const LOCAL_NUMBER = /^[+-]?(?:\d+,\d+(?:e[+-]?\d+)?|\d{1,3}(?:[,'’\s]\d{3})+(?:[.,]\d+)?|\d{1,3}(?:\.\d{3})+,\d+)$/i;

export interface EvaluatorOutput {
  /** What the command left in `$LORELEY_RESULT`. A blank file counts as none. */
  readonly resultFile: Uint8Array | null;
  /** The end of standard output, which may begin within a line. */
  readonly stdout: Uint8Array;
}

interface Reported {
  readonly name: string;
  readonly value: Printed;
  readonly unit?: Printed | undefined;
  readonly higherIsBetter?: Printed | undefined;
}

interface Report {
  readonly metrics: readonly Reported[];
  readonly summary?: Printed | undefined;
}

interface Problem {
  readonly problem: string;
}

/** Reads the result file, else the last JSON object on standard output, else its `METRIC name=value` lines. */
export function readMetrics({ resultFile, stdout }: EvaluatorOutput): Measurement | Problem {
  if (resultFile && resultFile.length > MAX_RESULT_BYTES) {
    return { problem: "$LORELEY_RESULT is larger than 1 MiB. Write only the metrics to it." };
  }
  const fileText = resultFile ? decodeOutput(resultFile) : "";
  const report =
    fileText.trim() === ""
      ? (findReport(decodeOutput(stdout), "standard output") ?? { metrics: [] })
      : (findReport(fileText, "$LORELEY_RESULT") ?? {
          problem: `$LORELEY_RESULT holds ${quote(fileText.trim())}. Write a JSON object such as {"score": 1.5} to it.`,
        });
  return "problem" in report ? report : toMeasurement(report);
}

function findReport(text: string, source: string): Report | Problem | null {
  const { json, loose, brokenAt } = findObjects(text);
  const fromJson = json && brokenAt === null ? reportOfObject(json) : null;
  if (fromJson && ("problem" in fromJson || fromJson.metrics.some(({ value }) => isNumeric(value)))) return fromJson;
  const fromLines = metricLines(text);
  if (fromLines.length > 0) return { metrics: fromLines, summary: fromJson?.summary };
  if (brokenAt === null) return fromJson ?? (loose && reportOfObject(loose));
  const rest = text.slice(brokenAt).trim();
  const cause =
    rest === "" ? "is cut off" : `is not valid between ${quote(text.slice(0, brokenAt).slice(-40))} and ${quote(rest)}`;
  return { problem: `The last JSON object in ${source} ${cause}. Print it whole, with a JSON library.` };
}

function isNumeric(value: Printed): boolean {
  return typeof value === "number" || (typeof value === "string" && parseNumber(value.trim()) !== undefined);
}

function isObject(value: Printed | undefined): value is PrintedObject {
  return typeof value === "object" && value !== null && "pairs" in value;
}

function field(object: PrintedObject, name: string): Printed | undefined {
  return object.pairs.findLast(([key]) => key === name)?.[1];
}

function reportOfObject(object: PrintedObject): Report | Problem {
  const summary = field(object, "summary");
  const listed = field(object, "metrics");
  if (!Array.isArray(listed)) {
    const pairs = object.pairs.filter(([key, value]) => key !== "summary" || isObject(value) || isNumeric(value));
    return {
      summary,
      metrics: pairs.flatMap(([key, value]) => flatten(key === "metrics" && isObject(value) ? "" : key, value)),
    };
  }
  const metrics: Reported[] = [];
  for (const item of listed) {
    const name = isObject(item) ? field(item, "name") : undefined;
    if (typeof name !== "string")
      return { problem: `Item ${metrics.length + 1} of "metrics" needs a "name" and a "value".` };
    const [value = null, unit, higherIsBetter] = ["value", "unit", "higher_is_better"].map((key) => field(item, key));
    metrics.push({ name, value, unit, higherIsBetter });
  }
  return { summary, metrics };
}

/** Nested objects give dotted names. */
function flatten(name: string, value: Printed): Reported[] {
  if (!isObject(value) || name.length > MAX_NAME_LENGTH) return [{ name, value }];
  return value.pairs.flatMap(([key, inner]) => flatten(name === "" ? key : `${name}.${key}`, inner));
}

/** A later line replaces an earlier one of the same name. */
function metricLines(text: string): Reported[] {
  const values = new Map<string, string>();
  for (const [, line = ""] of text.matchAll(/(?<!\S)METRIC[^\S\n]+(.*)/g)) {
    for (const pair of line.split(/(?<=[^\s=])[,;]?\s+(?=[^\s=]+\s*=)/)) {
      const equals = pair.indexOf("=");
      if (equals > 0)
        values.set(
          pair.slice(0, equals).trim(),
          pair
            .slice(equals + 1)
            .trim()
            .replace(/^"(.*)"$/, "$1"),
        );
    }
  }
  return [...values].map(([name, value]) => ({ name, value }));
}

function toMeasurement(report: Report): Measurement | Problem {
  if (report.metrics.length > MAX_METRICS) {
    return { problem: `The evaluator reported ${report.metrics.length} metrics. Report at most ${MAX_METRICS}.` };
  }
  const numbers = new Map<string, number>();
  const directions = new Map<string, Direction>();
  const units = new Map<string, string>();
  for (const metric of report.metrics) {
    const name = metric.name.trim();
    const value = typeof metric.value === "string" ? metric.value.trim().replace(/^\u2212/, "-") : metric.value;
    const number =
      typeof value === "number" ? value : ((typeof value === "string" ? parseNumber(value) : null) ?? Number.NaN);
    const higherIsBetter = String(metric.higherIsBetter ?? "").toLowerCase();
    const refuse = (cause: string): Problem => ({ problem: `The metric ${quote(name)} ${cause}` });
    if (name.length > MAX_NAME_LENGTH)
      return refuse(`has a name of more than ${MAX_NAME_LENGTH} characters. Shorten it.`);
    if (typeof value === "string" && LOCAL_NUMBER.test(value)) {
      return refuse(`is ${quote(value)}, which depends on a locale. Print it as 1234.5, for example under LC_ALL=C.`);
    }
    if (!Object.is(numbers.get(name) ?? number, number))
      return refuse("is reported twice, with different values. Keep one.");
    numbers.set(name, number);
    if (["true", "1"].includes(higherIsBetter)) directions.set(name, "max");
    else if (["false", "0"].includes(higherIsBetter)) directions.set(name, "min");
    else if (higherIsBetter !== "") return refuse('has a "higher_is_better" that is neither true nor false.');
    if (typeof metric.unit === "string" && metric.unit !== "") units.set(name, metric.unit.slice(0, MAX_UNIT_LENGTH));
  }
  const entries = [...numbers];
  return {
    metrics: Object.fromEntries(entries.filter(([, value]) => Number.isFinite(value))),
    nonFinite: entries.filter(([, value]) => !Number.isFinite(value)).map(([name]) => name),
    directions: Object.fromEntries(directions),
    units: Object.fromEntries(units),
    summary: typeof report.summary === "string" ? report.summary.trim().slice(0, MAX_SUMMARY_LENGTH) || null : null,
  };
}

function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
