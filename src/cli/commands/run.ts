import { type Command, Option } from "commander";
import { MAX_PROCESSES, type Run, startRun } from "../../api";
import { type CommonOptions, chosenExperiment, experimentCommand, wholeNumber } from "../command";
import { FailureWithResult } from "../failure";
import { followRun } from "../follow-run";
import { printResult } from "../output";
import { runSummary } from "../results";
import { detach, detachOption } from "./detached";

const SERVE = "`loreley serve` tries it on live traffic";

interface RunOptions extends CommonOptions {
  readonly processes?: number;
  readonly maxJobs?: number;
  readonly detach?: boolean;
}

export function addRunCommands(program: Command, packageDir: string): void {
  experimentCommand(program, "run", "start the experiment, or resume it")
    .addOption(processesOption())
    .addOption(maxJobsOption())
    .addOption(detachOption())
    .addHelpText(
      "after",
      "\nCtrl-C lets the running jobs finish; a second Ctrl-C stops now. Either way, `run` resumes.",
    )
    .action(async (options: RunOptions) => {
      const { processes, maxJobs } = options;
      const experiment = await chosenExperiment(options);
      if (options.detach) return detach(experiment, { packageDir, processes, maxJobs }, options);
      const run = await startRun(experiment, { packageDir, processes, maxJobs });
      await runToEnd(run, options, experiment.config.evaluator.records ? SERVE : undefined);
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
export async function runToEnd(run: Run, options: CommonOptions, proof?: string): Promise<void> {
  try {
    printResult(options, await followRun(run), (status) => runSummary(status, run.front(), proof));
  } catch (error) {
    throw new FailureWithResult(error, run.status());
  }
}
