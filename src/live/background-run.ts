import { spawn } from "node:child_process";
import { availableParallelism, constants, getPriority, setPriority } from "node:os";
import { join } from "node:path";
import { type Experiment, TOKEN_VARIABLE } from "../contract";
import { defaultProcesses, withVariables } from "../host";
import { clamp } from "../search";

const LOW_PRIORITY = constants.priority.PRIORITY_BELOW_NORMAL;
const KEPT_OUTPUT_CHARS = 8000;

export interface BackgroundRun {
  /** What went wrong, or null. */
  readonly ended: Promise<string | null>;
  stop(): void;
}

/** Runs `loreley run` or `rebuild` in a process that dies with this one, so that no search ever delays a selection. */
export function runInBackground(
  command: "run" | "rebuild",
  { config, workspace: { configPath, dir } }: Experiment,
  {
    packageDir,
    processes,
    maxJobs,
  }: { packageDir: string; processes?: number | undefined; maxJobs?: number | undefined },
): BackgroundRun {
  // One core stays with the traffic.
  const workers =
    processes ??
    (config.agents.length > 0 ? undefined : clamp(availableParallelism() - 1, 1, defaultProcesses(config)));
  const flags = Object.entries({
    config: configPath,
    ...(command === "run" && { processes: workers, "max-jobs": maxJobs }),
  }).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}=${value}`]));
  const child = spawn(process.execPath, [join(packageDir, "dist", "cli.js"), command, ...flags], {
    cwd: dir,
    env: withVariables(process.env, { [TOKEN_VARIABLE]: undefined }),
    // The command line ends when this channel does.
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    windowsHide: true,
  });
  // Traffic comes first, but an evaluator that measures time must not be slowed.
  if (child.pid && config.evaluator.records && getPriority() < LOW_PRIORITY) setPriority(child.pid, LOW_PRIORITY);
  let output = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    output = (output + text).slice(-KEPT_OUTPUT_CHARS);
  });
  const ended = new Promise<string | null>((resolve) => {
    child.on("error", (error) => resolve(`The run could not be started: ${error.message}`));
    child.on("close", (code, signal) => {
      const reason = /^error: ([\s\S]*)/m.exec(output)?.[1]?.trim();
      resolve(code === 0 ? null : (reason ?? `The run ended with ${signal ?? `exit code ${code}`}.`));
    });
  });
  return { ended, stop: () => child.kill("SIGTERM") };
}
