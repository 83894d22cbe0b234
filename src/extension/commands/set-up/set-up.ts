import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import {
  type Answers,
  type ChosenObjective,
  type FoundMetric,
  findSandboxProblem,
  findUncommittedPrograms,
  type GeneSlot,
  leftToFillIn,
  newConfigPath,
  type Objective,
  proposeProtected,
  renderConfig,
  runTrial,
  suggestSetup,
  writeNewConfig,
} from "../../../api";
import { CONFIG_FILE_NAME, identifier, UserError } from "../../../contract";
import { formatValue, namePaths } from "../../../present";
import { commandButtons, notify, output, withProgress } from "../../messages";
import { plainLine } from "../../plain-text";
import { answered, askNumber, askText, type Choice, choose, chooseMany, chooseOrType } from "../../questions";
import type { Call } from "../call";
import { askAgent } from "./ask-agent";
import { askGenes } from "./ask-genes";

export async function setUp(call: Call): Promise<void> {
  await setUpFolder(call, await askFolder());
}

/** Asks the questions and writes the config. With `chosen` genes, it needs no agent. */
export async function setUpFolder({ experiments }: Call, dir: string, chosen?: readonly GeneSlot[]): Promise<void> {
  const configPath = await askConfigPath(dir);
  const suggestions = await suggestSetup(dir, process.env);
  const goal = chosen ? undefined : await askGoal();
  const offer = (commands: readonly string[]): Choice<string>[] =>
    commands.map((value) => ({ value, label: value, icon: "terminal" }));
  const check = await chooseOrType(titleOf("Check"), "Pick or type the command that must pass, such as the tests", [
    ...offer(suggestions.check),
    { value: "", label: "No check", description: "broken code can then win", icon: "circle-slash" },
  ]);
  const { command, metrics } = await askBenchmark(dir, offer(suggestions.command));
  await askToCommit(dir, [check, command]);
  const objectives = await askObjectives(metrics);
  const agents = chosen ? [] : await askAgent(titleOf("Agent"), suggestions.agents);
  const genes = chosen ?? (agents.length > 0 ? [] : await askGenes(titleOf("Values"), dir));
  const answers: Answers = {
    goal,
    objectives,
    genes,
    setup: suggestions.setup[0],
    keep: suggestions.keep,
    check,
    command,
    agents,
    sandbox: agents.length > 0 ? await askSandbox() : undefined,
    protected: agents.length > 0 ? await askProtected(dir, [check, command]) : [],
    budget: await askBudget(agents.length > 0),
  };
  await writeNewConfig(configPath, renderConfig(answers));
  await experiments.scan();
  await experiments.show(configPath);
  await vscode.window.showTextDocument(vscode.Uri.file(configPath));

  if (agents.length === 0 && genes.length === 0) {
    notify("info", 'One step is left: put the cursor on a value in your code and run "Loreley: Tune This Constant".');
  } else {
    const advice = leftToFillIn(answers).map((item) => ` Consider setting ${item}`);
    const buttons = commandButtons({ "Start Experiment": "loreley.start" }, { experiment: configPath });
    notify("info", `The experiment is ready.${advice.join("")}`, buttons);
  }
}

function titleOf(step: string): string {
  return `Set Up Loreley: ${step}`;
}

export async function askFolder(): Promise<string> {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first)
    throw new UserError("No folder is open.", "Open the git repository that Loreley should improve.", "bad-call");
  if (others.length === 0) return first.uri.fsPath;
  return answered(await vscode.window.showWorkspaceFolderPick({ placeHolder: "Which repository?" })).uri.fsPath;
}

export async function askConfigPath(dir: string): Promise<string> {
  const usual = await newConfigPath(dir, ".");
  if (!existsSync(usual)) return usual;
  const pathOf = (name: string): string => join(dir, `${name.trim()}.${CONFIG_FILE_NAME}`);
  const validateInput = (name: string): string | null => {
    if (!identifier.safeParse(name.trim()).success) return "Use letters, digits, dashes and underscores.";
    return existsSync(pathOf(name)) || name.trim() === "default" ? "An experiment of that name exists." : null;
  };
  const prompt = `This folder has a ${CONFIG_FILE_NAME} already. Name the new experiment.`;
  return pathOf(await askText({ title: titleOf("Name"), prompt, validateInput }));
}

