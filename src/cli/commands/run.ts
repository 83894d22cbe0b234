import { type Command, Option } from "commander";
import { MAX_PROCESSES, type Run, startRun } from "../../api";
import type { FrontMember, Status } from "../../contract";
import { countOf } from "../../present";
import { type CommonOptions, chosenExperiment, experimentCommand, wholeNumber } from "../command";
import { FailureWithResult } from "../failure";
import { followRun } from "../follow-run";
import { printResult } from "../output";
import { frontText, statusText } from "../text";

const FRONT_ROWS = 10;
const VERIFY = "`loreley verify` proves the gain";
const SERVE = "`loreley serve` tries it on live traffic";

interface RunOptions extends CommonOptions {
  readonly processes?: number;
  readonly maxJobs?: number;
}

export function addRunCommands(program: Command, packageDir: string): void {
  experimentCommand(program, "run", "start the experiment, or resume it")
    .addOption(processesOption())
    .addOption(maxJobsOption())
    .addHelpText(
      "after",
      "\nCtrl-C lets the running jobs finish; a second Ctrl-C stops now. Either way, `run` resumes.",
    )
    .action(async (options: RunOptions) => {
      const { processes, maxJobs } = options;
      const experiment = await chosenExperiment(options);
      const run = await startRun(experiment, { packageDir, processes, maxJobs });
      await runToEnd(run, options, experiment.config.evaluator.records ? SERVE : VERIFY);
    });
}

export function processesOption(): Option {
  const description = "worker processes (default: 4 with agents, else the cores, at most 4)";
  return new Option("--processes <n>", description).argParser(wholeNumber(1, MAX_PROCESSES));
}

export function maxJobsOption(): Option {
  return new Option("--max-jobs <n>", 'the total budget of jobs, in place of "budget.jobs"').argParser(wholeNumber(0));
}

/** Follows a run and prints how it ended. With --json a failed run prints its status too. */
export async function runToEnd(run: Run, options: CommonOptions, proof: string = VERIFY): Promise<void> {
  try {
    printResult(options, await followRun(run), (status) => summary(status, run.front(), proof));
  } catch (error) {
    throw new FailureWithResult(error, run.status());
  }
}

function summary(status: Status, front: readonly FrontMember[], proof: string): string {
  if (!status.root) return statusText(status);
  if (front.length === 0)
    return `${statusText(status)}\n\nNo candidate is valid yet. \`loreley jobs\` shows why each failed.`;
  const more =
    front.length > FRONT_ROWS ? `\n…and ${front.length - FRONT_ROWS} more: \`loreley front\` lists them all.` : "";
  const next =
    status.best?.ordinal === null
      ? "Nothing has beaten the root yet. `loreley jobs` shows what was tried."
      : `Next: ${status.spend.agentCalls > 0 ? "`loreley edits` shows what each edit buys, " : ""}\`loreley diff best\` shows the change, ${proof}, \`loreley branch best\` keeps it.`;
  const heading = `The front, ${countOf(front.length, "commit")}:`;
  return [statusText(status), `${heading}\n${frontText(status, front.slice(0, FRONT_ROWS))}${more}`, next].join("\n\n");
}
