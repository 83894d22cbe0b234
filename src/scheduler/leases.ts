import { randomUUID } from "node:crypto";
import type { Job, JobReport, JobResult, Lease, Setback } from "../contract";
import type { Heartbeat } from "../fleet";
import type { SchedulerParts } from "./parts";

export const LEASE_MS = 30_000;
const MAX_REQUEUES = 3;
/** A job that a worker has just taken or finished also looks queued, for a moment. */
const SURELY_QUEUED_MS = 3000;

export interface LeaseEvents {
  dispatched(ordinal: number): void;
  /** Must end the lease in the store before it returns. */
  reported(ordinal: number, result: JobResult): void;
  setBack(ordinal: number, setback: Setback, result: JobResult): void;
}

/** Hands jobs to the fleet under run tokens, and lets through only what comes back under the current one. */
export class Leases {
  /** The jobs that this run has dispatched, each with the time since its last heartbeat. */
  private readonly silentMs = new Map<number, number>();
  /** The jobs that wait in the fleet's own queue, each with how long it has waited. */
  private readonly queuedMs = new Map<number, number>();

  private reportsUnderway = 0;
  private baselineExpiries = 0;

  constructor(
    private readonly parts: SchedulerParts,
    private readonly events: LeaseEvents,
  ) {}

  get count(): number {
    return this.silentMs.size;
  }

  /** Whether a job does more than wait for its agent's provider. */
  get isAnyWorking(): boolean {
    const { leases } = this.parts.store.state;
    return [...this.silentMs.keys()].some((ordinal) => leases.get(ordinal)?.activity?.stage !== "rate-limited");
  }

  /** A result has come but is not stored yet. */
  get isReceiving(): boolean {
    return this.reportsUnderway > 0;
  }

  holds(ordinal: number): boolean {
    return this.silentMs.has(ordinal);
  }

  dispatch(job: Omit<Job, "token">): void {
    const { store, fleet } = this.parts;
    // A token from before a resume stays good: another machine may still be working under it.
    const token = store.state.leases.get(job.ordinal)?.token ?? randomUUID();
    store.commit({ kind: "leased", lease: { ordinal: job.ordinal, token, activity: null } });
    this.silentMs.set(job.ordinal, 0);
    this.queuedMs.delete(job.ordinal);
    this.events.dispatched(job.ordinal);
    fleet.dispatch({ ...job, token });
  }

  heartbeat({ ordinal, token, at }: Heartbeat): void {
    const { store, clock } = this.parts;
    if (!this.isCurrent({ ordinal, token }) || !this.holds(ordinal)) return;
    this.silentMs.set(ordinal, 0);
    const before = store.state.leases.get(ordinal)?.activity;
    if (at) this.queuedMs.delete(ordinal);
    else this.queuedMs.set(ordinal, this.queuedMs.get(ordinal) ?? 0);
    if (before?.stage === at?.stage && before?.host === at?.host && before?.worker === at?.worker) return;
    const activity = at && { ...at, startedAt: before?.startedAt ?? clock.now() };
    store.commit({ kind: "leased", lease: { ordinal, token, activity } });
  }

  async report(report: JobReport): Promise<void> {
    if (!this.isCurrent(report)) return;
    const { ordinal, result, setback } = report;
    this.reportsUnderway++;
    try {
      if (result.commit && !setback) await this.parts.keep(result.commit);
      if (!this.isCurrent(report)) return;
      this.parts.saveTexts(ordinal, report);
      this.silentMs.delete(ordinal);

      if (setback) {
        this.release(ordinal, { expired: false });
        this.events.setBack(ordinal, setback, result);
      } else {
        this.events.reported(ordinal, result);
      }
    } finally {
      this.reportsUnderway--;
    }
  }

  /** Queues again each job whose lease has run out, or gives it up. */
  age(elapsedMs: number): void {
    for (const [ordinal, queuedMs] of this.queuedMs) {
      if (this.holds(ordinal)) this.queuedMs.set(ordinal, queuedMs + elapsedMs);
      else this.queuedMs.delete(ordinal);
    }
    for (const [ordinal, silentMs] of [...this.silentMs]) {
      if (silentMs + elapsedMs < LEASE_MS) this.silentMs.set(ordinal, silentMs + elapsedMs);
      else this.expire(ordinal);
    }
  }

  /** A worker's death counts as an expiry of its job. Otherwise a job that kills its worker would end every later run. */
  lose(lease: Lease): void {
    if (this.isCurrent(lease)) this.expire(lease.ordinal);
  }

  /** Takes back every job, or only those that no worker has begun. */
  withdraw(which: "all" | "queued"): void {
    for (const ordinal of [...this.silentMs.keys()]) {
      if (which === "queued" && (this.queuedMs.get(ordinal) ?? 0) < SURELY_QUEUED_MS) continue;
      this.cancel(ordinal);
      this.release(ordinal, { expired: false });
    }
  }

  release(ordinal: number, { expired }: { readonly expired: boolean }): void {
    this.parts.store.commit({ kind: "released", ordinal, expired });
  }

  private expire(ordinal: number): void {
    this.cancel(ordinal);
    const expiries = this.parts.store.state.jobs[ordinal]?.expiries ?? this.baselineExpiries++;
    if (expiries < MAX_REQUEUES) this.release(ordinal, { expired: true });
    else this.events.reported(ordinal, ABANDONED);
  }

  private cancel(ordinal: number): void {
    const lease = this.parts.store.state.leases.get(ordinal);
    this.silentMs.delete(ordinal);
    if (lease) this.parts.fleet.cancel({ ordinal, token: lease.token });
  }

  isCurrent({ ordinal, token }: Lease): boolean {
    return this.parts.store.state.leases.get(ordinal)?.token === token;
  }
}

const ABANDONED: JobResult = {
  host: "",
  durationMs: 0,
  commit: null,
  failure: {
    reason: "abandoned",
    detail: `Each worker that took it died, or fell silent for ${LEASE_MS / 1000} seconds.`,
  },
  summary: null,
  usage: null,
};
