// Runs a measuring command, with the meters that the config asks for, and reads what it reports.

import { lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CPU_MS, type Failure, INSTRUCTIONS, PEAK_RSS_MB, START_OVER, UserError, WALL_MS } from "../contract";
import { removeTree } from "../host";
import { formatDuration } from "../present";
import { combineMeasurements, type Measurement, metricOf } from "../search";
import { type CommandResult, instructionCounter, type Meter, type ResourceUse, resourceMeter } from "../shell";
import { type CommandContext, runStep, type StepOptions, type TimeLimit } from "./commands";
import { countReports } from "./gates/reports";
import { explainMissing, refuseFixedTime } from "./readers/advice";
import type { Yardstick } from "./readers/conform";
import { type Reading, readMetrics } from "./readers/metrics";
import { MAX_FILE_BYTES, type Reported } from "./readers/output";
import { plainText } from "./transcript";

export type Measured =
  | {
      readonly measurement: Measurement;
      readonly failure: null;
      readonly runs?: number;
      readonly longestRunMs?: number;
    }
  | { readonly measurement: null; readonly failure: Failure };

/** How a measurement differs from the usual one of `evaluator.repeats` runs of `evaluator.command`. */
export interface MeasureOptions {
  readonly command?: string | undefined;
  /** The command has to report only the objectives. */
  readonly isScreen?: boolean;
  readonly repeats?: number;
  readonly yardstick?: Yardstick | undefined;
  /** A run that takes longer is ended, as "screened-out". */
  readonly limitMs?: number | undefined;
  readonly withMemory?: boolean | undefined;
  /** Ends the repeats early. */
  readonly isEnough?: (runs: readonly Measurement[]) => boolean;
}

interface TimedReading extends Reading {
  /** How long the command took, whatever it reports as `wall_ms`. */
  readonly runMs: number;
}

export interface MeasureCall {
  readonly command: string;
  readonly objectives: readonly string[];
  /** Every metric that the config names. Those that cost time to measure are measured only if they are among them. */
  readonly wanted: readonly string[];
  /** Null for the root's first run. */
  readonly yardstick: Yardstick | null;
  readonly limitMs?: number | undefined;
  /** Takes `peak_rss_mb` too, where this machine can. */
  readonly withMemory?: boolean | undefined;
}

/** Takes each metric's median over the runs. The first failure ends them. */
export async function repeatRuns(
  runOnce: (first?: Measurement) => Promise<Pick<TimedReading, "measurement" | "runMs"> | Failure>,
  repeats: number,
  isEnough?: MeasureOptions["isEnough"],
): Promise<Measured> {
  const runs: Measurement[] = [];
  let longestRunMs = 0;
  while (runs.length < repeats && !isEnough?.(runs)) {
    const reading = await runOnce(runs[0]);
    if ("reason" in reading) return { measurement: null, failure: reading };
    runs.push(reading.measurement);
    longestRunMs = Math.max(longestRunMs, Math.ceil(reading.runMs));
  }
  return { measurement: combineMeasurements(runs), failure: null, runs: runs.length, longestRunMs };
}

/** On the root's first run, this throws a `UserError` for an objective that cannot be measured with this command. */
export async function measureOnce(
  context: CommandContext,
  step: StepOptions,
  call: MeasureCall,
): Promise<TimedReading | Failure> {
  const { command, objectives, wanted, yardstick } = call;
  const usesResources = wanted.includes(CPU_MS) || wanted.includes(PEAK_RSS_MB);
  // Before there is a config, the set-up offers these too.
  const meter = usesResources || call.withMemory || wanted.length === 0 ? resourceMeter() : null;
  const run = await runMetered(context, step, command, meter instanceof UserError ? null : meter, call.limitMs);
  if ("reason" in run) return run;
  const reading = read(context, call, run.result, builtInMetrics(run.result, run.figures));
  if ("reason" in reading) return { ...reading, detail: context.mask(reading.detail) };

  const { metrics, nonFinite } = reading.measurement;
  const isAbsent = (name: string): boolean =>
    wanted.includes(name) &&
    metricOf(metrics, name) === undefined &&
    !nonFinite.includes(name) &&
    !reading.misses.has(name);
  if (meter instanceof UserError && [CPU_MS, PEAK_RSS_MB].some(isAbsent)) throw meter;
  if (!yardstick && (step.ordinal ?? -1) < 0) {
    refuseFixedTime(
      reading,
      command,
      objectives.filter((name) => reading.builtIn.includes(name) || isAbsent(name)),
    );
    const missing = objectives.find((name) => name !== INSTRUCTIONS && (isAbsent(name) || reading.misses.has(name)));
    if (missing !== undefined)
      return { reason: "missing-metric", detail: explainMissing(missing, reading, context.mask) };
  }
  const whole = isAbsent(INSTRUCTIONS) ? await withInstructions(context, step, call, reading) : reading;
  return "reason" in whole ? whole : { ...whole, runMs: run.result.wallMs };
}

