import { type Command, Option } from "commander";
import { startRun, startWorker } from "../../api";
import { outcomeOf } from "../../contract";
import { formatDuration } from "../../present";
import { type CommonOptions, chosenExperiment, experimentCommand } from "../command";
import { onInterrupt } from "../follow-run";
import { printResult, say } from "../output";
import { maxJobsOption, processesOption, runToEnd } from "./run";

interface QueueOptions extends CommonOptions {
  readonly queue: string;
}

export function addFleetCommands(program: Command, packageDir: string): void {
  const queueOption = (): Option =>
    new Option("--queue <url>", "redis://HOST:PORT or rediss://; a URL with a password belongs in the variable")
      .env("LORELEY_QUEUE")
      .makeOptionMandatory();

  experimentCommand(program, "scheduler", "run the experiment on the workers of a Redis queue")
    .addOption(queueOption())
    .addOption(maxJobsOption())
    .action(async (options: QueueOptions & { maxJobs?: number }) => {
      const { queue, maxJobs } = options;
      await runToEnd(await startRun(await chosenExperiment(options), { packageDir, queue, maxJobs }), options);
    });

  experimentCommand(program, "worker", "take a scheduler's jobs in this clone, until Ctrl-C")
    .addOption(queueOption())
    .addOption(processesOption())
    .action(async (options: QueueOptions & { processes?: number }) => {
      const { queue, processes } = options;
      let jobs = 0;
      let lastMessage = "";
      const worker = await startWorker(await chosenExperiment(options), {
        packageDir,
        queue,
        processes,
        inform(message) {
          if (message !== lastMessage) say(message);
          lastMessage = message;
        },
        finished(report) {
          if (report.ordinal < 0) return;
          jobs++;
          lastMessage = "";
          say(`job ${report.ordinal}: ${outcomeOf(report)} after ${formatDuration(report.result.durationMs)}`);
        },
      });
      await worker.done.finally(onInterrupt(say, (now) => worker.stop({ now })));
      printResult(options, { jobs }, () => `This worker ran ${jobs} of the jobs.`);
    });
}
