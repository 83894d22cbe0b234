import { constants, existsSync, lstatSync } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type ProofOptions, UserError } from "../../contract";
import { resolveRoot } from "../../git";
import { namePaths } from "../../present";
import { draftExperiment, proposeEvaluator, renderConfig, type Wish } from "../../setup";
import { askAgent } from "./ask-agent";

const MAX_FILES = 10;

export interface DraftedBenchmark {
  /** New in the user's checkout, from the config's folder. */
  readonly files: readonly string[];
  readonly command: string;
}

/**
 * Has an agent write a benchmark for the function `focus`, and leaves it uncommitted in the user's checkout. It is not
 * run: only commits are measured, so the user approves it by committing it.
 */
export async function draftBenchmark(
  configPath: string,
  wish: Wish & { readonly focus: string },
  options: ProofOptions,
): Promise<DraftedBenchmark> {
  const answers = await proposeEvaluator(dirname(configPath), { ...wish, command: "exit 1" });
  const experiment = await draftExperiment(configPath, renderConfig(answers));
  const prompt = [
    `Write a benchmark for ${wish.focus} in this repository. Add new files only, as few as you can, with "bench" in their names, and no dependency.`,
    "Call the real code on inputs of a realistic kind and size, drawn from the integer in the environment variable LORELEY_INPUT_SEED (0 if it is unset). Use each result, so that no call can be optimised away. One run should take about a second.",
    "Use the project's benchmark tool if it has one. Otherwise time only the calls, and print one line: METRIC time_ms=NUMBER",
    "End your answer with the shell command that runs it from this folder, on a line of this form: COMMAND: node bench.js",
  ].join("\n\n");
  const question = { name: "benchmark", kind: "edit", prompt, commit: await resolveRoot(experiment, null) } as const;
  options.onProgress?.(`The agent is drafting a benchmark for ${wish.focus}`);
  return askAgent(experiment, question, options, async ({ text, changed, added }, checkout) => {
    const { dir } = experiment.workspace;
    const command = [...text.matchAll(/^\W*COMMAND:\W*? `?(.+?)`?\s*$/gm)].at(-1)?.[1];
    const files = added.filter((file) => lstatSync(join(checkout.dir, file)).isFile());
    const taken = files.filter((file) => existsSync(join(dir, file)));
    if (changed.length > 0) throw unusable(`it changes ${namePaths(changed)}`);
    if (files.length === 0 || files.length > MAX_FILES) throw unusable(`it has ${files.length} files`);
    if (command === undefined) throw unusable('the answer has no line that starts with "COMMAND:"');
    if (taken.length > 0) throw unusable(`your checkout already has ${namePaths(taken)}`);
    for (const file of files) {
      await mkdir(dirname(join(dir, file)), { recursive: true });
      await copyFile(join(checkout.dir, file), join(dir, file), constants.COPYFILE_EXCL);
    }
    return { files, command };
  });
}

function unusable(reason: string): UserError {
  return new UserError(
    `The agent's benchmark was not kept: ${reason}.`,
    "Try again, or write a benchmark and name its command.",
    "agent-unavailable",
  );
}
