import { join } from "node:path";
import type { Frame, Profiler } from "./profiler";

/** `go test -cpuprofile` takes one package only, so each test program is started through this. */
const EXEC = `#!/bin/sh
case $1 in *.test) ;; *) exec "$@" ;; esac
program=$1 profile=$(dirname "$0")/$$
shift
"$program" -test.cpuprofile="$profile" "$@" && go tool pprof -raw "$profile" > "$profile.out"
`;

/** "  12: 0x4f5a2e M=1 example.com/m.Sum /src/sum.go:7 s=5". A line without the start is the caller that inlined it. */
const LOCATION = /^ *(?:(\d+): 0x\w+ (?:M=\d+ )?)?(\S+) (.+?):(\d+)(?::\d+)? s=(\d+)/;

export const go: Profiler = {
  files: { exec: EXEC },
  variables: (dir, { GOFLAGS = "" }) => ({ GOFLAGS: `${GOFLAGS} -exec=${join(dir, "exec")}`.trim() }),
  read(text) {
    const [samples = "", locations = ""] = text.split(/^Locations$/m);
    const framesById = new Map<string, Frame[]>();
    let frames: Frame[] = [];
    for (const row of locations.split("\n")) {
      const [, id, name, file = "", line, start] = LOCATION.exec(row) ?? [];
      if (!name) continue;
      if (id) frames = [];
      if (id) framesById.set(id, frames);
      frames.push({ name: name.replace(/^[^[]*\//, ""), place: { file, line: Number(start) || Number(line) } });
    }
    return [...samples.matchAll(/^ *\d+ +(\d+): ([\d ]+)$/gm)].map(([, nanoseconds, ids = ""]) => ({
      frames: ids.split(" ").flatMap((id) => framesById.get(id) ?? []),
      ms: Number(nanoseconds) / 1e6,
    }));
  },
};
