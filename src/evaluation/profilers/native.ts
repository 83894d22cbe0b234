// Compiled programs. A function's name is enough to find it, so debugging information helps only with inlined code.

import { join } from "node:path";
import { argumentsOf } from "../../shell";
import type { Profiler, Stack } from "./profiler";

const SAMPLES_PER_SECOND = 250;
const INSTRUCTIONS_PER_MS = 2e6;

/** The compiler and the libraries run too, and may have functions of the same names. */
const NOT_THE_PROJECT = /^\/(usr|lib|lib64|bin|opt|nix)\/|\/\.rustup\/|^\[/;

/** No stacks: optimised code keeps no frame pointers, and unwinding without them needs rights that the sandbox lacks. */
const RECORD = `profile=$1; shift
perf record --quiet --no-buildid-cache --event cpu-clock:u --freq ${SAMPLES_PER_SECOND} --output "$profile" -- "$@" &&
  perf script --input "$profile" --fields ip,sym,dso,srcline --full-source-path > "$profile.out"`;

const SAMPLE = /^ *[\da-f]+ (.+) \(([^()\n]*)\)$(?:\n +(\/.+):(\d+))?/gm;

export const perf: Profiler = {
  wrap: (command, dir) => ({ file: "/bin/sh", args: ["-c", RECORD, "sh", join(dir, "perf"), ...argumentsOf(command)] }),
  read: (text) =>
    [...text.matchAll(SAMPLE)].map(([, name = "", program = "", file, line]) => {
      const statement = file ? [{ name: null, place: { file, line: Number(line) } }] : [];
      return { frames: NOT_THE_PROJECT.test(program) ? [] : [...statement, { name }], ms: 1000 / SAMPLES_PER_SECOND };
    }),
};

/** Where perf is missing or not allowed. It runs some tens of times slower, and counts a function's own instructions. */
export const valgrind: Profiler = {
  wrap: (command, dir) => ({
    file: "valgrind",
    args: [
      ...["--quiet", "--tool=callgrind", "--compress-strings=no", "--trace-children=yes", "--vgdb=no"],
      "--trace-children-skip=*/cc,*gcc,*g++,*/c++,*/clang*,*/rustc,*/ld,*/as",
      `--callgrind-out-file=${join(dir.replaceAll("%", "%%"), "%p.out")}`,
      ...argumentsOf(command),
    ],
  }),
  read(text) {
    const stacks: Stack[] = [];
    let program = "";
    for (const block of text.split(/^(?=ob=|fn=)/m)) {
      const [, key, value = ""] = /^(ob|fn)=(.*)/.exec(block) ?? [];
      if (key === "ob") program = value;
      if (key !== "fn") continue;
      // The line after "calls=" holds the callee's cost.
      const costs = block.replace(/^calls=.*\n.*/gm, "").matchAll(/^[-+*\d]+ (\d+)/gm);
      const ms = [...costs].reduce((total, [, cost]) => total + Number(cost), 0) / INSTRUCTIONS_PER_MS;
      stacks.push({ frames: NOT_THE_PROJECT.test(program) ? [] : [{ name: value.replace(/'\d+$/, "") }], ms });
    }
    return stacks;
  },
};
