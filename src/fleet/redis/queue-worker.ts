import { setTimeout as sleep } from "node:timers/promises";
import { type Experiment, type JobReport, messageOf, UserError } from "../../contract";
import type { Fleet } from "../fleet";
import { type Connection, connect, isForbidden, reasonOf, refusalError } from "./connection";
import { JobRunner } from "./job-runner";
import { SYNC_MS } from "./layout";
import { createMatcher, type Match } from "./matching";
import { QueueLink } from "./queue-link";

export interface QueueWorkerOptions {
  readonly url: string;
  readonly experiment: Experiment;
  /** Runs the jobs here. */
  readonly fleet: Fleet;
  readonly processes: number;
  /** Called before the first job of a root. It throws to refuse, and may give this host's measurement of the root. */
  checkSetUp(root: string, run: JobRunner["run"]): Promise<JobReport | null>;
  keep(commit: string): Promise<void>;
  finished(report: JobReport): void;
  inform(message: string): void;
}

/** Feeds a local fleet from the queue of whichever scheduler announces its experiment, until it is stopped. */
export class QueueWorker {
  /** Settles when all its processes have ended. It rejects when the set-up was refused or a process died. */
  readonly done: Promise<void>;
  private readonly runner: JobRunner;
  private readonly baselines = new Map<string, JobReport | null>();
  private link: QueueLink | null = null;
  private isStopping = false;
  private isOver = false;
  private end: (failure: { readonly error: unknown } | null) => void = () => {};

  private constructor(
    private readonly connection: Connection,
    private readonly options: QueueWorkerOptions,
  ) {
    this.runner = new JobRunner(options.fleet);
    this.done = new Promise<{ readonly error: unknown } | null>((resolve) => {
      this.end = resolve;
    }).then((failure) => this.leave(failure));
    this.work().catch((error: unknown) => this.end({ error }));
  }

  static async start(options: QueueWorkerOptions): Promise<QueueWorker> {
    return new QueueWorker(await connect(options.url, options.inform), options);
  }

  /** Unless `now`, the running jobs finish first. */
  stop({ now }: { readonly now: boolean }): void {
    this.isStopping = true;
    const finishing = now ? undefined : this.link?.end({ atOnce: false });
    Promise.resolve(finishing).then(
      () => this.end(null),
      (error: unknown) => this.end({ error }),
    );
  }

  private async work(): Promise<void> {
    const { experiment, inform } = this.options;
    const findMatch = createMatcher(this.connection, experiment);
    await this.runner.start({
      claim: async (...question) => (await this.link?.claim(...question)) ?? true,
      warn: inform,
      fail: (error) => this.end({ error }),
    });
    inform(`Waiting for the scheduler of "${experiment.config.name}" on ${this.connection.address}.`);
    for (let lastRefusal = ""; !this.isOver; await sleep(SYNC_MS)) {
      try {
        if (!this.isStopping) await this.follow(await findMatch(this.link?.match.id));
        if (!this.isOver) await this.link?.sync();
        lastRefusal = "";
      } catch (error) {
        if (error instanceof UserError) throw error;
        if (isForbidden(error)) throw refusalError(this.connection.address, error);
        // Redis refuses commands while it loads or is out of memory, so the next round tries again.
        const refusal = `Redis at ${this.connection.address}: ${reasonOf(error)} The work goes on when that is over.`;
        if (!this.isOver && refusal !== lastRefusal) inform(refusal);
        lastRefusal = refusal;
      }
      this.runner.countSilence(SYNC_MS);
    }
  }

  private async follow(match: Match | null): Promise<void> {
    const { experiment, processes, keep, finished, checkSetUp, inform } = this.options;
    // A missing announcement may only mean that Redis has restarted, so nothing changes while jobs are running.
    if (match?.id === this.link?.match.id || this.runner.activities().length > 0) return;
    if (this.link) inform("The scheduler has gone. Waiting for the next; Ctrl-C ends this worker.");
    await this.link?.end({ atOnce: false });
    const parts = { connection: this.connection, experiment, runner: this.runner, processes, keep, finished };
    const link = match && new QueueLink({ ...parts, fail: (error) => this.end({ error }) }, match);
    this.link = link;
    if (!link) return;
    const { root } = link.match;
    if (!this.baselines.has(root)) this.baselines.set(root, await checkSetUp(root, (job) => this.runner.run(job)));
    if (this.isStopping || this.isOver) return;
    await link.begin(this.baselines.get(root) ?? null);
    inform(`Taking jobs with ${processes === 1 ? "1 process" : `${processes} processes`}.`);
  }

  /**
   * After a failure the running jobs are left to stall. BullMQ counts stalls, so a job that kills every worker is given
   * up in the end.
   */
  private async leave(failure: { readonly error: unknown } | null): Promise<void> {
    this.isOver = true;
    await this.runner.close({ handBack: !failure });
    await this.connection.close(async () => {
      await this.link?.end({ atOnce: failure !== null });
      if (failure) await this.link?.sync(messageOf(failure.error));
    });
    if (failure) throw failure.error;
  }
}
