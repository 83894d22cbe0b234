import { hostname } from "node:os";
import { Queue, Worker } from "bullmq";
import {
  type Announcement,
  type ClaimAnswer,
  type Experiment,
  type Job,
  type JobReport,
  type Lease,
  type Presence,
  type QueuedJob,
  readMessage,
  UserError,
} from "../../contract";
import { GitObjects, unbundle } from "../../git";
import { sum } from "../../search";
import type { Fleet, RemoteListener } from "../fleet";
import { type Connection, connect, isForbidden, reasonOf, refusalError } from "./connection";
import { configDigests, type Digests, digestOf } from "./digests";
import {
  announcementsKey,
  bullOptions,
  JOBS_QUEUE,
  KEY_LIFE_SECONDS,
  type Layout,
  layoutOf,
  REPORTS_QUEUE,
  SILENCE_MS,
  SYNC_MS,
} from "./layout";
import { commitsOf, failedReport, pack } from "./parcels";

const REPORTS_AT_ONCE = 8;
const CANCELLATION_LIFE_SECONDS = 3600;
/** Many jobs start from the same few bases, and packing one costs a git process. */
const BUNDLES_REMEMBERED = 64;

/** The scheduler's end of a fleet of `loreley worker` commands. BullMQ queues, locks and notices stalled jobs. */
export class RedisFleet implements Fleet<RemoteListener> {
  readonly isRemote = true;
  /** The jobs that have no report yet, by token. */
  private readonly held = new Map<string, { readonly job: Job; isBeingQueued: boolean }>();
  private readonly bundles = new Map<string, ReturnType<typeof pack>>();
  private readonly digests: Digests;
  private readonly id: string;
  private readonly layout: Layout;
  private readonly jobs: Queue<QueuedJob>;
  private readonly reports: Queue;
  private readonly objects: GitObjects;
  private readonly underway = new Set<Promise<unknown>>();
  private hosts: readonly Presence[] = [];
  private listener: RemoteListener | null = null;
  private receiver: Worker | null = null;
  private timer: NodeJS.Timeout | undefined;
  private isSyncing = false;

  private constructor(
    private readonly connection: Connection,
    private readonly experiment: Experiment,
    private readonly root: string,
  ) {
    const { config, workspace } = experiment;
    this.digests = configDigests(experiment);
    // The same after a restart, so that the reports that came meanwhile are found.
    this.id = digestOf([hostname(), workspace.copyDir, root]);
    this.layout = layoutOf(config.name, this.id);
    // The connection tells of its own errors, and a failed command rejects.
    this.jobs = new Queue<QueuedJob>(JOBS_QUEUE, bullOptions(connection, this.layout)).on("error", () => {});
    this.reports = new Queue(REPORTS_QUEUE, bullOptions(connection, this.layout)).on("error", () => {});
    this.objects = new GitObjects(workspace.top);
  }

  static async connect(url: string, experiment: Experiment, root: string): Promise<RedisFleet> {
    const fleet: RedisFleet = new RedisFleet(
      await connect(url, (message) => fleet.listener?.warn(message)),
      experiment,
      root,
    );
    return fleet;
  }

  async start(listener: RemoteListener): Promise<void> {
    const { connection } = this;
    const { subscriber, address } = connection;
    this.listener = listener;
    try {
      // A scheduler that was killed while it cleared up has left them paused.
      await Promise.all([this.jobs.resume(), this.reports.resume(), connection.subscribe(this.layout.claimChannel)]);
      subscriber.on("message", (_channel, text) => this.track(this.answerClaim(text)));
      this.receiver = new Worker(REPORTS_QUEUE, ({ data }) => this.track(this.receive(data)), {
        ...bullOptions(connection, this.layout),
        concurrency: REPORTS_AT_ONCE,
        // A report is stalled only because a scheduler was killed, which is no fault of the report.
        maxStalledCount: 1000,
        removeOnFail: { count: 0 },
      }).on("error", (error) => isForbidden(error) && this.listener?.fail(refusalError(address, error)));
      await this.sync();
    } catch (error) {
      throw error instanceof UserError ? error : refusalError(address, error);
    }
    if (this.hosts.length === 0)
      listener.inform(`Waiting for workers on ${address}: run \`loreley worker\` in any clone.`);
    this.timer = setInterval(() => this.tick(), SYNC_MS);
  }

  /** In ordinal order the plans are fixed already, so the next jobs may wait in the queue and no worker idles. */
  freeSlots(): number {
    const processes = sum(this.hosts.map((host) => host.processes));
    return Math.max(0, processes * (this.experiment.config.ordering === "ordinal" ? 2 : 1) - this.held.size);
  }

  dispatch(job: Job): void {
    this.held.set(job.token, { job, isBeingQueued: false });
    this.track(this.ensureQueued(job.token));
  }

  cancel({ token }: Lease): void {
    const { cancelled } = this.layout;
    this.held.delete(token);
    this.track(
      this.connection.redis.multi().sadd(cancelled, token).expire(cancelled, CANCELLATION_LIFE_SECONDS).exec(),
    );
    this.track(this.jobs.remove(token));
  }

  async close(): Promise<void> {
    const { redis } = this.connection;
    clearInterval(this.timer);
    this.listener = null;
    await this.connection.close(async () => {
      await Promise.all([this.receiver?.close(true), ...this.underway]);
      await redis.hdel(announcementsKey(this.experiment.config.name), this.id);
      // A job that is still held keeps its lease in the database, so its report is wanted at the next start.
      if (this.held.size > 0) return;
      await Promise.all([this.jobs.obliterate({ force: true }), this.reports.obliterate({ force: true })]);
    });
    await this.objects.close();
  }

