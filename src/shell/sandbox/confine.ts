// Puts a command into this system's sandbox, and tries whether that works here.

import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../contract";
import { createScratchDir } from "../../host";
import { argumentsOf } from "../meter";
import { type Command, runCommand } from "../run-command";
import { bubblewrapArguments } from "./bubblewrap";
import type { Confinement } from "./confinement";
import { seatbeltArguments } from "./seatbelt";

const TRIAL_TIMEOUT_MS = 60_000;
const WAY_OUT = 'To run candidates\' code with all your rights, set "sandbox": false in "evaluator".';

export function confine(command: Command, confinement: Confinement): Command {
  return process.platform === "darwin"
    ? { file: "/usr/bin/sandbox-exec", args: seatbeltArguments(confinement, argumentsOf(command)) }
    : { file: "bwrap", args: bubblewrapArguments(confinement, argumentsOf(command)) };
}

let hasWorked = false;

/** Null when a command runs in the sandbox and its write outside is refused. Otherwise, why not and what to do. */
export async function findSandboxProblem(): Promise<UserError | null> {
  if (hasWorked) return null;
  if (process.platform !== "linux" && process.platform !== "darwin") {
    return noSandbox(
      "it exists for Linux and macOS only.",
      "On Windows, run Loreley in WSL 2 with bubblewrap installed.",
    );
  }
  const scratch = createScratchDir();
  try {
    const inside = join(scratch.path, "inside");
    mkdirSync(inside);
    const confinement = { writable: [inside], hidden: [], readable: [], network: false, keepsBackground: false };
    const command = confine("echo > written; echo > ../written", confinement);
    const { exitCode, stderr } = await runCommand({ command, cwd: inside, timeoutMs: TRIAL_TIMEOUT_MS });
    if (existsSync(join(scratch.path, "written"))) {
      return noSandbox("it let a command write outside its folder.", "Check which bwrap or sandbox-exec is installed.");
    }
    hasWorked = existsSync(join(inside, "written"));
    return hasWorked ? null : explainFailure(exitCode, stderr.toString().trim());
  } finally {
    scratch.remove();
  }
}

function explainFailure(exitCode: number, output: string): UserError {
  if (process.platform === "darwin") return noSandbox(output, "Start Loreley outside any other sandbox.");
  if (exitCode === 127) {
    return noSandbox(
      "bubblewrap is not installed.",
      "Install it: `apt install bubblewrap` or `dnf install bubblewrap`.",
    );
  }
  return noSandbox(
    output || `bwrap exited with code ${exitCode}.`,
    "It needs user namespaces. On Ubuntu, install apparmor-profiles and enable bwrap-userns-restrict; elsewhere, " +
      "check the sysctl user.max_user_namespaces. A container must allow them too.",
  );
}

export function noSandbox(cause: string, remedy: string): UserError {
  const place = { key: ["evaluator", "sandbox"] };
  return new UserError(
    `The sandbox for candidates' code cannot run here: ${cause}`,
    `${remedy} ${WAY_OUT}`,
    "no-sandbox",
    place,
  );
}
