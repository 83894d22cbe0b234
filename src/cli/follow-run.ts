import type { Status } from "../contract/views";
import type { Run } from "../experiment/run";
import { showProgress } from "./progress";

/** Shows a run's progress until it ends. Ctrl-C lets running jobs finish; a second one, or SIGTERM, stops now. */
export async function followRun(run: Run): Promise<Status> {
  const progress = showProgress(() => run.status());
  run.onNotice((notice) => {
    if (notice.kind !== "ingested")
      progress.say(notice.kind === "warning" ? `warning: ${notice.message}` : notice.message);
  });
  let interrupts = 0;
  const stopNow = (): void => {
    progress.say("Stopping now. The unfinished jobs run again on resume.");
    run.request({ kind: "stop", now: true });
  };
  const interrupt = (): void => {
    if (++interrupts > 1) {
      stopNow();
    } else {
      progress.say("Finishing the running jobs. Press Ctrl-C again to stop now.");
      run.request({ kind: "stop", now: false });
    }
  };
  process.on("SIGINT", interrupt).on("SIGTERM", stopNow);
  try {
    return await run.done;
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", stopNow);
    progress.end();
  }
}
