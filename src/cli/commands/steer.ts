import type { Command } from "commander";
import { addCommit, startRun, submitRequest, waitForEnd } from "../../api";
import type { Request } from "../../contract";
import { shortHash } from "../../present";
import { type CommonOptions, chosenWatch, experimentCommand, runningExperiment } from "../command";
import { followRun } from "../follow-run";
import { printResult, say } from "../output";
import { jobsText } from "../text";

const NOT_RUNNING = "The experiment is not running.";

export function addSteeringCommands(program: Command, packageDir: string): void {
  experimentCommand(program, "stop", "end a run in another terminal or in the editor, and wait for it")
    .option("--now", "kill the running jobs; they run again on resume")
    .action(async (options: CommonOptions & { now?: boolean }) => {
      const experiment = await runningExperiment(options);
      const { isRunning } = await submitRequest(experiment, { kind: "stop", now: options.now ?? false });
      if (isRunning && !options.now) say("Waiting for the running jobs. `loreley stop --now` kills them.");
      await waitForEnd(experiment);
      printResult(options, { wasRunning: isRunning }, () =>
        isRunning ? "Stopped. `loreley run` resumes." : NOT_RUNNING,
      );
    });

  const send = async (options: CommonOptions, request: Request, ifRunning: string, ifNot: string): Promise<void> => {
    const { isRunning } = await submitRequest(await runningExperiment(options), request);
    printResult(options, { isRunning }, () => (isRunning ? ifRunning : ifNot));
  };
  experimentCommand(program, "pause", "start no more jobs until `resume`").action((options: CommonOptions) =>
    send(options, { kind: "pause" }, "Pausing: the running jobs finish, and no more start.", NOT_RUNNING),
  );
  experimentCommand(program, "resume", "go on after `pause`").action((options: CommonOptions) =>
    send(options, { kind: "resume" }, "Resuming.", `${NOT_RUNNING} \`loreley run\` starts it again.`),
  );
  experimentCommand(program, "hint <text...>", "add advice to the agents' next prompts").action(
    (words: string[], options: CommonOptions) =>
      send(
        options,
        { kind: "hint", text: words.join(" ") },
        "The next prompts will hold the hint.",
        "The next run's prompts will hold the hint.",
      ),
  );

  experimentCommand(program, "add <commit>", "enter a commit of your own as a candidate")
    .option("--island <id>", "the island that it joins (default: the first)")
    .action(async (revision: string, options: CommonOptions & { island?: string }) => {
      const watch = await chosenWatch(options);
      const { commit, run } = await addCommit(watch, revision, { packageDir, island: options.island }, startRun);
      if (run) await followRun(run);
      await watch.refresh();
      const job = run && watch.jobs().findLast((job) => job.operator === "user" && job.state !== "pending");
      printResult(options, { commit, job: job ?? null }, () =>
        job
          ? jobsText(watch.status(), [job])
          : `${shortHash(commit)} is queued; \`loreley jobs\` will show its result.`,
      );
    });
}
