import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { constants } from "node:os";
import spawnProgram from "cross-spawn";
import { codeOf, messageOf } from "../contract";
import {
  killMarked,
  MARKS_VARIABLE,
  OWNER_ID,
  startAwakeTimer,
  type Variables,
  withOwnPrograms,
  withoutRepositoryVariables,
  withTimeLimit,
  withVariables,
} from "../host";
import { OutputTail } from "./output-tail";
import { holdTree, type ProcessTree } from "./process-tree";
import { openStandardStreams } from "./standard-streams";
import { takeTurns } from "./take-turns";

const MAX_STDOUT_BYTES = 1024 * 1024;
const MAX_STDERR_BYTES = 256 * 1024;

/** How long output may stay open after its command has ended, because a daemon holds it. */
const DRAIN_MS = 250;

/** These would make the user's programs act as if the editor or our fleet had started them. */
const HOST_VARIABLES: Variables = {
  ELECTRON_RUN_AS_NODE: undefined,
  NODE_CHANNEL_FD: undefined,
  NODE_CHANNEL_SERIALIZATION_MODE: undefined,
  NODE_UNIQUE_ID: undefined,
};

/** A line for the system's shell, or a program with arguments that no shell interprets. */
export type Command = string | { readonly file: string; readonly args: readonly string[] };

export interface CommandCall {
  readonly command: Command;
  readonly cwd: string;
  /** Laid over this process's environment. */
  readonly env?: Variables | undefined;
  /** Standard input is empty without it. */
  readonly input?: string | Uint8Array | undefined;
  readonly timeoutMs: number;
  /** While this is true, no time counts towards the timeout. */
  readonly isHeld?: (() => boolean) | undefined;
  /** For an agent: what it starts keeps out of the way of measurements. */
  readonly takesTurns?: boolean | undefined;
  /** Kills the command's tree; the call then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Sees all output as it comes, also what the result has no room for. */
  readonly onOutput?: ((chunk: Buffer, stream: "stdout" | "stderr") => void) | undefined;
  /**
   * If given, the background processes of a command that ends in time are left running, and this receives the function
   * that kills them.
   */
  readonly adoptBackground?: ((kill: () => Promise<void>) => void) | undefined;
}

export interface CommandResult {
  /** As a shell gives it: 128 plus the signal's number for a killed command, 127 for a missing program. */
  readonly exitCode: number;
  readonly timedOut: boolean;
  /** The last MiB. */
  readonly stdout: Buffer;
  /** The last 256 KiB. */
  readonly stderr: Buffer;
  /** How many bytes of standard output came before `stdout`. */
  readonly droppedBytes: number;
  readonly wallMs: number;
  /** This process stood still meanwhile, so no time that was measured can be trusted. */
  readonly wasFrozen: boolean;
}

let commandCount = 0;

/** Runs a user's command in bounded time and memory. Whatever it started has been killed when this settles. */
export async function runCommand(call: CommandCall): Promise<CommandResult> {
  call.signal?.throwIfAborted();
  const mark = `${OWNER_ID}.${commandCount++}.`;
  const { child, tree, outputs, startedMs } = await start(call, mark);
  const { pid } = child;
  const tails = { stdout: new OutputTail(MAX_STDOUT_BYTES), stderr: new OutputTail(MAX_STDERR_BYTES) };
  const drained = Promise.all(
    (["stdout", "stderr"] as const).map((name) => {
      const stream = outputs[name]?.on("data", (chunk: Buffer) => {
        tails[name].add(chunk);
        call.onOutput?.(chunk, name);
      });
      return stream && new Promise((resolve) => stream.on("error", resolve).on("close", resolve));
    }),
  );
  if (pid === undefined || !tree) return notStarted((await once(child, "error"))[0]);
  const exited = once(child, "exit").then(() => performance.now());

  const turns = call.takesTurns ? takeTurns(mark) : undefined;
  const timer = startAwakeTimer(call.timeoutMs, () => Boolean(turns?.isWaiting() || call.isHeld?.()));
  const inTime = await settlesBefore(exited, [timer.signal, ...(call.signal ? [call.signal] : [])]);
  const { wasFrozen } = timer.stop();
  // Output may still be on its way through a background process, such as tee.
  if (inTime) await settlesWithin(drained, DRAIN_MS);
  if (inTime) tree.leaderEnded();
  const adopt = inTime ? call.adoptBackground : undefined;
  const endTree = async (): Promise<void> => {
    await tree.end();
    await exited;
    killMarked(mark, adopt ? 0 : pid);
    await settlesWithin(drained, DRAIN_MS);
    outputs.stdout?.destroy();
    outputs.stderr?.destroy();
  };
  if (adopt) adopt(endTree);
  else await endTree();
  await turns?.end();
  call.signal?.throwIfAborted();

  const stdout = tails.stdout.bytes();
  return {
    exitCode: child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"],
    timedOut: !inTime,
    stdout,
    stderr: tails.stderr.bytes(),
    droppedBytes: tails.stdout.totalBytes - stdout.length,
    wallMs: (await exited) - startedMs,
    wasFrozen,
  };
}

