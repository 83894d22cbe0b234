// A whole config from a benchmark command and what the repository shows.
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { findInstalledAgents } from "../../agents";
import { COMMAND_LINE_TYPES, type Experiment, type ProofOptions, UserError, WALL_MS } from "../../contract";
import { CommitFailed, withTrialCheckout } from "../../evaluation";
import { resolveRoot } from "../../git";
import { createScratchDir } from "../../host";
import { namePaths } from "../../present";
import { findSandboxProblem } from "../../shell";
import { loadExperiment } from "../../views";
import { evaluatorFor } from "../ecosystems/ecosystems";
import { openProject } from "../ecosystems/project";
import { type Answers, type ChosenObjective, renderConfig } from "../new-config";
import { findUncommittedPrograms } from "../programs";
import { proposeProtected } from "../protected-paths";
import { type FoundMetric, likeliestMetric, runTrial } from "../trial-run";

const DEFAULT_CALLS = 24;
/**
 * Agents that start from the same code mostly find the same gain, in the same lines, so they work side by side only
 * when a night is too short. A call is asked to take half of its default twenty minutes, and eight hours hold this many.
 */
const CALLS_IN_A_ROW = 48;

/** What the user has said. The rest is worked out. */
export interface Wish {
  readonly command?: string | undefined;
  readonly check?: string | undefined;
  /** As the config spells it. By default, the first that is installed. */
  readonly agent?: object | undefined;
  /** The same. By default the agent, unless that is a `command`. */
  readonly challenger?: object | undefined;
  readonly calls?: number | undefined;
  /** A metric's name, which ":min" or ":max" may follow. */
  readonly metric?: string | undefined;
  /** The function to start with. */
  readonly focus?: string | undefined;
  readonly sandbox?: false | undefined;
}

/** Gives the config's text. It runs the tests and the benchmark once, in a scratch checkout, to find the metric. */
export async function proposeConfig(
  configPath: string,
  wish: Wish & { readonly command: string },
  options: ProofOptions,
): Promise<string> {
  const answers = await proposeEvaluator(dirname(configPath), wish);
  const experiment = await draftExperiment(configPath, renderConfig(answers));
  const objective = chooseObjective(await findMetrics(experiment, answers, options), wish.metric);
  const goal = [
    `${objective.direction === "min" ? "Lower" : "Raise"} ${objective.name}, as measured by \`${wish.command}\`, without changing what the code does.`,
    wish.focus && `Concentrate on ${wish.focus} and what it calls.`,
    "The gain must hold for other inputs too, and the change must be one that a maintainer would merge.",
  ];
  return renderConfig({ ...answers, goal: goal.filter(Boolean).join(" "), objectives: [objective] });
}

/** All but the goal and the objective, for which it has stand-ins. Nothing but git is run. */
export async function proposeEvaluator(
  dir: string,
  { command, check, agent, challenger, calls = DEFAULT_CALLS, sandbox }: Wish & { readonly command: string },
): Promise<Answers & { readonly command: string }> {
  const [installed] = findInstalledAgents(process.env);
  if (!agent && !installed) {
    throw new UserError(
      `No coding agent is installed: none of ${COMMAND_LINE_TYPES.join(", ")} is on the PATH.`,
      "Install one, or name a program of your own with --agent-command.",
      "agent-unavailable",
    );
  }
  const evaluator = evaluatorFor(await openProject(dir), command, check);
  if (evaluator.check === undefined) {
    throw new UserError(
      `No tests were found in ${dir}, and without them broken code can win.`,
      "Name a command that fails when the code is wrong, with --check.",
      "bad-call",
    );
  }
  const problem = sandbox === false ? null : await findSandboxProblem();
  if (problem) {
    const remedy = `${problem.remedy} \`loreley optimize --no-sandbox\` does without.`;
    throw new UserError(problem.problem, remedy, problem.code);
  }
  const judges = await proposeProtected(dir, [evaluator.check, command]);
  return {
    ...evaluator,
    goal: "Make it faster.",
    objectives: [{ name: WALL_MS, direction: "min" }],
    sandbox,
    agents: [agent ?? { type: installed }],
    agentsAtOnce: Math.ceil(calls / CALLS_IN_A_ROW),
    protected: [...new Set([...judges, ...evaluator.protected])],
    more: { challenger },
    // Combinations of edits are jobs too, and must not end the run before its calls are made.
    budget: { agentCalls: calls, ...(4 * calls > 200 && { jobs: 4 * calls }) },
  };
}

/** The check that goes with this benchmark unless the user names one. */
export async function findTests(dir: string, command: string): Promise<string | undefined> {
  return evaluatorFor(await openProject(dir), command).check;
}

/** The experiment that `text` would describe at `configPath`, where nothing is written. */
export async function draftExperiment(configPath: string, text: string): Promise<Experiment> {
  const scratch = createScratchDir();
  try {
    // The file's name decides the experiment's.
    const savedPath = join(scratch.path, configPath.slice(dirname(configPath).length));
    await writeFile(savedPath, text);
    return await loadExperiment(configPath, savedPath);
  } finally {
    scratch.remove();
  }
}

async function findMetrics(
  experiment: Experiment,
  { check, command }: Answers & { readonly command: string },
  options: ProofOptions,
): Promise<FoundMetric[]> {
  const root = await resolveRoot(experiment, null);
  try {
    return await withTrialCheckout(experiment, options, 0, async (checkout) => {
      options.onProgress?.(`Checking a fresh checkout with: ${check}`);
      await checkout.prepare(root);
      options.onProgress?.(`Finding the metrics of: ${command}`);
      return runTrial({ dir: checkout.inner.dir, command, signal: options.signal });
    });
  } catch (error) {
    if (!(error instanceof UserError) || error.code !== "evaluation-failed") throw error;
    const uncommitted = await findUncommittedPrograms(experiment.workspace.dir, [check, command]);
    const otherwise = !(error instanceof CommitFailed)
      ? error.remedy
      : error.failure.reason === "check-failed"
        ? "Name tests that pass with --check, or write the set-up yourself with `loreley init`."
        : "Write the set-up yourself: `loreley init` makes a config that you can edit.";
    const remedy = uncommitted.length > 0 ? `Commit ${namePaths(uncommitted)}: only commits are measured.` : otherwise;
    throw new UserError(error.problem, remedy, error.code);
  }
}

function chooseObjective(metrics: readonly FoundMetric[], wanted: string | undefined): ChosenObjective {
  const [, name, direction] = /^(.*?)(?::(min|max))?$/s.exec(wanted ?? "") ?? [];
  const metric = name ? metrics.find((found) => found.name === name) : likeliestMetric(metrics);
  if (!metric) {
    const names = namePaths(metrics.map((found) => found.name));
    throw new UserError(`The benchmark has no metric "${name}".`, `Choose one of ${names}.`, "bad-call");
  }
  return { ...metric, direction: direction === "min" || direction === "max" ? direction : metric.direction };
}
