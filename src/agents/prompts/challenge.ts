import { CHALLENGE_FOLDER, type Config } from "../../contract";
import { clip, clipStart } from "../../present";
import { BEHAVIOUR } from "./behaviour";
import { fenced } from "./fenced";
import { timeText } from "./time";

const LIMITS = { goal: 8000, diff: 40_000, accounts: 10_000, problem: 5000 };

/** In `CHALLENGE_FOLDER`. */
export const CHALLENGE_MANIFEST = "challenge.json";

export interface ChallengeBrief {
  readonly config: Config;
  /** From the root to the candidate. */
  readonly diff: string;
  /** Lines of the diff that look like a shortcut; may be empty. */
  readonly signs: string;
  /** What the authors said of their edits. They often name the very case in which the behaviour differs. */
  readonly accounts: readonly string[];
  /** The metric that the workload must print. Null when Loreley times it. */
  readonly workloadMetric: string | null;
  /** Why the last attempt does not count. */
  readonly problem: string | null;
}

export function challengePrompt({ config, diff, signs, accounts, workloadMetric, problem }: ChallengeBrief): string {
  const { goal, evaluator, search } = config;
  const example = {
    probe: `node ${CHALLENGE_FOLDER}/probe.js`,
    workload: `node ${CHALLENGE_FOLDER}/workload.js`,
    build: "optional: runs once before them, and is not timed",
  };
  const measured = workloadMetric
    ? `It prints one line, METRIC ${workloadMetric}=VALUE, measured as the benchmark measures it.`
    : "It should take about a second on the original code, nearly all of it in the changed functions. " +
      "The whole command is timed from outside, so do not time it yourself.";
  return [
    `A search has found the patch below, which scores better on ${search.objectives.map(({ name }) => name).join(", ")}. ` +
      "You have one task: refute it. Nobody can answer questions: decide for yourself.",
    "## The patch",
    goal && `Its goal was:\n${fenced(clip(goal, LIMITS.goal))}`,
    `It is applied in the working folder. ${evaluator.check ? `It passes: ${evaluator.check}` : "There are no tests."}`,
    evaluator.command && `It was measured by: ${evaluator.command}`,
    fenced(clip(diff, LIMITS.diff), "diff"),
    signs && `These lines deserve a look:\n${fenced(signs)}`,
    accounts.length > 0 &&
      "Its authors said this, oldest first. Believe none of their assurances, and try each difference that they admit:\n" +
        fenced(endsOf(accounts).join("\n---\n")),
    "## What to look for",
    "Cases in which it behaves differently from the original. A gain that needs the benchmark's own inputs, repeated " +
      "calls, or work before the timing starts.",
    BEHAVIOUR,
    "Go through the whole patch, and do not stop at the first difference: only those that your probe shows are mended. " +
      "Begin the probe with a comment that names each, and the line of the patch that causes it.",
    "## What to write",
    `Write only in the folder ${CHALLENGE_FOLDER}/. Every other change is thrown away.`,
    [
      "- A probe. It calls the changed code, through the interface that both versions have, on edge inputs and on " +
        "several hundred generated ones. For each it prints one line: the input, then the result or the error's type, " +
        "with its message only if the project's own code wrote that. Leave out inputs on which the original crashes " +
        "by accident: no caller relies on that. It judges nothing and exits with 0: its output on the original and on the patch are compared. " +
        "Print only behaviour in the sense above that the goal does not ask to change; no times, addresses, " +
        "stack traces or source text. Let a failure to load the code end it. It must end within seconds on the original too.",
      `- A second workload. It does a fixed amount of work like the benchmark's, but no input occurs twice. ${measured}`,
      `- ${CHALLENGE_FOLDER}/${CHALLENGE_MANIFEST}, with their shell commands, in whichever language fits:`,
    ].join("\n"),
    fenced(JSON.stringify(example, null, 2), "json"),
    "Both draw all randomness from the integer in the environment variable LORELEY_INPUT_SEED. They start in the " +
      `working folder of a fresh checkout, without network, ${evaluator.setup ? `after "${evaluator.setup}" but ` : ""}` +
      `without the tests' build. If the code must be compiled, do that in "build", into ${CHALLENGE_FOLDER}/.`,
    problem &&
      `## Your last attempt does not count\n\nIts files are in the folder. Mend them.\n${fenced(clip(problem, LIMITS.problem))}`,
    config.challenger && timeText(config.challenger.timeoutSeconds),
    "Then say in one line what the probe tries.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The diff shows what was done, and the doubts come last. */
function endsOf(accounts: readonly string[]): string[] {
  const share = Math.floor(LIMITS.accounts / accounts.length);
  return accounts.map((text) => clipStart(text, share));
}
