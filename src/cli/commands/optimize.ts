import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { createInterface } from "node:readline/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import {
  draftBenchmark,
  findSandboxProblem,
  finishExperiment,
  newConfigPath,
  type OptimizeFrontEnd,
  optimize,
  prepareOptimize,
  startRun,
  type Wish,
} from "../../api";
import { COMMAND_LINE_TYPES, type OptimizePlan, UserError } from "../../contract";
import { namePaths, planText } from "../../present";
import { type CommonOptions, chosenWatch, experimentCommand, wholeNumber } from "../command";
import { followRun } from "../follow-run";
import { printResult, say } from "../output";
import { optimizedText } from "../results";
import { detach, detachOption } from "./detached";
import { interruptible } from "./proof";
import { processesOption } from "./run";

/** With a line for each round, the plan and the verdicts would scroll out of sight. */
const PROGRESS_INTERVAL_MS = 30_000;

interface OptimizeOptions extends CommonOptions {
  readonly check?: string;
  readonly agent?: string;
  readonly agentCommand?: string;
  readonly challengerCommand?: string;
  readonly calls?: number;
  readonly metric?: string;
  readonly function?: string;
  readonly draft?: boolean;
  readonly processes?: number;
  readonly sandbox: boolean;
  readonly detach?: boolean;
  readonly yes?: boolean;
}

export function addOptimizeCommand(program: Command, packageDir: string): void {
  experimentCommand(program, "optimize", "go from a benchmark command to a verified branch")
    .argument("[command]", "the benchmark, in quotes (default: the config's, or the project's own)", notBlank)
    .option("--check <command>", "the tests (default: the project's own)", notBlank)
    .addOption(
      new Option("--agent <type>", "the coding agent (default: the first that is installed)")
        .choices(COMMAND_LINE_TYPES)
        .conflicts("agentCommand"),
    )
    .option("--agent-command <command>", "a program of your own as the agent", notBlank)
    .option("--challenger-command <command>", "a program of your own that tries to refute a gain", notBlank)
    .option("--calls <n>", "the budget of agent calls (default: 24)", wholeNumber(1, 100_000))
    .option("--metric <name>", "the metric to improve, as NAME, NAME:min or NAME:max", notBlank)
    .option("--function <name>", "the function to concentrate on", notBlank)
    .option("--draft", "only have the agent write a benchmark for --function, for you to approve")
    .addOption(processesOption())
    .option("--no-sandbox", "run the agent's code with all your rights")
    .option("--yes", "start without asking")
    .addOption(detachOption().conflicts("draft"))
    .addHelpText("after", "\nAfter Ctrl-C, the same command goes on at the step where it was stopped.")
    .action(async (command: string | undefined, options: OptimizeOptions) => {
      const configPath = await newConfigPath(process.cwd(), undefined, options.config);
      const wish = await wishOf(command, options, !existsSync(configPath));
      if (options.draft) return draft(configPath, wish, options);
      const { processes } = options;
      const frontEnd: OptimizeFrontEnd = {
        packageDir,
        hasEditorModel: false,
        processes,
        step(title, work) {
          say(`== ${title}`);
          return interruptible(work, PROGRESS_INTERVAL_MS);
        },
        approve: (plan) => approve(plan, options),
        async search(experiment) {
          say("== Searching");
          return followRun(await startRun(experiment, { packageDir, processes }));
        },
      };
      if (!options.detach) return printResult(options, await optimize(configPath, wish, frontEnd), optimizedText);
      const experiment = await prepareOptimize(configPath, wish, frontEnd);
      await detach(experiment, { work: "optimize", packageDir, processes }, options);
    });
}

export function addFinishCommand(program: Command, packageDir: string): void {
  experimentCommand(program, "finish", "verify and shrink the best candidate, then make its branch and report").action(
    async (options: CommonOptions) => {
      const watch = await chosenWatch(options);
      printResult(
        options,
        await interruptible((proof) => finishExperiment(watch, { ...proof, packageDir }), PROGRESS_INTERVAL_MS),
        optimizedText,
      );
    },
  );
}

function notBlank(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return text.trim();
}

async function wishOf(command: string | undefined, options: OptimizeOptions, isNew: boolean): Promise<Wish> {
  const { check, agent, agentCommand, challengerCommand, calls, metric } = options;
  const problem = isNew && options.sandbox && !options.yes && canAsk() ? await findSandboxProblem() : null;
  if (problem) say(problem.message);
  const isUnconfined = !options.sandbox || (problem && (await agrees("Run the agent's code without a sandbox?")));
  return {
    command,
    check,
    calls,
    metric,
    focus: options.function,
    agent: agentCommand ? { type: "command", command: agentCommand } : agent ? { type: agent } : undefined,
    challenger: challengerCommand ? { type: "command", command: challengerCommand } : undefined,
    sandbox: isUnconfined ? false : undefined,
  };
}

async function draft(configPath: string, wish: Wish, options: OptimizeOptions): Promise<void> {
  const { focus } = wish;
  if (focus === undefined || wish.command !== undefined)
    throw new UserError("--draft takes a function, and no command.", "Write --draft --function NAME.", "bad-call");
  const drafted = await interruptible((proof) => draftBenchmark(configPath, { ...wish, focus }, proof));
  const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  // Without these, the next call could find no tests or no agent.
  const flags = Object.entries({
    function: focus,
    check: options.check,
    agent: options.agent,
    "agent-command": options.agentCommand,
    "challenger-command": options.challengerCommand,
    calls: options.calls,
    metric: options.metric,
    processes: options.processes,
    config: options.config,
  }).flatMap(([name, value]) => (value === undefined ? [] : `--${name} ${quote(String(value))}`));
  if (wish.sandbox === false) flags.push("--no-sandbox");
  printResult(options, drafted, ({ files, command }) =>
    [
      `The agent wrote ${namePaths(files)} in ${dirname(configPath)}. The search will reward whatever that measures, so read it.`,
      "To approve it, commit it and run:",
      `  loreley optimize ${quote(command)} ${flags.join(" ")}`,
    ].join("\n"),
  );
}

async function approve(plan: OptimizePlan, { yes }: OptimizeOptions): Promise<void> {
  say(`\n${planText(plan)}\n`);
  const question = plan.isNew ? `Write ${basename(plan.experiment.workspace.configPath)} and start?` : "Start?";
  if (yes) return;
  if (!canAsk())
    throw new UserError("There is no terminal to ask in, so nothing was started.", "Add --yes.", "bad-call");
  if (!(await agrees(question)))
    throw new UserError("Nothing was started.", "`loreley optimize --help` lists what you can change.", "interrupted");
}

function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

function agrees(question: string): Promise<boolean> {
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    // Ctrl-C and Ctrl-D mean no.
    const refuse = (): void => resolve(false);
    reader.once("close", refuse);
    reader.question(`${question} [y/N] `).then((answer) => resolve(/^y/i.test(answer.trim())), refuse);
  }).finally(() => reader.close());
}
