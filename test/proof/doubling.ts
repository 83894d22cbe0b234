import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeRepository } from "../support/repository";

/** A function that doubles a number, at a cost that the file itself states. */
export const doubling = (cost, { body = "echo $(($1 * 2))", more = "" } = {}) => ({
  "src/double.sh": `COST=${cost}\ndouble() { ${body}; }\n${more}\n`,
});

export const SAMPLE =
  '. ./src/double.sh\nfor n in 0 1 2; do n=$((LORELEY_INPUT_SEED + n)); echo "$n -> $(double $n)"; done\n';

export function doublingRepository({ evaluator = {}, ...config } = {}) {
  const files = {
    ...doubling(100),
    "src/extra.sh": "EXTRA=20\n",
    "check.sh": '. ./src/double.sh\n[ "$(double 2)" = 4 ] && echo "2 passed"\n',
    "bench.sh": '. ./src/double.sh\n. ./src/extra.sh\necho "METRIC cost=$((COST + EXTRA))"\n',
    "sample.sh": SAMPLE,
  };
  return makeRepository(files, {
    objectives: [{ name: "cost", direction: "min" }],
    evaluator: { check: "sh check.sh", command: "sh bench.sh", ...evaluator },
    agents: [{ type: "command", command: 'sh "$HOME/agent.sh"' }],
    editable: ["src/**"],
    ordering: "ordinal",
    budget: { jobs: 0 },
    ...config,
  });
}

/** Job N writes the files of `edits[N]`, and a job without any changes nothing. */
export function scriptedAgent(repo, edits) {
  for (const [job, files] of edits.entries()) {
    const dir = join(repo.env.HOME, `edit-${job}`);
    mkdirSync(join(dir, "src"), { recursive: true });
    for (const [path, text] of Object.entries(files)) writeFileSync(join(dir, path), text);
  }
  writeFileSync(
    join(repo.env.HOME, "agent.sh"),
    'cp -R "$HOME/edit-$LORELEY_JOB/." . || true; echo "Edit $LORELEY_JOB, as told."\n',
  );
}
