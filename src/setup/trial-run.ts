import { join } from "node:path";
import { agentKeyNames } from "../agents";
import {
  BENCH_MS,
  CPU_MS,
  caseOf,
  evaluatorSchema,
  type MetricRule,
  PEAK_RSS_MB,
  UserError,
  WALL_MS,
} from "../contract";
import { findFixedTimeTool, findLooseNumbers, measureOnce, type Reading, TOTALS } from "../evaluation";
import { tryGit } from "../git";
import { createScratchDir } from "../host";
import { countOf } from "../present";
import type { Objective } from "../search";

const TIMEOUT_SECONDS = 900;

const BUILT_IN: Readonly<Record<string, string>> = {
  [WALL_MS]: "how long the command takes",
  [CPU_MS]: "processor time of all its processes",
  [PEAK_RSS_MB]: "memory of its largest process",
};

const RATE = /\b(?:per (?:s|sec|second|ms|min|minute)|ops|[rqft]ps|[kmg]bps|hz|throughput|speed|speedup)\b/;
const TIME = /\b(?:[nuµm]s|s|secs?|seconds|millis|time|duration|elapsed|latency)\b/;
const COST =
  /\b(?:[nuµm]s|s|secs?|seconds|millis|time|duration|elapsed|latency|p\d\d+|[kmg]i?b|bytes|size|mem|memory|rss|heap|alloc\w*|cost|usd|tokens|loss|err|errors?|r?mse|mae|perplexity|fail\w*|miss\w*|work|cycles|instructions|calls)\b/;

export interface TrialCall {
  readonly dir: string;
  readonly command: string;
  /** Ends the command; the trial then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  readonly onOutput?: ((chunk: Buffer) => void) | undefined;
}

/** Its direction is the evaluator's own, or a guess from name and unit. */
export interface FoundMetric extends Objective {
  readonly value: number;
  readonly unit: string | null;
  /** Where it comes from, in a few words. */
  readonly origin: string;
  /** What `evaluator.metrics` needs in order to find it. */
  readonly rule?: MetricRule;
}

/** Runs the command once in the user's own folder, as they would, and gives what could be an objective, the likeliest first. */
export async function runTrial({ dir, command, signal, onOutput }: TrialCall): Promise<FoundMetric[]> {
  const head = await tryGit(["rev-parse", "--verify", "--quiet", "HEAD"], { cwd: dir });
  const scratch = createScratchDir();
  try {
    const env = {
      ...Object.fromEntries(agentKeyNames({ agents: [], embedding: null }).map((name) => [name, undefined])),
      LORELEY_COMMIT: head.stdout.toString().trim(),
      LORELEY_WORKER: "0",
      LORELEY_WORKSPACE: dir,
    };
    const config = { ...evaluatorSchema.parse({ command, timeoutSeconds: TIMEOUT_SECONDS }), exclusive: false };
    const context = { config, cwd: dir, env, resultFile: join(scratch.path, "result.json"), mask: String };
    const call = { command, objectives: [], wanted: [], yardstick: null };
    const reading = await measureOnce(context, { signal, onOutput }, call);
    if (!("reason" in reading)) return offer(reading, command);
    throw new UserError(reading.detail, "Make it succeed, or name another command.", "evaluation-failed");
  } finally {
    scratch.remove();
  }
}

function offer(reading: Reading, command: string): FoundMetric[] {
  const { measurement, tools, streams, builtIn } = reading;
  const [directions, units] = [
    new Map(Object.entries(measurement.directions)),
    new Map(Object.entries(measurement.units)),
  ];
  const cases = Object.keys(measurement.metrics).filter((name) => caseOf(name) !== null).length;
  const from = tools.length > 0 ? ` from ${tools.map(({ name }) => name).join(" and ")}` : "";
  const origins = new Map([
    [BENCH_MS, cases > 0 ? `geometric mean of ${countOf(cases, "case")}${from}` : ""],
    ...builtIn.map((name) => [name, BUILT_IN[name] ?? ""] as const),
  ]);
  const found = Object.entries(measurement.metrics).map(([name, value]): FoundMetric => {
    const unit = units.get(name) ?? null;
    const direction = directions.get(name) ?? (caseOf(name) === null ? guessDirection(`${name} ${unit ?? ""}`) : "min");
    return { name, value, unit, direction, origin: origins.get(name) ?? "" };
  });
  const reported = found.filter(({ name }) => !builtIn.includes(name));
  const isMisleading = (name: string): boolean => TOTALS.includes(name) && !!findFixedTimeTool(reading, command);
  const measured = found.filter(({ name }) => builtIn.includes(name) && !isMisleading(name));
  const loose = (reported.length > 0 ? [] : findLooseNumbers(streams))
    .filter(({ name }) => !builtIn.includes(name))
    .map(({ line, ...number }) => ({
      ...number,
      direction: guessDirection(`${number.name} ${number.unit ?? ""}`),
      origin: `in the line "${line}"`,
    }));
  const isOfOneCase = ({ name }: FoundMetric): boolean => tools.length > 0 && /^\w+\./.test(name);
  return [...reported.filter((metric) => !isOfOneCase(metric)), ...measured, ...reported.filter(isOfOneCase), ...loose];
}

/** What someone who names only a benchmark most likely wants to improve. */
export function likeliestMetric(metrics: readonly FoundMetric[]): FoundMetric | undefined {
  const matching = (some: readonly FoundMetric[], pattern: RegExp): FoundMetric[] =>
    some.filter(({ name, unit }) => pattern.test(wordsIn(`${name} ${unit ?? ""}`)));
  const loose = metrics.filter(({ rule }) => rule);
  const reported = metrics.filter(({ name, rule }) => !rule && !(name in BUILT_IN));
  const times = matching(loose, TIME);
  return [
    ...reported.filter(({ name }) => name === BENCH_MS),
    ...[TIME, RATE, COST].flatMap((pattern) => matching(reported, pattern)),
    ...reported,
    // A program that prints a rate often runs for a fixed time. Of several printed times, none is the whole.
    ...matching(loose, RATE),
    ...(times.length === 1 ? times : []),
    ...metrics,
  ][0];
}

export function guessDirection(name: string): Objective["direction"] {
  const words = wordsIn(name);
  return COST.test(words) && !RATE.test(words) ? "min" : "max";
}

function wordsIn(name: string): string {
  return name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .replaceAll("/", " per ")
    .replace(/[_.:-]/g, " ")
    .toLowerCase();
}
