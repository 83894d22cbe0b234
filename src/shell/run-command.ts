import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { codeOf, messageOf } from "../contract/errors";
import { type Variables, withoutRepositoryVariables, withVariables } from "../host/environment";
import { guardGroup } from "../host/guardian";
import { killMarked, MARKS_VARIABLE, OWNER_ID } from "../host/owner";
import { type Command, invocationOf } from "./invocation";
import { OutputTail } from "./output-tail";
import { endGroup, hasSurvivors } from "./process-tree";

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

export interface CommandCall {
  readonly command: Command;
  readonly cwd: string;
  /** Laid over this process's environment. */
  readonly env?: Variables | undefined;
  /** Standard input is empty without it. */
  readonly input?: string | Uint8Array | undefined;
  readonly timeoutMs: number;
  /** Kills the command's tree; the call then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** Sees all output as it comes, also what the result has no room for. */
  readonly onOutput?: ((chunk: Buffer, stream: "stdout" | "stderr") => void) | undefined;
  /** Spares what a command that ends in time leaves running, and receives the function that kills it. */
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
}

let commandCount = 0;

/** Runs a user's command in bounded time and memory. Whatever it started has been killed when this settles. */
export async function runCommand(call: CommandCall): Promise<CommandResult> {
  call.signal?.throwIfAborted();
  const mark = `${OWNER_ID}.${commandCount++}.`;
  const env = environmentOf(call, mark);
  const { file, args, verbatim } = invocationOf(call.command, call.cwd, env);
  const startedMs = performance.now();
  const child = spawn(file, args, {
    cwd: call.cwd,
    env,
    stdio: [call.input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    detached: process.platform !== "win32",
    windowsHide: true,
    windowsVerbatimArguments: verbatim,
  });
  const { pid } = child;
  if (pid === undefined) return notStarted((await once(child, "error"))[0]);
  const unguard = guardGroup(pid);

  const tails = { stdout: new OutputTail(MAX_STDOUT_BYTES), stderr: new OutputTail(MAX_STDERR_BYTES) };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.on("data", (chunk: Buffer) => {
      tails[stream].add(chunk);
      call.onOutput?.(chunk, stream);
    });
  }
  // A command need not read its input.
  child.stdin?.on("error", () => {}).end(call.input);
  const closed = once(child, "close");
  const exited = once(child, "exit").then(() => performance.now());

  const inTime = await settlesWithin(exited, call.timeoutMs, call.signal);
  const endTree = async (): Promise<void> => {
    if (!inTime || hasSurvivors(pid)) await endGroup(pid);
    await exited;
    killMarked(mark, pid);
    await settlesWithin(closed, DRAIN_MS);
    for (const stream of child.stdio) stream?.destroy();
    unguard();
  };
  if (inTime && call.adoptBackground) {
    await settlesWithin(closed, DRAIN_MS);
    // The id of an empty group may be given to a stranger.
    if (hasSurvivors(pid)) call.adoptBackground(endTree);
    else {
      unguard();
      call.adoptBackground(async () => killMarked(mark));
    }
  } else await endTree();
  call.signal?.throwIfAborted();

  const stdout = tails.stdout.bytes();
  return {
    exitCode: child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"],
    timedOut: !inTime,
    stdout,
    stderr: tails.stderr.bytes(),
    droppedBytes: tails.stdout.totalBytes - stdout.length,
    wallMs: (await exited) - startedMs,
  };
}

function environmentOf(call: CommandCall, mark: string): NodeJS.ProcessEnv {
  return withVariables(withoutRepositoryVariables(process.env), {
    ...HOST_VARIABLES,
    ...call.env,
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
  };
}

function settlesWithin(work: Promise<unknown>, limitMs: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const finish = (inTime: boolean): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(inTime);
    };
    // After a stall, what happened meanwhile is delivered between timers and immediates, and still counts.
    const giveUp = (): void => void setImmediate(finish, false);
    const timer = setTimeout(giveUp, limitMs);
    signal?.addEventListener("abort", giveUp);
    work.then(() => finish(true), reject);
  });
}
