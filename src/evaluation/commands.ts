import { existsSync } from "node:fs";
import { sep } from "node:path";
import type { EvaluatorConfig, Failure, FailureReason, Stage, TestTally } from "../contract";
import { removeTree, type Variables, withEvaluatorLock } from "../host";
import {
  type Command,
  type CommandCall,
  type CommandResult,
  EXIT_BROKEN_PIPE,
  runCommand,
  type Sandbox,
  withStrictPipes,
} from "../shell";
import { tallyTests } from "./gates/test-tally";
import { plainText, shorten } from "./transcript";

const PIPE_HINT = 'A pipeline fails when any of its programs does. "(program || true) | …" allows one to fail.';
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
  readonly onOutput?: CommandCall["onOutput"];
  /** LORELEY_INPUT_SEED, in place of the search's. */
  readonly inputSeed?: number | undefined;
  /** For the check, in place of `evaluator.timeoutSeconds`, if it is shorter. */
  readonly checkSeconds?: number | undefined;
  /** The caller holds the host's evaluator lock exclusively, for several commands in a row. */
  readonly holdsLock?: boolean;
  /** The evaluator is known to be deterministic, so other work on the host cannot disturb it. */
  readonly isExact?: boolean;
}

/** Where the evaluator's commands run. */
export interface CommandContext {
  readonly config: EvaluatorConfig;
  readonly cwd: string;
  readonly env: Variables;
  /** Meters keep their files beside it. */
  readonly resultFile: string;
  readonly mask: (text: string) => string;
  readonly sandbox?: Sandbox | null;
}

/** How long a command may take, and how it has failed if it takes longer. */
export interface TimeLimit {
  readonly ms: number;
  readonly reason: Extract<FailureReason, "timeout" | "screened-out">;
  readonly problem: string;
}

interface RunOptions {
  readonly adoptBackground?: CommandCall["adoptBackground"];
  /** In place of `evaluator.timeoutSeconds`, if it is shorter. */
  readonly limit?: TimeLimit | undefined;
  /** A command may have to run again, and its first output then counts for nothing. */
  readonly onStart?: () => void;
  /** Puts a meter around the command. */
  readonly wrap?: ((command: Command) => Command) | undefined;
}

type CommandStage = Extract<Stage, "setup" | "check" | "comparing" | "measuring" | "profiling">;

const STAGE_NAMES: Record<CommandStage, string> = {
  setup: "The setup",
  check: "The check",
  comparing: "The command",
  measuring: "The evaluator",
  profiling: "The profiled command",
};

/** Runs `setup`. What it leaves running, such as a database, lives until the function given to `adopt` is called. */
export async function runSetup(
  context: CommandContext,
  step: StepOptions,
  adopt: CommandCall["adoptBackground"],
): Promise<Failure | null> {
  return context.config.setup
    ? (await runStep("setup", context.config.setup, context, step, { adoptBackground: adopt })).failure
    : null;
}

export async function runCheck(
  context: CommandContext,
  step: StepOptions,
  onTally?: (tally: TestTally) => void,
): Promise<Failure | null> {
  if (!context.config.check) return null;
  const limit = step.checkSeconds === undefined ? undefined : timeoutAfter(step.checkSeconds);
  const { result, failure } = await runStep("check", context.config.check, context, step, { limit });
  if (result.droppedBytes === 0) onTally?.(tallyTests(plainText(result.stdout), plainText(result.stderr)));
  return failure;
}