  private tick(): void {
    // Also while Redis is away: that is no fault of a job, and must not use up its lease.
    for (const { job } of this.held.values()) {
      const [at = null] = this.hosts.flatMap(({ host, jobs }) =>
        jobs.filter(({ token }) => token === job.token).map(({ worker, stage }) => ({ host, worker, stage })),
      );
      this.listener?.heartbeat({ ordinal: job.ordinal, token: job.token, at });
    }
    if (!this.isSyncing) this.track(this.sync());
  }

  /** Writes again all that Redis should hold, so that one that lost everything is whole a moment later. */
  private async sync(): Promise<void> {
    const { redis } = this.connection;
    const key = announcementsKey(this.experiment.config.name);
    this.isSyncing = true;
    try {
      const seenAt = await this.connection.now();
      const announcement: Announcement = { root: this.root, digests: this.digests, seenAt };
      await redis.multi().hset(key, this.id, JSON.stringify(announcement)).expire(key, KEY_LIFE_SECONDS).exec();
      await this.readHosts(seenAt);
      await this.abandonFailedJobs();
      await Promise.all([...this.held.keys()].map((token) => this.ensureQueued(token)));
    } finally {
      this.isSyncing = false;
    }
  }

  private async readHosts(now: number): Promise<void> {
    const { redis } = this.connection;
    const hosts: Presence[] = [];
    for (const [id, text] of Object.entries(await redis.hgetall(this.layout.hosts))) {
      const presence = readMessage("presence", text);
      if (presence?.problem) this.listener?.warn(`A worker on ${presence.host} gave up. ${presence.problem}`);
      if (presence && !presence.problem && now - presence.seenAt < SILENCE_MS) hosts.push(presence);
      else await redis.hdel(this.layout.hosts, id);
    }
    this.hosts = hosts;
    for (const { host, baseline } of hosts) if (baseline.length > 0) this.listener?.baseline(host, baseline);
    this.listener?.freed();
  }

  private async abandonFailedJobs(): Promise<void> {
    for (const { id = "", failedReason } of await this.jobs.getFailed(0, 100)) {
      const job = this.held.get(id)?.job;
      if (job)
        await this.settle(failedReport(job, { reason: "abandoned", detail: `The queue gave it up: ${failedReason}.` }));
      await this.jobs.remove(id);
    }
  }

  private async ensureQueued(token: string): Promise<void> {
    const entry = this.held.get(token);
    if (!entry || entry.isBeingQueued) return;
    entry.isBeingQueued = true;
    try {
      // A worker adds the report before its job is removed, so one of the two exists until the report is stored.
      if ((await this.connection.redis.exists(this.jobs.toKey(token), this.reports.toKey(token))) > 0) return;
      const { job } = entry;
      const packed = await this.bundleFor(job);
      if (!this.held.has(token)) return;
      if ("reason" in packed) await this.settle(failedReport(job, packed));
      else await this.jobs.add("job", { job, digest: digestOf(this.digests), ...packed }, { jobId: token });
    } finally {
      entry.isBeingQueued = false;
    }
  }

  private bundleFor(job: Job): ReturnType<typeof pack> {
    const commits = commitsOf(job);
    const key = commits.join();
    const packed = this.bundles.get(key) ?? pack(this.experiment.workspace.top, commits, [this.root]);
    this.bundles.delete(key);
    this.bundles.set(key, packed);
    for (const oldest of [...this.bundles.keys()].slice(0, -BUNDLES_REMEMBERED)) this.bundles.delete(oldest);
    return packed;
  }

  private async receive(data: unknown): Promise<void> {
    const message = readMessage("report", data);
    if (!message) return this.listener?.warn("A malformed report was dropped from the queue.");
    const { report, bundle } = message;
    if (!this.listener?.isCurrent(report)) return;
    if (bundle) await unbundle(this.experiment.workspace.top, Buffer.from(bundle, "base64"));
    if (report.result.commit) await this.objects.read(report.result.commit);
    await this.settle(report);
  }

  private async settle(report: JobReport): Promise<void> {
    const stored = this.listener?.report(report);
    this.held.delete(report.token);
    await stored;
    this.listener?.freed();
  }

  private async answerClaim(text: string): Promise<void> {
    const question = readMessage("question", text);
    if (!question || !this.listener) return;
    const { ordinal, token, tree, commit, asker } = question;
    const answer: ClaimAnswer = { token, granted: await this.listener.claim({ ordinal, token }, tree, commit) };
    await this.connection.redis.publish(this.layout.answerChannel(asker), JSON.stringify(answer));
  }

  /** Lets `close` wait for the work, and ends the run when it fails. */
  private track(work: Promise<unknown>): Promise<unknown> {
    const tracked = work
      .catch((error: unknown) => {
        if (error instanceof UserError) this.listener?.fail(error);
        else if (isForbidden(error)) this.listener?.fail(refusalError(this.connection.address, error));
        // What Redis refuses, as while it loads or is out of memory, is tried again at the next sync.
        else this.listener?.warn(`Redis at ${this.connection.address}: ${reasonOf(error)}`);
      })
      .finally(() => this.underway.delete(tracked));
    this.underway.add(tracked);
    return tracked;
  }
}
