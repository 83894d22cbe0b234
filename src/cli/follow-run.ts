import type { Run } from "../api";
import type { Status } from "../contract";
import { showProgress } from "./progress";

/** Shows a run's progress until it ends. */
export function followRun(run: Run): Promise<Status> {
  const progress = showProgress(() => run.status());
  run.onNotice((notice) => {
    if (notice.kind === "ingested") return;
    progress.say(notice.kind === "warning" ? `warning: ${notice.message}` : notice.message);
  });
  return run.done.finally(onInterrupt(progress.say, (now) => run.request({ kind: "stop", now }))).finally(progress.end);
}

/** Ctrl-C lets running jobs finish; a second one, or SIGTERM, stops now. Gives the function that ends this. */
export function onInterrupt(say: (message: string) => void, stop: (now: boolean) => void): () => void {
  let interrupts = 0;
  const handle = (signal: NodeJS.Signals): void => {
    const now = ++interrupts > 1 || signal === "SIGTERM";
    say(
      now
        ? "Stopping now. The unfinished jobs will run again."
        : "Finishing the running jobs. Press Ctrl-C again to stop now.",
    );
    stop(now);
  };
  process.on("SIGINT", handle).on("SIGTERM", handle);
  return () => void process.off("SIGINT", handle).off("SIGTERM", handle);
}
