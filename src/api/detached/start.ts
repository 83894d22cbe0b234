// Work that outlives the terminal or window that starts it.
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { join } from "node:path";
import { type Config, type Detached, type Experiment, UserError, type Work } from "../../contract";
import { assertIdle, assertNotDetached, detachedLog, openDetachedLog, readDetached } from "../../store";
import type { DetachedTask, FromDetached } from "./messages";

export type DetachOptions = DetachedTask["options"] & {
  /** By default "run". */
  readonly work?: Work;
  /** Begin when the present run has ended, which the caller sees to. The start then waits for no measurement. */
  readonly takesOver?: boolean;
  /** Hears the run's messages until it has started. */
  readonly onNotice?: (notice: { readonly kind: "info" | "warning"; readonly message: string }) => void;
};

/**
 * Starts or resumes an experiment in a process of its own. It resolves when the root has been measured, and rejects
 * with whatever fails before that. The process goes on even if the caller does not wait that long. `readExperiment`
 * and `readDetached` follow it, and `submitRequest` steers it.
 */
export async function startDetached(
  experiment: Experiment,
  { work = "run", takesOver = false, onNotice, ...options }: DetachOptions,
): Promise<Detached> {
  assertDetachable(experiment.config);
  if (takesOver) assertNotDetached(experiment);
  else assertIdle(experiment);
  const child = spawnApart(experiment, join(options.packageDir, "dist", "cli.js"));
  const hasStarted = await new Promise<boolean>((resolve, reject) => {
    child.on("error", reject).on("disconnect", () => resolve(false));
    child.on("message", (message: FromDetached) => {
      if (message.type === "ready") child.send({ work, takesOver, experiment, options } satisfies DetachedTask);
      else if (message.type === "notice") onNotice?.(message);
      else if (message.type === "started") resolve(true);
      else reject(new UserError(message.error.problem, message.error.remedy, message.error.code, message.error.place));
    });
  }).finally(() => child.connected && child.disconnect());
  const detached = readDetached(experiment);
  if (hasStarted && detached) return detached;
  throw new UserError(
    "The detached process ended while it was starting.",
    `Its output is in ${detachedLog(experiment)}.`,
    "worker-failed",
  );
}

/** The agent, if any, whose model only a window of the editor can reach. */
export function agentNeedingWindow({ agents, challenger }: Config): string | undefined {
  return [...agents, ...(challenger ? [challenger] : [])].find(({ type }) => type === "vscode")?.name;
}

function assertDetachable(config: Config): void {
  const name = agentNeedingWindow(config);
  if (name === undefined) return;
  throw new UserError(
    `The agent "${name}" uses a language model of VS Code, so it cannot outlive its window.`,
    "Run the experiment in a window that stays open, or give it an agent of another type.",
    "agent-unavailable",
    { key: ["agents"] },
  );
}

function spawnApart(experiment: Experiment, script: string): ChildProcess {
  const log = openDetachedLog(experiment);
  const options: SpawnOptions = {
    cwd: experiment.workspace.dir,
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    detached: true,
    stdio: ["ignore", log, log, "ipc"],
    serialization: "advanced",
    windowsHide: true,
  };
  const args = [script, "detached"];
  try {
    // The shell ends at once, so that whoever kills the starter with its descendants does not find this one.
    const child =
      process.platform === "win32"
        ? spawn(process.execPath, args, options)
        : spawn("/bin/sh", ["-c", '"$0" "$@" &', process.execPath, ...args], options);
    child.unref();
    return child;
  } finally {
    closeSync(log);
  }
}
