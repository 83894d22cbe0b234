import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Command } from "commander";
import {
  type Answers,
  createExample,
  createTemplate,
  guessObjective,
  isVacant,
  leftToFillIn,
  newConfigPath,
  proposeProtected,
  refuseExistingConfig,
  renderConfig,
  type Suggestions,
  suggestSetup,
  writeNewConfig,
} from "../../api";
import { CONFIG_FILE_NAME, UserError } from "../../contract";
import type { CommonOptions } from "../command";
import { interview } from "../interview";
import { printResult } from "../output";

interface InitOptions extends CommonOptions {
  readonly example?: string;
  readonly template?: string;
}

export function addInitCommand(program: Command, packageDir: string): void {
  program
    .command("init [dir]")
    .description("write a config for this repository, or create an example or a template in a new folder")
    .option("--example <name>", "create this example, such as circle-packing or markdown")
    .option("--template <name>", "create this template for tuning from records, such as model-routing")
    .option("--config <file>", `the file to write (default: ${CONFIG_FILE_NAME})`)
    .option("--json", "ask nothing, and print one JSON value")
    .action((dir: string | undefined, options: InitOptions) => {
      const name = options.example ?? options.template;
      return name === undefined ? setUpRepository(dir, options) : setUpStarter(packageDir, name, dir, options);
    });
}

async function setUpStarter(
  packageDir: string,
  name: string,
  named: string | undefined,
  options: InitOptions,
): Promise<void> {
  const { example, template, config } = options;
  if (example !== undefined && template !== undefined)
    throw new UserError("A folder takes an example or a template.", "Leave out one of them.", "bad-call");
  if (config !== undefined)
    throw new UserError(
      `${example === undefined ? "A template" : "An example"} brings its own set-up.`,
      "Leave out --config.",
      "bad-call",
    );
  const dir = resolve(named ?? ((await isVacant(".")) ? "." : name));
  await (example === undefined ? createTemplate : createExample)(packageDir, name, dir);
  const path = named ?? relative(".", dir);
  const enter = dir === resolve(".") ? "" : `cd ${/^[\w./\\:-]+$/.test(path) ? path : `"${path}"`} && `;
  const start = existsSync(join(dir, CONFIG_FILE_NAME)) ? "run" : "optimize";
  printResult(
    options,
    { dir, example, template },
    () => `Created ${name} in ${dir}; its README.md says more. Start it with:\n  ${enter}loreley ${start}`,
  );
}

async function setUpRepository(named: string | undefined, options: CommonOptions): Promise<void> {
  const config = await newConfigPath(process.cwd(), named, options.config);
  refuseExistingConfig(config);
  const dir = dirname(config);
  const suggestions = await suggestSetup(dir, process.env);
  const answers =
    process.stdin.isTTY && process.stderr.isTTY && !options.json
      ? await interview(dir, suggestions, { input: process.stdin, output: process.stderr })
      : await bestGuess(dir, suggestions);
  await writeNewConfig(config, renderConfig(answers));
  const left = leftToFillIn(answers);
  printResult(options, { config, leftToFillIn: left }, () => `Wrote ${config}.\n${nextSteps(left)}`);
}

/** Nobody is there to agree to a trial run, so the objective is guessed from the command. */
async function bestGuess(dir: string, { setup, check, command, keep, agents }: Suggestions): Promise<Answers> {
  return {
    objectives: [await guessObjective(dir, command[0] ?? "")],
    setup: setup[0],
    keep,
    check: check[0],
    command: command[0],
    agents: agents.slice(0, 1).map((type) => ({ type })),
    protected: await proposeProtected(dir, [...check.slice(0, 1), ...command.slice(0, 1)]),
    budget: agents.length > 0 ? { agentCalls: 48 } : { jobs: 200 },
  };
}

export function nextSteps(left: readonly string[]): string {
  if (left.length === 0) return "Look it over, then start with `loreley run`.";
  return ["Left to fill in:", ...left.map((item) => `  ${item}`), "Then start with `loreley run`."].join("\n");
}