async function runMetered<Figures>(
  context: CommandContext,
  step: StepOptions,
  command: string,
  meter: Meter<Figures> | null,
  limitMs?: number,
): Promise<{ result: CommandResult; figures: Figures | null } | Failure> {
  const dir = join(dirname(context.resultFile), "meter");
  removeTree(context.resultFile);
  if (meter) {
    removeTree(dir);
    mkdirSync(dir);
  }
  const { result, failure } = await runStep("measuring", command, context, step, {
    limit: limitMs === undefined ? undefined : tooSlowAfter(limitMs),
    wrap: meter ? (inner) => meter.wrap(inner, dir) : undefined,
  });
  return failure ?? { result, figures: meter?.read(dir) ?? null };
}

function tooSlowAfter(ms: number): TimeLimit {
  const problem = `was ended after ${formatDuration(ms)}, many times longer than the root takes`;
  return { ms, reason: "screened-out", problem };
}

function builtInMetrics({ wallMs }: CommandResult, use: ResourceUse | null): Map<string, Reported> {
  const rounded = (value: number): Reported => ({ value: Math.round(value * 1000) / 1000 });
  const metrics = new Map([[WALL_MS, rounded(wallMs - (use?.cleanUpMs ?? 0))]]);
  return use ? metrics.set(CPU_MS, rounded(use.cpuMs)).set(PEAK_RSS_MB, rounded(use.peakRssBytes / 2 ** 20)) : metrics;
}

function read(
  { config, cwd, resultFile, mask }: CommandContext,
  { objectives, wanted, yardstick }: MeasureCall,
  { stdout, stderr }: CommandResult,
  builtIn: ReadonlyMap<string, Reported>,
): Reading | Failure {
  const stats = lstatSync(resultFile, { throwIfNoEntry: false });
  if (stats && !(stats.isFile() && stats.size <= MAX_FILE_BYTES)) {
    return { reason: "evaluator-failed", detail: "$LORELEY_RESULT must be a plain file of at most 16 MiB." };
  }
  const rename = (name: string): string => mask(name.replaceAll(cwd, "."));
  const written = stats ? readFileSync(resultFile) : null;
  const reading = readMetrics(
    { resultFile: written, stdout, stderr, builtIn },
    { wanted, rules: config.metrics ?? {}, dir: cwd, yardstick, rename },
  );
  if ("reason" in reading) return reading;
  const { summary } = reading.measurement;
  const texts = [stdout, stderr, written ?? Buffer.alloc(0)].map(plainText);
  const reports = Object.fromEntries(
    objectives.map((name) => [name, countReports(name, texts, config.metrics?.[name])]),
  );
  return { ...reading, measurement: { ...reading.measurement, summary: summary && mask(summary), reports } };
}

/** In a run of its own, because valgrind would spoil every time that the command measures. */
async function withInstructions(
  context: CommandContext,
  step: StepOptions,
  { command, yardstick }: MeasureCall,
  reading: Reading,
): Promise<Reading | Failure> {
  const counter = instructionCounter();
  const unit = counter.isSimulated ? "simulated" : "counted";
  const rootUnit = yardstick?.units[INSTRUCTIONS];
  if (rootUnit !== undefined && rootUnit !== unit) {
    throw new UserError(
      `The root's instructions were ${rootUnit}, but on this machine they would be ${unit}, and the two do not compare.`,
      `Measure where ${counter.isSimulated ? "perf can" : "perf cannot"} read the processor's counters, ${START_OVER}.`,
      "results-do-not-fit",
    );
  }
  const run = await runMetered(context, step, command, counter);
  if ("reason" in run) return run;
  if (run.figures === null) return reading;
  const { metrics, units } = reading.measurement;
  const counted = { metrics: { ...metrics, [INSTRUCTIONS]: run.figures }, units: { ...units, [INSTRUCTIONS]: unit } };
  return { ...reading, measurement: { ...reading.measurement, ...counted } };
}