interface Started {
  readonly child: ChildProcess;
  /** Null when the command could not be started. */
  readonly tree: ProcessTree | null;
  readonly outputs: Pick<ChildProcess, "stdout" | "stderr">;
  readonly startedMs: number;
}

async function start(call: CommandCall, mark: string): Promise<Started> {
  const { command } = call;
  const streams = await openStandardStreams(call.input);
  try {
    const options: SpawnOptions = {
      cwd: call.cwd,
      env: environmentOf(call, mark),
      stdio: streams ? [...streams.descriptors] : [call.input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
      detached: process.platform !== "win32",
      windowsHide: true,
    };
    const startedMs = performance.now();
    // On Windows npm installs programs as .cmd files, which Node's own `spawn` refuses to start.
    const child =
      typeof command === "string"
        ? spawn(command, { ...options, shell: true })
        : spawnProgram(command.file, command.args, options);
    const tree = child.pid === undefined ? null : holdTree(child.pid);
    // A command need not read its input.
    child.stdin?.on("error", () => {}).end(call.input);
    return { child, tree, outputs: streams ?? child, startedMs };
  } finally {
    for (const descriptor of streams?.descriptors ?? []) if (descriptor !== "ignore") closeSync(descriptor);
  }
}

function environmentOf(call: CommandCall, mark: string): NodeJS.ProcessEnv {
  return withVariables(withoutRepositoryVariables(process.env), {
    ...HOST_VARIABLES,
    ...call.env,
    PATH: withOwnPrograms(call.env?.PATH ?? process.env.PATH),
    LORELEY_NODE: process.execPath,
    PWD: call.cwd,
    [MARKS_VARIABLE]: `${process.env[MARKS_VARIABLE] ?? ""} ${mark}`.trim(),
  });
}

function notStarted(error: unknown): CommandResult {
  return {
    exitCode: codeOf(error) === "ENOENT" ? 127 : 126,
    timedOut: false,
    stdout: Buffer.alloc(0),
    stderr: Buffer.from(messageOf(error)),
    droppedBytes: 0,
    wallMs: 0,
    wasFrozen: false,
  };
}

function settlesWithin(work: Promise<unknown>, limitMs: number): Promise<boolean> {
  return withTimeLimit(limitMs, (timeout) => settlesBefore(work, [timeout]));
}

function settlesBefore(work: Promise<unknown>, signals: readonly AbortSignal[]): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const finish = (inTime: boolean): void => {
      for (const signal of signals) signal.removeEventListener("abort", giveUp);
      resolve(inTime);
    };
    // If this process was stalled, the command may have ended in time with its exit event still queued. Waiting for an
    // immediate lets that event through first.
    const giveUp = (): void => void setImmediate(finish, false);
    if (signals.some(({ aborted }) => aborted)) giveUp();
    for (const signal of signals) signal.addEventListener("abort", giveUp);
    work.then(() => finish(true), reject);
  });
}
