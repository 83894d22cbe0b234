import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { Queue, UnrecoverableError, Worker } from "bullmq";
import {
  type ClaimQuestion,
  type Experiment,
  isBaseline,
  type Job,
  type JobReport,
  type Lease,
  type Presence,
  type QueuedReport,
  readMessage,
} from "../../contract";
import { unbundle } from "../../git";
import { NO_FACTS } from "../../search";
import { type Connection, isForbidden, refusalError, within } from "./connection";
import { digestOf } from "./digests";
import type { JobRunner } from "./job-runner";
import { bullOptions, JOBS_QUEUE, type Layout, layoutOf, REPORTS_QUEUE, SILENCE_MS } from "./layout";
import type { Match } from "./matching";
import { commitsOf, pack } from "./parcels";

/** A scheduler that is slower than this to answer costs at worst one evaluation too many. */
const CLAIM_PATIENCE_MS = 5000;

export interface QueueLinkParts {
  readonly connection: Connection;
  readonly experiment: Experiment;
  readonly runner: JobRunner;
  readonly processes: number;
  /** Protects a commit from git's garbage collection in this clone. */
  keep(commit: string): Promise<void>;
  finished(report: JobReport): void;
  fail(error: unknown): void;
}

/** Connects a worker to one announced experiment: it takes jobs from one queue and puts reports into another. */
export class QueueLink {
  private readonly id = randomUUID();
  private readonly layout: Layout;
  /** The commits that need no unpacking. */
  private readonly kept = new Set<string>();
  private readonly answers = new Map<string, (granted: boolean) => void>();
  private taker: Worker | null = null;
  private reports: Queue<QueuedReport> | null = null;
  private baseline: JobReport | null = null;
  private isLeaving = false;

  constructor(
    private readonly parts: QueueLinkParts,
    readonly match: Match,
  ) {
    this.layout = layoutOf(parts.experiment.config.name, match.id);
  }

  /** `baseline` is this host's own measurement of the root, which also answers the scheduler's job for that. */
  async begin(baseline: JobReport | null): Promise<void> {
    const { connection, processes } = this.parts;
    this.baseline = baseline;
    connection.subscriber.on("message", this.hearAnswer);
    await connection.subscribe(this.layout.answerChannel(this.id));
    const options = bullOptions(connection, this.layout);
    // The connection tells of its own errors, and a lost lock only means that another worker has the job too.
    this.reports = new Queue<QueuedReport>(REPORTS_QUEUE, options).on("error", () => {});
    this.taker = new Worker(JOBS_QUEUE, ({ data }) => this.take(data), { ...options, concurrency: processes });
    this.taker.on("error", (error) => isForbidden(error) && this.parts.fail(refusalError(connection.address, error)));
  }

  /** Says that this worker is there, and gives up the jobs that the scheduler has. */
  async sync(problem: string | null = null): Promise<void> {
    const { connection, runner, processes } = this.parts;
    const { hosts, cancelled } = this.layout;
    const jobs = runner.activities();
    const presence: Presence = {
      host: hostname(),
      processes: this.isLeaving ? 0 : processes,
      jobs,
      baseline:
        this.baseline?.result.facts?.measurements.flatMap(({ purpose, metrics }) =>
          purpose === "search" ? [metrics] : [],
        ) ?? [],
      problem,
      seenAt: await connection.now(),
    };
    await connection.redis
      .multi()
      .hset(hosts, this.id, JSON.stringify(presence))
      .pexpire(hosts, 6 * SILENCE_MS)
      .exec();
    await Promise.all(
      jobs.map(async ({ token }) => (await connection.redis.sismember(cancelled, token)) && runner.giveUp(token)),
    );
  }

  /** With no scheduler to ask, the tree is evaluated, and ingestion finds the duplicate later. */
  async claim({ ordinal, token }: Lease, tree: string, commit: string): Promise<boolean> {
    const question: ClaimQuestion = { ordinal, token, tree, commit, asker: this.id };
    const answer = new Promise<boolean>((resolve) => this.answers.set(token, resolve));
    const asked = this.parts.connection.redis.publish(this.layout.claimChannel, JSON.stringify(question));
    const heard = asked.then(
      (listeners) => listeners === 0 || answer,
      () => true,
    );
    const granted = await within(CLAIM_PATIENCE_MS, heard);
    this.answers.delete(token);
    return granted ?? true;
  }

  /** Takes no more jobs. Unless `atOnce`, it waits until the reports of those that run are in the queue. */
  async end({ atOnce }: { readonly atOnce: boolean }): Promise<void> {
    const { redis, subscriber, unsubscribe, persist } = this.parts.connection;
    this.isLeaving = true;
    await this.taker?.close(atOnce);
    subscriber.off("message", this.hearAnswer);
    await Promise.all([this.reports?.close(), unsubscribe(this.layout.answerChannel(this.id))]);
    if (!atOnce) await persist(() => redis.hdel(this.layout.hosts, this.id));
  }

  private readonly hearAnswer = (_channel: string, text: string): void => {
    const answer = readMessage("answer", text);
    if (answer) this.answers.get(answer.token)?.(answer.granted);
  };

  /** A job that ends here without a report is queued again by the scheduler, if it still wants it. */
  private async take(data: unknown): Promise<void> {
    const message = readMessage("job", data);
    if (!message) throw new UnrecoverableError("it is malformed");
    const { job, digest, bundle } = message;
    if (digest !== digestOf(this.match.digests) || job.root !== this.match.root) return;
    try {
      const { redis, persist } = this.parts.connection;
      if (await persist(() => redis.sismember(this.layout.cancelled, job.token))) return;
      const report =
        isBaseline(job) && this.baseline ? { ...this.baseline, token: job.token } : await this.run(job, bundle);
      if (report) await this.send(job, report);
    } catch (error) {
      this.parts.fail(error);
    }
  }

  private async run(job: Job, bundle: string | null): Promise<JobReport | null> {
    const { experiment, runner } = this.parts;
    const commits = commitsOf(job);
    if (bundle && commits.some((commit) => !this.kept.has(commit))) {
      await unbundle(experiment.workspace.top, Buffer.from(bundle, "base64"));
    }
    await this.keep(commits);
    return runner.run(job);
  }

  private async keep(commits: readonly string[]): Promise<void> {
    await Promise.all(commits.map(this.parts.keep));
    for (const commit of commits) this.kept.add(commit);
  }

  private async send(job: Job, report: JobReport): Promise<void> {
    const commit = report.result.commit;
    const packed = await pack(this.parts.experiment.workspace.top, commit ? [commit] : [], [
      job.root,
      ...commitsOf(job),
    ]);
    const message: QueuedReport =
      "reason" in packed
        ? {
            report: { ...report, result: { ...report.result, commit: null, facts: NO_FACTS, failure: packed } },
            bundle: null,
          }
        : { report, ...packed };
    await this.parts.connection.persist(async () => this.reports?.add("report", message, { jobId: job.token }));
    if (commit) await this.keep([commit]);
    this.parts.finished(message.report);
  }
}
