import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import {
  type Answers,
  type ChosenObjective,
  type FoundMetric,
  findSandboxProblem,
  findUncommittedPrograms,
  guessDirection,
  guessObjective,
  type Objective,
  proposeProtected,
  runTrial,
  type Suggestions,
} from "../api";
import { COMMAND_LINE_TYPES, UserError } from "../contract";
import { formatValue, namePaths } from "../present";
import { askGenes } from "./ask-genes";
import { printable, table } from "./output";

const NONE = "none";
const MAX_METRICS_LISTED = 30;

export interface Dialogue {
  readonly tell: (text: string) => void;
  /** Gives the first suggestion for a blank answer, and "" for "none". */
  readonly ask: (question: string, suggestions?: readonly string[]) => Promise<string>;
}

/** The questions of `loreley init`. */
export async function interview(
  dir: string,
  suggestions: Suggestions,
  { input, output }: { input: Readable; output: Writable },
): Promise<Answers> {
  const reader = createInterface({ input });
  const lines = reader[Symbol.asyncIterator]();
  const tell = (text: string): void => void output.write(`${printable(text)}\n`);
  const ask: Dialogue["ask"] = async (question, [first = NONE, ...others] = []) => {
    output.write(printable(`${question}${others.length > 0 ? ` (or: ${others.join(", ")})` : ""} [${first}]: `));
    const line = await lines.next();
    if (line.done)
      throw new UserError("The input ended, and nothing was written.", "Run `loreley init` again.", "bad-call");
    const answer = line.value.trim() || first;
    return answer === NONE ? "" : answer;
  };
  try {
    return await askAll(dir, suggestions, { tell, ask });
  } finally {
    reader.close();
  }
}

async function askAll(dir: string, suggestions: Suggestions, dialogue: Dialogue): Promise<Answers> {
  const { ask, tell } = dialogue;
  tell(`Enter takes the answer in brackets; "${NONE}" leaves a part out.`);
  const goal = await ask("What should get better?");
  const setup = await ask("Command that prepares a fresh checkout", suggestions.setup);
  const check = await ask("Command that must pass, such as the tests", suggestions.check);
  const { command, metrics } = await askBenchmark(dir, suggestions.command, dialogue);
  const objectives = await askObjectives(metrics, await guessObjective(dir, command), dialogue);
  const agent = await askUntil(
    dialogue,
    `Agent: ${COMMAND_LINE_TYPES.join(", ")}, or ${NONE} to tune genes`,
    suggestions.agents,
    (answer) => answer === "" || COMMAND_LINE_TYPES.some((type) => type === answer),
  );
  const sandbox = agent ? await askSandbox(dialogue) : undefined;
  const proposed = (await proposeProtected(dir, [check, command])).join(", ");
  const paths = agent ? await ask("What the agent may not change", [proposed || NONE]) : proposed;
  const genes = agent ? [] : await askGenes(dir, dialogue);
  const limit = await askUntil(dialogue, agent ? "Most agent calls" : "Most jobs", [agent ? "48" : "200"], (answer) =>
    /^[1-9]\d{0,8}$/.test(answer),
  );
  return {
    goal,
    setup,
    check,
    command,
    objectives,
    sandbox,
    keep: suggestions.keep,
    agents: agent ? [{ type: agent }] : [],
    genes,
    // A comma between braces belongs to its glob.
    protected: paths
      .split(/,(?![^{]*\})/)
      .map((path) => path.trim())
      .filter(Boolean),
    budget: agent ? { agentCalls: Number(limit) } : { jobs: Number(limit) },
  };
}

async function askSandbox({ ask, tell }: Dialogue): Promise<Answers["sandbox"]> {
  const problem = await findSandboxProblem();
  if (!problem) return undefined;
  tell(problem.message);
  return /^y/i.test(await ask("Run the agent's code without a sandbox?", ["no"])) ? false : undefined;
}

async function askUntil(
  { ask, tell }: Dialogue,
  question: string,
  suggestions: readonly string[],
  accepts: (answer: string) => boolean,
): Promise<string> {
  for (;;) {
    const answer = await ask(question, suggestions);
    if (accepts(answer)) return answer;
    tell(`"${answer || NONE}" is not a possible answer.`);
  }
}

async function askBenchmark(
  dir: string,
  suggestions: readonly string[],
  dialogue: Dialogue,
): Promise<{ command: string; metrics: FoundMetric[] }> {
  const command = await dialogue.ask("Command that measures", suggestions);
  const uncommitted = await findUncommittedPrograms(dir, [command]);
  if (uncommitted.length > 0)
    dialogue.tell(`Commit ${namePaths(uncommitted)} before you start: only commits are measured.`);
  if (command === "" || !/^y/i.test(await dialogue.ask("Run it once now, here, to find its metrics?", ["yes"]))) {
    return { command, metrics: [] };
  }
  try {
    return { command, metrics: await runTrial({ dir, command }) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    dialogue.tell(error.message);
    return askBenchmark(dir, [...new Set([command, ...suggestions])], dialogue);
  }
}

async function askObjectives(
  metrics: readonly FoundMetric[],
  likeliest: Objective,
  dialogue: Dialogue,
): Promise<ChosenObjective[]> {
  const find = (name: string): FoundMetric | undefined => metrics.find((metric) => metric.name === name);
  // A case's name may hold a comma.
  const split = (answer: string): string[] =>
    find(answer) ? [answer] : [...new Set(answer.split(",").map((name) => name.trim()))];
  const rows = metrics.map(({ name, value, unit, origin }) => [name, `${formatValue(value)} ${unit ?? ""}`, origin]);
  if (rows.length > 0) dialogue.tell(table(rows.slice(0, MAX_METRICS_LISTED)));
  if (rows.length > MAX_METRICS_LISTED) dialogue.tell(`and ${rows.length - MAX_METRICS_LISTED} more`);
  const names = await askUntil(
    dialogue,
    "Metrics to improve, separated by commas",
    [metrics[0]?.name ?? likeliest.name],
    (answer) => split(answer).every((name) => (metrics.length > 0 ? find(name) : name)),
  );
  const objectives: ChosenObjective[] = [];
  for (const name of split(names)) {
    const guess = find(name)?.direction ?? guessDirection(name);
    const answer = await askUntil(
      dialogue,
      `Best ${name}: max or min`,
      [guess],
      (given) => given === "max" || given === "min",
    );
    objectives.push({ name, direction: answer === "max" ? "max" : "min", rule: find(name)?.rule });
  }
  return objectives;
}
