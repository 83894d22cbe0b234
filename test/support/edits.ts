import { makeRepository } from "./repository";

/** Each is a file that the scripted agent writes, and the factor by which it changes the time. */
const EDITS = [
  { file: "cache", title: "Cache the parsed query", factor: 0.8 },
  { file: "names", title: "Rename the loop variables", factor: 1 },
  { file: "index", title: "Look words up in a map", factor: 0.85 },
  { file: "logging", title: "Log every comparison", factor: 1.2 },
  { file: "cache", title: "Cache only the last query", factor: 0.95 },
];

/** Synthetic noise of up to 2%, drawn from the number of the measurement. */
const BENCH = `echo >>"$1/measured"
awk -v n="$(wc -l <"$1/measured")" '{ t *= $1 } BEGIN { t = 100 }
  END { print "METRIC time_ms=" t * (1 + 0.02 * sin(n * n)) }' src/*
`;

const AGENT = `cat >/dev/null
echo >>"$1/calls"
set -- $(sed -n "$(($(wc -l <"$1/calls")))p" edits.txt)
echo "$2" >"src/$1"
shift 2
echo "$@"
`;

/** A noisy experiment whose agent makes five edits: two gains, one that does nothing, a loss, and a rival of the first. */
export function editsRepository() {
  const repo = makeRepository({
    ...Object.fromEntries(EDITS.map(({ file }) => [`src/${file}`, "1.0\n"])),
    "edits.txt": EDITS.map(({ file, factor, title }) => `${file} ${factor} ${title}\n`).join(""),
    "bench.sh": BENCH,
    "agent.sh": AGENT,
  });
  repo.configure({
    goal: "Answer a query sooner.",
    objectives: [{ name: "time_ms", direction: "min" }],
    evaluator: { command: `sh bench.sh '${repo.outside}'` },
    agents: [{ type: "command", command: `sh agent.sh '${repo.outside}'` }],
    editable: ["src"],
    budget: { agentCalls: EDITS.length },
  });
  return repo;
}