/** Runs one of the evaluator's commands, in its turn on this host, and logs it. */
export async function runStep(
  stage: CommandStage,
  command: string,
  { config, cwd, env, resultFile, mask, sandbox }: CommandContext,
  { ordinal = -1, signal, log, onStage, onOutput, holdsLock, isExact, inputSeed }: StepOptions,
  { adoptBackground, onStart, wrap, limit: ownLimit }: RunOptions = {},
): Promise<{ result: CommandResult; failure: Failure | null }> {
  const isAlone = config.exclusive === "under-noise" ? !isExact : config.exclusive;
  const mode = stage === "measuring" && isAlone ? "exclusive" : "shared";
  const configured = timeoutAfter(config.timeoutSeconds, "evaluator.timeoutSeconds");
  const limit = ownLimit && ownLimit.ms <= configured.ms ? ownLimit : configured;
  const timeoutMs = limit.ms;
  const start = (line: Command): Promise<CommandResult> => {
    onStage?.(stage);
    onStart?.();
    const seed = inputSeed === undefined ? {} : { LORELEY_INPUT_SEED: `${inputSeed}` };
    const variables = { ...env, ...seed, LORELEY_JOB: `${ordinal}`, LORELEY_RESULT: resultFile };
    const call = { command: wrap?.(line) ?? line, cwd, env: variables, timeoutMs, signal, onOutput, adoptBackground };
    return sandbox ? sandbox.run({ ...call, isCheck: stage === "check" }) : runCommand(call);
  };
  const run = async (): Promise<CommandResult> => {
    if (stage === "setup") return start(command);
    const strict = withStrictPipes(command);
    let first = await start(strict ?? command);
    // A time that spans a pause is wrong, and a test's own time limit may have run out in it.
    if (first.wasFrozen && !first.timedOut && (first.exitCode !== 0 || (stage === "measuring" && !isExact))) {
      log?.("The machine stood still during the command, so it runs again.");
      removeTree(resultFile);
      first = await start(strict ?? command);
    }
    // A reader that left early is no failure, but may have cut the rest of the line short.
    return strict && first.exitCode === EXIT_BROKEN_PIPE ? start(command) : first;
  };
  const result = await (holdsLock
    ? run()
    : withEvaluatorLock({ mode, signal, onWait: () => onStage?.("waiting") }, run));

  const streams = [result.stdout, result.stderr].map((bytes) => mask(plainText(bytes))).filter(Boolean);
  const excerpt = (maxChars: number): string[] => streams.map((text) => shorten(text, maxChars));
  const problem = result.timedOut ? limit.problem : problemOf(result, cwd);
  const ending = `[${problem ?? "ended"} after ${Math.round(result.wallMs)} ms]`;
  log?.([`$ ${mask(command)}`, ...excerpt(LOGGED_CHARS[problem ? "failed" : "passed"]), ending].join("\n"));
  if (problem === null) return { result, failure: null };
  const ofExit = stage === "check" ? "check-failed" : "evaluator-failed";
  const reason = result.timedOut ? limit.reason : ofExit;
  const heading = `${STAGE_NAMES[stage]} (${shorten(mask(command), 300)}) ${problem}.`;
  const refusals = sandbox?.explain(streams.join("\n"), stage === "setup") ?? [];
  const mayBePipe = stage !== "setup" && !result.timedOut && withStrictPipes(command) !== null;
  const hints = [...refusals, ...(mayBePipe ? [PIPE_HINT] : [])];
  // Whoever reads the detail has another checkout: an agent must not go looking for its files in this one.
  const output = streams.map((text) =>
    shorten(text.replaceAll(`file://${cwd}/`, "").replaceAll(cwd + sep, ""), MAX_DETAIL_CHARS),
  );
  return { result, failure: { reason, detail: [heading, ...output, ...hints].join("\n") } };
}

export function timeoutAfter(seconds: number, configKey?: string): TimeLimit {
  const time = configKey ? `${configKey}, ${seconds} s` : `${seconds} s`;
  return { ms: seconds * 1000, reason: "timeout", problem: `did not end within ${time}, and was killed` };
}

function problemOf({ exitCode }: CommandResult, cwd: string): string | null {
  if (!existsSync(cwd)) return "deleted its working folder";
  return exitCode === 0 ? null : `exited with code ${exitCode}`;
}
