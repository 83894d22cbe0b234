import { join } from "node:path";
import { type Experiment, type JobReport, ReportedError } from "../contract";
import { createLocalFleet } from "../fleet";
import { Keeper } from "../git";
import { defaultProcesses, watchLockWaits } from "../host";
import { assertRootMeasured, baselineJob } from "../scheduler";
import { preflight } from "../setup";
import { assertQueueable, followWithCopy } from "../store";

export interface WorkerOptions {
  readonly packageDir: string;
  readonly queue: string;
  readonly processes?: number | undefined;
  inform(message: string): void;
  finished(report: JobReport): void;
}

export interface RunningWorker {
  readonly done: Promise<void>;
  stop(how: { readonly now: boolean }): void;
}

/** Lends this machine to the experiment's scheduler. It writes no database, and runs only its own config's commands. */
export async function startWorker(experiment: Experiment, options: WorkerOptions): Promise<RunningWorker> {
  const { config, workspace } = experiment;
  const { packageDir, queue, inform, finished, processes = defaultProcesses(config) } = options;
  assertQueueable(config);
  const { QueueWorker } = await import("../fleet/redis/queue-worker");
  let keeper: Keeper | undefined;
  const worker = await QueueWorker.start({
    url: queue,
    experiment,
    processes,
    fleet: createLocalFleet({
      experiment,
      processes,
      workerScript: join(packageDir, "dist", "worker.js"),
      env: { LORELEY_QUEUE: undefined },
    }),
    async checkSetUp(root, run) {
      for (const warning of await preflight(experiment, root, {
        processes,
        env: {},
        hasEditorModel: false,
        usesAgents: true,
      })) {
        inform(`warning: ${warning}`);
      }
      keeper ??= await Keeper.open(experiment, root, `worker-${process.pid}`);
      inform("Measuring the root on this host…");
      const report = await run({ ...baselineJob(config, root), hasSiblings: processes > 1, token: "set-up" });
      if (report?.setback?.kind === "fatal") throw new ReportedError(report.setback);
      if (report) assertRootMeasured({ config, root }, report.result);
      return report;
    },
    keep: async (commit) => keeper?.keep(commit),
    finished,
    inform,
  });
  const copy = await followWithCopy(workspace, "logs");
  const stopWatching = watchLockWaits(inform);
  const end = async (): Promise<void> => {
    stopWatching();
    await Promise.all([copy.end(), keeper?.close({ release: true })]);
  };
  return { done: worker.done.finally(end), stop: (how) => worker.stop(how) };
}
