import { existsSync, lstatSync, readFileSync } from "node:fs";
import { type EvaluatorConfig, type Failure, type Measurement, type Stage, WALL_MS } from "../contract";
import { removeTree, type Variables, withEvaluatorLock } from "../host";
import { type CommandCall, type CommandResult, runCommand } from "../shell";
import { combineMeasurements } from "./combine";
import { MAX_RESULT_BYTES, readMetrics } from "./readers/metrics";
import { plainText, shorten } from "./transcript";

const MAX_DETAIL_CHARS = 1500;
/** How much of each stream goes into the log. */
const LOGGED_CHARS = { passed: 2000, failed: 7500 };

/** What a caller may say about one piece of work in a checkout. */
export interface StepOptions {
  /** The job's ordinal; -1, the default, outside a job. */
  readonly ordinal?: number;
  /** Kills the running command; the call then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Receives each command with its bounded, masked output. */
  readonly log?: (entry: string) => void;
  readonly onStage?: (stage: Stage) => void;
}

export type Measured =
  | { readonly measurement: Measurement; readonly failure: null }
  | { readonly measurement: null; readonly failure: Failure };

/** Where the evaluator's commands run. */
export interface CommandContext {
  readonly config: EvaluatorConfig;
  readonly cwd: string;
  readonly env: Variables;
  readonly resultFile: string;
  readonly mask: (text: string) => string;
}

type Step = Extract<Stage, "setup" | "check" | "measuring">;

const STEP_NAMES: Record<Step, string> = { setup: "The setup", check: "The check", measuring: "The evaluator" };

/** Runs `setup`. What it leaves running, such as a database, lives until the function given to `adopt` is called. */
export async function runSetup(
  site: CommandContext,
  occasion: StepOptions,
  adopt: CommandCall["adoptBackground"],
): Promise<Failure | null> {
  return site.config.setup ? (await runStep("setup", site.config.setup, site, occasion, adopt)).failure : null;
}

export async function runCheck(site: CommandContext, occasion: StepOptions): Promise<Failure | null> {
  return site.config.check ? (await runStep("check", site.config.check, site, occasion)).failure : null;
}

/** Runs a measuring command `repeats` times and takes each metric's median. The first failure ends it. */
export async function runMeasurement(
  site: CommandContext,
  occasion: StepOptions,
  command: string,
  repeats: number,
): Promise<Measured> {
  const runs: Measurement[] = [];
  while (runs.length < repeats) {
    const run = await measureOnce(site, occasion, command);
    if (run.failure) return run;
    runs.push(run.measurement);
  }
  return { measurement: combineMeasurements(runs), failure: null };
}

async function measureOnce(site: CommandContext, occasion: StepOptions, command: string): Promise<Measured> {
  const failed = (detail: string): Measured => ({
    measurement: null,
    failure: { reason: "evaluator-failed", detail: site.mask(detail) },
  });
  removeTree(site.resultFile);
  const { result, failure } = await runStep("measuring", command, site, occasion);
  if (failure) return { measurement: null, failure };

  const stats = lstatSync(site.resultFile, { throwIfNoEntry: false });
  if (stats && !(stats.isFile() && stats.size <= MAX_RESULT_BYTES)) {
    return failed("$LORELEY_RESULT must be a plain file of at most 1 MiB.");
  }
  const read = readMetrics({ resultFile: stats ? readFileSync(site.resultFile) : null, stdout: result.stdout });
  if ("problem" in read) return failed(read.problem);
  const summary = read.summary === null ? null : site.mask(read.summary);
  const metrics = { [WALL_MS]: Math.round(result.wallMs * 1000) / 1000, ...read.metrics };
  return { measurement: { ...read, metrics, summary }, failure: null };
}

async function runStep(
  step: Step,
  command: string,
  { config, cwd, env, mask }: CommandContext,
  { ordinal = -1, signal, log, onStage }: StepOptions,
  adoptBackground?: CommandCall["adoptBackground"],
): Promise<{ result: CommandResult; failure: Failure | null }> {
  const mode = step === "measuring" && config.exclusive ? "exclusive" : "shared";
  const result = await withEvaluatorLock({ mode, signal, onWait: () => onStage?.("waiting") }, () => {
    onStage?.(step);
    const timeoutMs = config.timeoutSeconds * 1000;
    return runCommand({ command, cwd, env: { ...env, LORELEY_JOB: `${ordinal}` }, timeoutMs, signal, adoptBackground });
  });

  const streams = [result.stdout, result.stderr].map((bytes) => mask(plainText(bytes))).filter(Boolean);
  const excerpt = (maxChars: number): string[] => streams.map((text) => shorten(text, maxChars));
  const problem = problemOf(result, config, cwd);
  const ending = `[${problem ?? "ended"} after ${Math.round(result.wallMs)} ms]`;
  log?.([`$ ${mask(command)}`, ...excerpt(LOGGED_CHARS[problem ? "failed" : "passed"]), ending].join("\n"));
  if (problem === null) return { result, failure: null };
  const reason = result.timedOut ? "timeout" : step === "check" ? "check-failed" : "evaluator-failed";
  const heading = `${STEP_NAMES[step]} (${shorten(mask(command), 300)}) ${problem}.`;
  return { result, failure: { reason, detail: [heading, ...excerpt(MAX_DETAIL_CHARS)].join("\n") } };
}

function problemOf({ timedOut, exitCode }: CommandResult, config: EvaluatorConfig, cwd: string): string | null {
  if (timedOut) return `did not end within evaluator.timeoutSeconds, ${config.timeoutSeconds} s, and was killed`;
  if (!existsSync(cwd)) return "deleted its working folder";
  return exitCode === 0 ? null : `exited with code ${exitCode}`;
}
