// The detached process's side: it takes its task from the starter, and records how that ended.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Experiment, messageOf, type Optimized, type ProofOptions, type Status, UserError } from "../../contract";
import { type DetachedHold, holdDetached, isRunning } from "../../store";
import { searchAndFinish } from "../optimize/optimize";
import { type Run, startRun } from "../run";
import type { DetachedTask, FromDetached } from "./messages";

const POLL_MS = 100;

/** How the work is written to the log. */
export interface DetachedOutput {
  begin(task: Pick<DetachedTask, "work">): void;
  search(run: Run): Promise<Status>;
  step<T>(title: string, work: (options: ProofOptions) => Promise<T>): Promise<T>;
}

/** Gives the result of "optimize", and null for "run". */
export async function performDetached(output: DetachedOutput): Promise<Optimized | null> {
  const received = once(process, "message");
  tellStarter({ type: "ready" });
  const task: DetachedTask = (await received)[0];
  let hold: DetachedHold | undefined;
  try {
    hold = await holdDetached(task.experiment, task.work);
    output.begin(task);
    const result = await perform(task, hold, output);
    await hold.end({ result, error: null });
    tellStarter({ type: "started" });
    return result;
  } catch (thrown) {
    const error =
      thrown instanceof UserError
        ? thrown.toReport()
        : ({ code: "bug", problem: messageOf(thrown), remedy: "The log has more." } as const);
    await hold?.end({ result: null, error }).catch(() => {});
    tellStarter({ type: "failed", error });
    throw thrown;
  }
}

async function perform(
  { work, takesOver, experiment, options }: DetachedTask,
  { stopSignal, noteStep }: DetachedHold,
  output: DetachedOutput,
): Promise<Optimized | null> {
  if (takesOver) {
    tellStarter({ type: "started" });
    while (isRunning(experiment)) await sleep(POLL_MS);
  }
  const search = async (experiment: Experiment): Promise<Status> => {
    const run = await startRun(experiment, options);
    // A stop that came before the run held its lock has not reached its inbox.
    if (stopSignal.aborted) run.request({ kind: "stop", now: true });
    const timer = setInterval(() => {
      if (!run.status().root) return;
      clearInterval(timer);
      tellStarter({ type: "started" });
    }, POLL_MS);
    const onNotice: Run["onNotice"] = (listener) =>
      run.onNotice((notice) => {
        listener(notice);
        if (notice.kind !== "ingested") tellStarter({ type: "notice", ...notice });
      });
    return output.search({ ...run, onNotice }).finally(() => clearInterval(timer));
  };
  if (work === "run") return search(experiment).then(() => null);
  return searchAndFinish(experiment, {
    packageDir: options.packageDir,
    search,
    step(title, prove) {
      tellStarter({ type: "started" });
      noteStep(title);
      return output
        .step(title, ({ signal, onProgress }) =>
          prove({
            env: options.env,
            signal: AbortSignal.any([stopSignal, ...(signal ? [signal] : [])]),
            onProgress(message, share) {
              noteStep(message);
              onProgress?.(message, share);
            },
          }),
        )
        .catch((error: unknown) => {
          const isUnexplained = stopSignal.aborted && !(error instanceof UserError && error.code === "interrupted");
          throw isUnexplained
            ? new UserError("The proof was stopped.", "Optimize again to go on.", "interrupted")
            : error;
        });
    },
  });
}

/** The starter may have gone at any moment, and the work goes on without it. */
function tellStarter(message: FromDetached): void {
  if (process.connected) process.send?.(message, () => {});
}
