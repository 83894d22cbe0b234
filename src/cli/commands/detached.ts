// Work that outlives its terminal: starting it, being it, and following it.
import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "commander";
import {
  type DetachOptions,
  type ExperimentWatch,
  isRunning,
  performDetached,
  readDetached,
  startDetached,
  submitRequest,
  waitForEnd,
} from "../../api";
import { type Experiment, ReportedError, UserError } from "../../contract";
import { type CommonOptions, experimentCommand, runningWatch } from "../command";
import { FailureWithResult } from "../failure";
import { followRun } from "../follow-run";
import { print, printResult, say } from "../output";
import { showProgress } from "../progress";
import { detachedText, optimizedText, runSummary } from "../results";
import { interruptible, isSameStep } from "./proof";

const POLL_MS = 250;
const LOG_INTERVAL_MS = 30_000;

export function detachOption(): Option {
  return new Option("--detach", "go on in the background, also when this terminal closes");
}

export async function detach(experiment: Experiment, options: DetachOptions, { json }: CommonOptions): Promise<void> {
  say("Starting. This returns when your code has been measured.");
  let wasStopped = false;
  const stop = (): void => {
    wasStopped = true;
    void submitRequest(experiment, { kind: "stop", now: true });
  };
  process.on("SIGINT", stop);
  const { pid, log } = await startDetached(experiment, {
    ...options,
    onNotice: ({ kind, message }) => say(kind === "warning" ? `warning: ${message}` : message),
  }).finally(() => process.off("SIGINT", stop));
  if (wasStopped) {
    // The first request may have come before the process could hear it.
    await submitRequest(experiment, { kind: "stop", now: true });
    await waitForEnd(experiment);
    throw new UserError("The start was interrupted.", "Run the command again.", "interrupted");
  }
  printResult({ json }, { pid, log }, () =>
    [
      `Running in the background as process ${pid}. Its output goes to ${log}.`,
      "`loreley attach` follows it and shows its result; `loreley stop` ends it.",
    ].join("\n"),
  );
}

export function addDetachedCommands(program: Command): void {
  experimentCommand(program, "attach", "follow a run, wherever it goes on, and show how it ended")
    .addHelpText("after", "\nCtrl-C only stops following. `loreley stop` ends the run.")
    .action(async (options: CommonOptions) => attach(await runningWatch(options), options));

  // What `startDetached` runs. Its standard output and error are the log.
  program.command("detached", { hidden: true }).action(async () => {
    if (!process.connected) throw new UserError("This command is internal.", "Use `run --detach`.", "bad-call");
    process.removeAllListeners("disconnect");
    // Until its task has come, the channel is all that keeps this process alive.
    process.channel?.ref();
    const result = await performDetached({
      begin: ({ work }) => say(`\n== ${work}, process ${process.pid}, ${new Date().toISOString()}`),
      async search(run) {
        const status = await followRun(run);
        print(runSummary(status, run.front()));
        return status;
      },
      step(title, work) {
        say(`== ${title}`);
        return interruptible(work, LOG_INTERVAL_MS);
      },
    }).finally(() => process.channel?.unref());
    if (result) print(optimizedText(result));
  });
}

async function attach(watch: ExperimentWatch, options: CommonOptions): Promise<void> {
  const { experiment } = watch;
  let step = "";
  for (;;) {
    if (isRunning(experiment)) await followSearch(watch);
    const detached = readDetached(experiment);
    if (!detached?.isLive) break;
    // Rounds and counts would fill the screen.
    if (detached.step !== null && !isSameStep(detached.step, step)) say(detached.step);
    step = detached.step ?? "";
    await sleep(POLL_MS);
  }
  await watch.refresh();
  const [status, detached] = [watch.status(), readDetached(experiment)];
  const { result, error } = detached?.end ?? {};
  if (result) return printResult(options, result, optimizedText);
  if (error && error.code !== "interrupted") throw new FailureWithResult(new ReportedError(error), status);
  if (error) say(`${error.problem} ${error.remedy}`);
  else if (detached && !detached.end) say(detachedText(detached));
  printResult(options, status, () => runSummary(status, watch.front()));
}

async function followSearch(watch: ExperimentWatch): Promise<void> {
  await watch.refresh();
  const progress = showProgress(() => watch.status());
  const said = new Set<string>();
  try {
    while (isRunning(watch.experiment)) {
      for (const warning of watch.status().warnings.filter((each) => !said.has(each))) {
        said.add(warning);
        progress.say(`warning: ${warning}`);
      }
      await sleep(POLL_MS);
      await watch.refresh();
    }
  } finally {
    progress.end();
  }
}