function askGoal(): Promise<string> {
  return askText({
    title: titleOf("Goal"),
    prompt: "What should get better? An agent reads this; to tune values only, leave it empty.",
    placeHolder: "Make parse() faster without changing its output.",
  });
}

/** Asks again while the trial run fails, so that the earlier answers are not lost. */
async function askBenchmark(
  dir: string,
  choices: readonly Choice<string>[],
  placeholder = "Pick or type the command that measures your code. It will run once now",
): Promise<{ command: string; metrics: FoundMetric[] }> {
  const command = await chooseOrType(titleOf("Benchmark"), placeholder, choices);
  try {
    const metrics = await withProgress(`Running ${command} to find its metrics`, (signal) =>
      runTrial({ dir, command, signal }),
    );
    return { command, metrics };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    output().error(error.message);
    output().show(true);
    const failed = { value: command, label: command, description: "try again", icon: "refresh" };
    const others = choices.filter(({ value }) => value !== command);
    return askBenchmark(dir, [failed, ...others], plainLine(`${error.problem.split("\n")[0]} ${error.remedy}`));
  }
}

/** The trial ran in the user's folder, where a script works that a checkout of the root would lack. */
async function askToCommit(dir: string, commands: readonly string[]): Promise<void> {
  const uncommitted = await findUncommittedPrograms(dir, commands);
  if (uncommitted.length === 0) return;
  const placeholder = `Only commits are measured. Commit ${namePaths(uncommitted)} first`;
  const checksAgain = await choose(titleOf("Commit"), plainLine(placeholder), [
    { value: true, label: "I have committed it", description: "check again", icon: "git-commit" },
    {
      value: false,
      label: "Go on without it",
      description: "the commands build it, or do not need my edits",
      icon: "arrow-right",
    },
  ]);
  if (checksAgain) await askToCommit(dir, commands);
}

async function askObjectives(metrics: readonly FoundMetric[]): Promise<ChosenObjective[]> {
  const choices = metrics.map((metric, index) => ({
    value: metric,
    label: metric.name,
    description: [`now ${formatValue(metric.value)} ${metric.unit ?? ""}`.trim(), metric.origin]
      .filter(Boolean)
      .join(" · "),
    picked: index === 0,
  }));
  let chosen: FoundMetric[] = [];
  while (chosen.length === 0) chosen = await chooseMany(titleOf("Objectives"), "Tick the metrics to improve", choices);
  const objectives: ChosenObjective[] = [];
  for (const { name, direction: likely, rule } of chosen) {
    const directions: Choice<Objective["direction"]>[] = [
      { value: "max", label: `More ${name} is better`, icon: "arrow-up" },
      { value: "min", label: `Less ${name} is better`, icon: "arrow-down" },
    ];
    if (likely === "min") directions.reverse();
    objectives.push({
      name,
      rule,
      direction: await choose(titleOf("Direction"), `Which way should ${name} go?`, directions),
    });
  }
  return objectives;
}

export async function askSandbox(): Promise<Answers["sandbox"]> {
  const problem = await findSandboxProblem();
  if (!problem) return undefined;
  output().warn(problem.message);
  const keepsSandbox = await choose("Loreley: No Sandbox", plainLine(problem.problem), [
    { value: true, label: "Keep the sandbox", description: "no run starts until it works", icon: "shield" },
    { value: false, label: "Do without it", description: "the agent's code gets all your rights", icon: "unlock" },
  ]);
  return keepsSandbox ? undefined : false;
}

async function askProtected(dir: string, commands: readonly string[]): Promise<string[]> {
  const globs = await proposeProtected(dir, commands.filter(Boolean));
  const choices = globs.map((glob) => ({ value: glob, label: glob, picked: true }));
  const placeholder = "Agents may not change these: they judge the agents' work";
  return choices.length === 0 ? [] : chooseMany(titleOf("Protected Paths"), placeholder, choices);
}

async function askBudget(hasAgents: boolean): Promise<Answers["budget"]> {
  const prompt = hasAgents ? "How many agent calls may the run make?" : "How many candidates may the run try?";
  const limit = await askNumber(
    { title: titleOf("Budget"), prompt: `${prompt} You can extend this later.`, value: hasAgents ? "48" : "200" },
    { floor: 0, whole: true },
  );
  // Grafts and genes are jobs too, and must not end the run before its agent calls are made.
  return hasAgents ? { agentCalls: limit, jobs: Math.max(200, 4 * limit) } : { jobs: limit };
}
