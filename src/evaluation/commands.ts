import { existsSync, lstatSync, readFileSync } from "node:fs";
import { type EvaluatorConfig, type Failure, type Stage, WALL_MS } from "../contract";
import { removeTree, type Variables, withEvaluatorLock } from "../host";
import { combineMeasurements, type Measurement } from "../search";
import { type CommandCall, type CommandResult, runCommand } from "../shell";
import { MAX_RESULT_BYTES, readMetrics } from "./readers/metrics";
import { plainText, shorten } from "./transcript";

const MAX_DETAIL_CHARS = 1500;
/** How much of each stream goes into the log. */
const LOGGED_CHARS = { passed: 2000, failed: 7500 };

/** The job number, cancel signal and callbacks for the commands of one step. */
export interface StepOptions {
  /** The job's ordinal; -1, the default, outside a job. */
  readonly ordinal?: number;
  /** Kills the running command; the call then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Receives each command with its bounded, masked output. */
  readonly log?: (entry: string) => void;
  readonly onStage?: (stage: Stage) => void;
  /** Sees the output as it comes, unmasked. */
  readonly onOutput?: ((chunk: Buffer) => void) | undefined;
  /** The caller holds the host's evaluator lock exclusively, for several commands in a row. */
  readonly holdsLock?: boolean;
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

type CommandStage = Extract<Stage, "setup" | "check" | "measuring">;

const STAGE_NAMES: Record<CommandStage, string> = {
  setup: "The setup",
  check: "The check",
  measuring: "The evaluator",
};

/** Runs `setup`. What it leaves running, such as a database, lives until the function given to `adopt` is called. */
export async function runSetup(
  context: CommandContext,
  step: StepOptions,
  adopt: CommandCall["adoptBackground"],
): Promise<Failure | null> {
  return context.config.setup ? (await runStep("setup", context.config.setup, context, step, adopt)).failure : null;
}

export async function runCheck(context: CommandContext, step: StepOptions): Promise<Failure | null> {
  return context.config.check ? (await runStep("check", context.config.check, context, step)).failure : null;
}

/** Runs a measuring command `repeats` times and takes each metric's median. The first failure ends it. */
export async function runMeasurement(
  context: CommandContext,
  step: StepOptions,
  command: string,
  repeats: number,
): Promise<Measured> {
  const runs: Measurement[] = [];
  while (runs.length < repeats) {
    const run = await measureOnce(context, step, command);
    if (run.failure) return run;
    runs.push(run.measurement);
  }
  return { measurement: combineMeasurements(runs), failure: null };
}

async function measureOnce(context: CommandContext, step: StepOptions, command: string): Promise<Measured> {
  const failed = (detail: string): Measured => ({
    measurement: null,
    failure: { reason: "evaluator-failed", detail: context.mask(detail) },
  });
  removeTree(context.resultFile);
  const { result, failure } = await runStep("measuring", command, context, step);
  if (failure) return { measurement: null, failure };

  const stats = lstatSync(context.resultFile, { throwIfNoEntry: false });
  if (stats && !(stats.isFile() && stats.size <= MAX_RESULT_BYTES)) {
    return failed("$LORELEY_RESULT must be a plain file of at most 1 MiB.");
  }
  const read = readMetrics({ resultFile: stats ? readFileSync(context.resultFile) : null, stdout: result.stdout });
  if ("problem" in read) return failed(read.problem);
  const summary = read.summary === null ? null : context.mask(read.summary);
  const metrics = { [WALL_MS]: Math.round(result.wallMs * 1000) / 1000, ...read.metrics };
  return { measurement: { ...read, metrics, summary }, failure: null };
}

async function runStep(
  stage: CommandStage,
  command: string,
  { config, cwd, env, resultFile, mask }: CommandContext,
  { ordinal = -1, signal, log, onStage, onOutput, holdsLock }: StepOptions,
  adoptBackground?: CommandCall["adoptBackground"],
): Promise<{ result: CommandResult; failure: Failure | null }> {
  const mode = stage === "measuring" && config.exclusive ? "exclusive" : "shared";
  const run = (): Promise<CommandResult> => {
    onStage?.(stage);
    const timeoutMs = config.timeoutSeconds * 1000;
    const variables = { ...env, LORELEY_JOB: `${ordinal}`, LORELEY_RESULT: resultFile };
    return runCommand({ command, cwd, env: variables, timeoutMs, signal, onOutput, adoptBackground });
  };
  const result = await (holdsLock
    ? run()
    : withEvaluatorLock({ mode, signal, onWait: () => onStage?.("waiting") }, run));

  const streams = [result.stdout, result.stderr].map((bytes) => mask(plainText(bytes))).filter(Boolean);
  const excerpt = (maxChars: number): string[] => streams.map((text) => shorten(text, maxChars));
  const problem = problemOf(result, config, cwd);
  const ending = `[${problem ?? "ended"} after ${Math.round(result.wallMs)} ms]`;
  log?.([`$ ${mask(command)}`, ...excerpt(LOGGED_CHARS[problem ? "failed" : "passed"]), ending].join("\n"));
  if (problem === null) return { result, failure: null };
  const reason = result.timedOut ? "timeout" : stage === "check" ? "check-failed" : "evaluator-failed";
  const heading = `${STAGE_NAMES[stage]} (${shorten(mask(command), 300)}) ${problem}.`;
  return { result, failure: { reason, detail: [heading, ...excerpt(MAX_DETAIL_CHARS)].join("\n") } };
}

function problemOf({ timedOut, exitCode }: CommandResult, config: EvaluatorConfig, cwd: string): string | null {
  if (timedOut) return `did not end within evaluator.timeoutSeconds, ${config.timeoutSeconds} s, and was killed`;
  if (!existsSync(cwd)) return "deleted its working folder";
  return exitCode === 0 ? null : `exited with code ${exitCode}`;
}
