// Counts the instructions that a command and its descendants execute, which other work on the machine does not change.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../contract";
import { listFolder } from "../host";
import { sum } from "../search";
import { argumentsOf, type Meter } from "./meter";

export interface InstructionCounter extends Meter<number> {
  /** The command runs some tens of times slower, so all else about that run is worthless. */
  readonly isSimulated: boolean;
}

const PERF_ARGS = ["stat", "--field-separator", ";", "--event", "instructions:u"];

/** A processor with two kinds of core has a line for each. A missing counter gives "<not supported>". */
export function parsePerfCount(text: string): number | null {
  const counts = [...text.matchAll(/^(\d+);[^;\n]*;[^;\n]*instructions/gm)].map(([, count]) => Number(count));
  return sum(counts) || null;
}

const textsIn = (dir: string, prefix: string): string[] =>
  listFolder(dir)
    .filter((name) => name.startsWith(prefix))
    .map((name) => readFileSync(join(dir, name), "latin1"));

const perf: InstructionCounter = {
  isSimulated: false,
  wrap: (command, dir) => ({
    file: "perf",
    args: [...PERF_ARGS, "--output", join(dir, "perf"), "--", ...argumentsOf(command)],
  }),
  read: (dir) => parsePerfCount(textsIn(dir, "perf").join("\n")),
};

const valgrind: InstructionCounter = {
  isSimulated: true,
  wrap: (command, dir) => ({
    file: "valgrind",
    args: [
      ...["--tool=cachegrind", "--cache-sim=no", "--branch-sim=no", "--trace-children=yes", "--vgdb=no"],
      `--cachegrind-out-file=${join(dir.replaceAll("%", "%%"), "count.%p")}`,
      `--log-file=${join(dir.replaceAll("%", "%%"), "log.%p")}`,
      ...argumentsOf(command),
    ],
  }),
  read: (dir) => sum(textsIn(dir, "count.").map((text) => Number(/^summary: (\d+)/m.exec(text)?.[1] ?? 0))) || null,
};

let known: InstructionCounter | undefined;

/** The processor's own counters where it shows them, as most virtual machines do not; else valgrind. */
export function instructionCounter(): InstructionCounter {
  const run = (file: string, args: readonly string[]) => spawnSync(file, args, { encoding: "utf8", timeout: 30_000 });
  known ??= parsePerfCount(run("perf", [...PERF_ARGS, "true"]).stderr ?? "")
    ? perf
    : run("valgrind", ["--version"]).status === 0
      ? valgrind
      : undefined;
  if (known) return known;
  throw new UserError(
    '"instructions" cannot be counted here: perf is missing or has no counters to read, and valgrind is missing.',
    'On Linux, install valgrind (`apt install valgrind`), or perf (`apt install linux-perf`) with kernel.perf_event_paranoid at 2 or less. Elsewhere use "cpu_ms" or "wall_ms".',
    "bad-config",
  );
}
