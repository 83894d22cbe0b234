import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { localFleet, notes, startFleet } from "../fleet/harness";
import { makeRepository } from "../support/repository";
import { startScriptedModel } from "../support/scripted-model.mjs";

/** The goal is fewer bytes in src/. The evaluator notes each of its runs in $HOME/evaluated. */
export const SHRINKING = {
  files: {
    ".gitignore": "*.tmp\n",
    "README.md": "Read me\n",
    "src/a.txt": "a slow and wordy line\n",
    "src/b.txt": "another line\n",
    "test/expected.txt": "42\n",
    "bench.sh":
      'echo "$LORELEY_JOB" >> "$HOME/evaluated"\necho "METRIC bytes=$(($(command -p cat src/*.txt | command -p wc -c)))"\n',
  },
  config: {
    goal: "Say the same in fewer bytes.",
    objectives: [{ name: "bytes", direction: "min" }],
    evaluator: { command: "sh bench.sh" },
    genes: {},
    editable: ["src", "test"],
    protected: ["test/**"],
  },
};

export function shrinkingRepository(config, files = {}) {
  return makeRepository({ ...SHRINKING.files, ...files }, { ...SHRINKING.config, ...config });
}

/** A worker whose `command` agent runs the shell script that is given to `attempt`. */
export async function startShellAgent({ config = {}, agent = {}, files = {}, prepare = () => {}, ...options } = {}) {
  const agents = [{ type: "command", command: 'sh -e "$HOME/agent.sh"', ...agent }];
  const repo = shrinkingRepository({}, files);
  prepare(repo);
  const fleet = await startFleet(localFleet, repo, { ...SHRINKING.config, agents, ...config }, options);
  return {
    repo,
    root: fleet.root,
    evaluations: () => notes(repo, "evaluated").length,
    changes: ({ candidate }) => repo.git("diff", "--name-status", "--no-renames", fleet.root, candidate.commit),
    attempt(script, job?) {
      writeFileSync(join(repo.env.HOME, "agent.sh"), script);
      return fleet.agent(job);
    },
  };
}

/** A scripted model that stops with the test. */
export async function scriptedModel(script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.close());
  return model;
}
