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
const GREP = /(?:^|[\s;&|(`])(?:[ef]?grep|rg)\s(?=([^;|)`\n]*)(\|(?!\|))?)/g;
/** With these, grep leaves at its first match, and so makes the writer fail. */
const LEAVES_EARLY = /^[^&]*?(?:^|\s)(?:-[a-zA-Z]*[qlm]|--quiet|--silent)/;
/** In `! tests | grep FAIL`, the failure of the tests would read as "no match", and so as a pass. */
const BRANCH = /(?:^|[\s;&({])(?:!|if|while|until|exit|false)(?![^\s;)])|\$\?|\|\|/;
/** In `grep TODO *.c | wc -l`, finding nothing is a result. */
const LENIENT_GREP = 'grep() { command grep "$@" || { set -- $?; [ $1 = 1 ] || return $1; }; }; ';

let shell: readonly string[] | null | undefined;

export function hasPipe(line: string): boolean {
  return PIPE.test(line.replace(/'[^']*'/g, ""));
}

/** The line as a command that fails when any program of a pipeline does; null if it needs none, or no shell here can. */
export function withStrictPipes(line: string): Command | null {
  if (!hasPipe(line) || process.platform === "win32") return null;
  const bare = line.replace(/'[^']*'|"[^"]*"/g, (quoted) => (/^".*(?:\$\(|`)/s.test(quoted) ? quoted : "text"));
  const greps = [...bare.matchAll(GREP)].map(({ 1: words = "", 2: pipe, index }) => ({
    isLast: pipe === undefined || words.includes("&&"),
    isQuestion: /\|\s*$/.test(bare.slice(0, index + 1)) && (LEAVES_EARLY.test(words) || BRANCH.test(bare)),
  }));
  if (greps.some(({ isLast, isQuestion }) => isLast && isQuestion)) return null;
  const prefix = greps.length > 0 && !greps.some(({ isLast }) => isLast) ? LENIENT_GREP : "";
  if (shell === undefined)
    shell = SHELLS.find(([file = "", ...args]) => spawnSync(file, [...args, ":"]).status === 0) ?? null;
  const [file, ...args] = shell ?? [];
  return file === undefined ? null : { file, args: [...args, prefix + line] };
}
