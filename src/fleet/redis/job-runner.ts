import { setTimeout as sleep } from "node:timers/promises";
import type { Job, JobReport, Lease, Presence, UserError } from "../../contract";
import type { Fleet } from "../fleet";

/** The same limit as the scheduler sets for a local worker's heartbeat. */
const SILENCE_LIMIT_MS = 30_000;
const SLOT_POLL_MS = 20;

interface Running {
  readonly lease: Lease;
  readonly done: Promise<JobReport | null>;
  finish(report: JobReport | null): void;
  at: Omit<Presence["jobs"][number], "token"> | null;
  silentMs: number;
}

export interface RunnerEvents {
  claim(lease: Lease, tree: string, commit: string): Promise<boolean>;
  warn(message: string): void;
  fail(error: UserError): void;
}

/** A local fleet as a function from a job to its report. */
export class JobRunner {
  private readonly running = new Map<string, Running>();
  private isClosed = false;

  constructor(private readonly fleet: Fleet) {}

  start({ claim, warn, fail }: RunnerEvents): Promise<void> {
    return this.fleet.start({
      claim,
      warn,
      fail,
      heartbeat: ({ token, at }) => {
        const running = this.running.get(token);
        if (running && at) Object.assign(running, { at: { worker: at.worker, stage: at.stage }, silentMs: 0 });
      },
      report: async (report) => this.running.get(report.token)?.finish(report),
      freed() {},
    });
  }

  /** Null when the job was given up. A job that is delivered again while it runs gets the same report. */
  async run(job: Job): Promise<JobReport | null> {
    // A process is still busy for a moment after its job was given up.
    while (!this.isClosed && !this.running.has(job.token) && this.fleet.freeSlots() === 0) await sleep(SLOT_POLL_MS);
    const known = this.running.get(job.token);
    if (known || this.isClosed) return known?.done ?? null;
    let resolve: Running["finish"] = () => {};
    const done = new Promise<JobReport | null>((given) => {
      resolve = given;
    });
    const finish: Running["finish"] = (report) => {
      this.running.delete(job.token);
      resolve(report);
    };
    this.running.set(job.token, { lease: job, done, finish, at: null, silentMs: 0 });
    this.fleet.dispatch(job);
    return done;
  }

  activities(): Presence["jobs"] {
    return [...this.running].map(([token, { at }]) => ({ token, ...(at ?? { worker: 0, stage: "checkout" }) }));
  }

  giveUp(token: string): void {
    const running = this.running.get(token);
    if (running) this.fleet.cancel(running.lease);
    running?.finish(null);
  }

  /**
   * Gives up the jobs whose process has sent no heartbeat for too long. BullMQ cannot notice that, because the locks
   * are renewed by this process and not by the frozen one.
   */
  countSilence(elapsedMs: number): void {
    for (const [token, running] of this.running) {
      running.silentMs += elapsedMs;
      if (running.silentMs >= SILENCE_LIMIT_MS) this.giveUp(token);
    }
  }

  /**
   * Kills the running jobs. With `handBack` they end without a report, and the scheduler queues them again. Without it
   * they stay locked until BullMQ finds them stalled, which it counts against them.
   */
  close({ handBack }: { readonly handBack: boolean }): Promise<void> {
    this.isClosed = true;
    if (handBack) for (const { finish } of this.running.values()) finish(null);
    return this.fleet.close();
  }
}
