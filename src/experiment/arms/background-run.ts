import { spawn } from "node:child_process";
import { join } from "node:path";
import { TOKEN_VARIABLE } from "../../contract/config/records";
import type { Workspace } from "../../contract/workspace";
import { withVariables } from "../../host/environment";
import { guardGroup } from "../../host/guardian";

const KEPT_OUTPUT_CHARS = 8000;

export interface BackgroundRun {
  /** What went wrong, or null. */
  readonly ended: Promise<string | null>;
  stop(): void;
}

/** Runs `loreley run` in a process that dies with this one, so that no search ever delays a selection. */
export function runInBackground(
  { configPath, dir }: Workspace,
  {
    packageDir,
    processes,
    maxJobs,
  }: { packageDir: string; processes?: number | undefined; maxJobs?: number | undefined },
): BackgroundRun {
  const flags = Object.entries({ config: configPath, processes, "max-jobs": maxJobs }).flatMap(([flag, value]) =>
    value === undefined ? [] : [`--${flag}=${value}`],
  );
  const child = spawn(process.execPath, [join(packageDir, "dist", "cli.js"), "run", ...flags], {
    cwd: dir,
    env: withVariables(process.env, { [TOKEN_VARIABLE]: undefined }),
    detached: process.platform !== "win32",
    stdio: ["ignore", "ignore", "pipe"],
    windowsHide: true,
  });
  const unguard = child.pid === undefined ? null : guardGroup(child.pid);
  let output = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    output = (output + text).slice(-KEPT_OUTPUT_CHARS);
  });
  const ended = new Promise<string | null>((resolve) => {
    child.on("error", (error) => resolve(`The run could not be started: ${error.message}`));
    child.on("close", (code, signal) => {
      unguard?.();
      const reason = /^error: ([\s\S]*)/m.exec(output)?.[1]?.trim();
      resolve(code === 0 ? null : (reason ?? `The run ended with ${signal ?? `exit code ${code}`}.`));
    });
  });
  return { ended, stop: () => child.kill("SIGTERM") };
}
