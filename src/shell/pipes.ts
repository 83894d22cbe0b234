// A pipeline ends with the exit code of its last program, so in `bench | tee log` a crash would count as a quick success.
import { spawnSync } from "node:child_process";
import type { Command } from "./run-command";

/** The exit code of a program whose reader has left early, as in `yes | head`. */
export const EXIT_BROKEN_PIPE = 141;

/** Debian's /bin/sh has no pipefail. These options make bash read a line as that shell does. */
const SHELLS = [
  ["/bin/sh", "-o", "pipefail", "-c"],
  ["bash", "--posix", "-O", "xpg_echo", "-o", "pipefail", "-c"],
];
const PIPE = /(?<![|>])\|(?!\|)/;
/** `grep -q` leaves at its first match, and the writer's failure would turn its answer round. */
const QUESTION = /\|\s*[ef]?grep\s+(?:\S+\s+)*?(?:-[a-zA-Z]*[qlm]|--quiet|--silent)/;

let shell: readonly string[] | null | undefined;

export function hasPipe(line: string): boolean {
  return PIPE.test(line.replace(/'[^']*'/g, ""));
}

/** The line as a command that fails when any program of a pipeline does; null if it needs none, or no shell here can. */
export function withStrictPipes(line: string): Command | null {
  if (!hasPipe(line) || QUESTION.test(line) || process.platform === "win32") return null;
  if (shell === undefined)
    shell = SHELLS.find(([file = "", ...args]) => spawnSync(file, [...args, ":"]).status === 0) ?? null;
  const [file, ...args] = shell ?? [];
  return file === undefined ? null : { file, args: [...args, line] };
}
