import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { makeRepository } from "../support/repository";

/** Notes the commit in $HOME/measured, then sets $N to a number from -2 to 2 that differs from call to call. */
export const NOTE = 'echo "$LORELEY_COMMIT" >> "$HOME/measured"\n';
export const NOISE = `${NOTE}N=$(($(wc -l < "$HOME/measured") * 7 % 11 % 5 - 2))\n`;

export const CONFIG = {
  goal: "Raise the speed.",
  objectives: [
    { name: "speed", direction: "max" },
    { name: "size", direction: "min" },
  ],
  constraints: [{ name: "size", max: 100 }],
  evaluator: { check: "sh check.sh", command: "sh bench.sh" },
  agents: [{ type: "command", command: 'sh "$HOME/agent.sh"' }],
  editable: ["src/**"],
  budget: { jobs: 0 },
};

export const code = (speed, size = 10, more = "") => ({ "src/main.sh": `SPEED=${speed}\nSIZE=${size}\n${more}` });

/** An experiment whose metrics are what src/main.sh says. `noise` is shell code that may set $N. */
export function speedRepository({ config = {}, files = {}, noise = NOTE } = {}) {
  const scripts = {
    "check.sh": '. ./src/main.sh\n[ -z "$BUG" ] || { echo "a test failed"; exit 1; }\n',
    "bench.sh": `${noise}. ./src/main.sh\necho "METRIC speed=$((SPEED + N))"\necho "METRIC size=$SIZE"\n`,
  };
  return makeRepository({ ...code(100), ...scripts, ...files }, { ...CONFIG, ...config });
}

/** A commit on the root that leaves the checkout as it was. */
export function sideCommit(repo, files, message = "Change it") {
  repo.git("checkout", "--quiet", "--detach");
  const commit = repo.commit(files, message);
  repo.git("checkout", "--quiet", "main");
  return commit;
}

/** The commits that the evaluator has run on, in order. */
export function measured(repo) {
  const path = join(repo.env.HOME, "measured");
  return existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
}
