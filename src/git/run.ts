import { spawn } from "node:child_process";
import { codeOf, UserError } from "../contract";
import { gitProgram, withoutRepositoryVariables } from "../host";

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** The user's hooks, signing and background daemons never run for us. */
export const QUIET_SETTINGS: readonly string[] = [
  // Git knows this name on Windows too.
  "core.hooksPath=/dev/null",
  // The events of our commands, for hooks that are set in git's config. See also `findConfiguredHooks`.
  ...["reference-transaction", "post-index-change", "post-checkout"].map((event) => `hook.${event}.enabled=false`),
  "core.longpaths=true",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "commit.gpgSign=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

export interface GitCall {
  readonly cwd: string;
  readonly input?: string | Uint8Array | undefined;
  /** More output than this throws `TooMuchOutput`. */
  readonly maxBytes?: number;
  readonly env?: Readonly<Record<string, string>>;
}

export interface GitOutput {
  readonly exitCode: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

const configuredHooks = new Set<string>();

/**
 * The names of the hooks that are set in git's config, which `core.hooksPath` does not reach. Git 2.54 can switch them
 * off only by name, which every later call of this process does.
 */
export async function findConfiguredHooks(cwd: string): Promise<string[]> {
  const { stdout } = await tryGit(["config", "-z", "--name-only", "--get-regexp", "^hook\\..*\\.event$"], { cwd });
  const names = stdout
    .toString()
    .split("\0")
    .slice(0, -1)
    .map((key) => key.slice("hook.".length, -".event".length));
  for (const name of names) configuredHooks.add(name);
  return names;
}

/** The arguments and environment of every git process that we start. */
export function gitInvocation(args: readonly string[], call: GitCall): { args: string[]; env: NodeJS.ProcessEnv } {
  return {
    args: [
      ...QUIET_SETTINGS.flatMap((setting) => ["-c", setting]),
      // Not `-c`, which would split a name that holds "=".
      ...[...configuredHooks].map((name) => `--config-env=hook.${name}.enabled=LORELEY_FALSE`),
      ...args,
    ],
    env: {
      ...withoutRepositoryVariables(process.env),
      LC_ALL: "C",
      LORELEY_FALSE: "false",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_TERMINAL_PROMPT: "0",
      GIT_NO_REPLACE_OBJECTS: "1",
      ...call.env,
    },
  };
}

/** Runs git and gives its exit code, whatever that is. */
export function tryGit(args: readonly string[], call: GitCall): Promise<GitOutput> {
  const invocation = gitInvocation(args, call);
  return new Promise((resolve, reject) => {
    const child = spawn(gitProgram(), invocation.args, { cwd: call.cwd, env: invocation.env, windowsHide: true });
    const stdout: Buffer[] = [];
    let bytes = 0;
    let stderr = "";
    child.stdout.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      const { maxBytes = MAX_OUTPUT_BYTES } = call;
      if (bytes <= maxBytes) return void stdout.push(chunk);
      child.kill();
      reject(new TooMuchOutput(args[0], maxBytes / 1024 / 1024));
    });
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      stderr = (stderr + chunk).slice(-8000);
    });
    child.on("error", (error) => reject(codeOf(error) === "ENOENT" ? gitNotFound(call.cwd) : error));
    child.on("close", (code) => resolve({ exitCode: code ?? 128, stdout: Buffer.concat(stdout), stderr }));
    // Git may exit before it has read its input; its exit code then tells why.
    child.stdin.on("error", () => {}).end(call.input);
  });
}

export async function gitBytes(args: readonly string[], call: GitCall): Promise<Buffer> {
  const { exitCode, stdout, stderr } = await tryGit(args, call);
  if (exitCode !== 0) throw gitFailed(args, stderr);
  return stdout;
}

/** Git's standard output without its last line end. */
export async function git(args: readonly string[], call: GitCall): Promise<string> {
  return (await gitBytes(args, call)).toString("utf8").replace(/\n$/, "");
}

/** The fields of output that `-z` separated. */
export async function gitFields(args: readonly string[], call: GitCall): Promise<string[]> {
  return (await gitBytes(args, call)).toString("utf8").split("\0").slice(0, -1);
}

export class TooMuchOutput extends UserError {
  constructor(
    command: string | undefined,
    readonly maxMiB: number,
  ) {
    super(
      `git ${command} printed more than ${maxMiB} MiB.`,
      "Keep files of that size out of the change.",
      "git-failed",
    );
  }
}

export function gitFailed(args: readonly string[], stderr: string): UserError {
  const command = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
  return new UserError(
    `git ${command} failed: ${stderr.trim()}`,
    "Mend what git reports, then try again.",
    "git-failed",
  );
}

function gitNotFound(cwd: string): UserError {
  return new UserError(
    `${gitProgram()} could not be started in ${cwd}.`,
    "Install git 2.39 or later, and check that the folder exists.",
    "git-failed",
  );
}
