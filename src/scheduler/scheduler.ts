import {
  type Budget,
  type ExperimentFacts,
  type Ingestion,
  type JobResult,
  messageOf,
  ReportedError,
  type Request,
  type Setback,
  type StoredJob,
  type StoredRun,
  UserError,
} from "../contract";
import type { RemoteListener } from "../fleet";
import { TAKING_TURNS } from "../host";
import { clamp, ROOT_ORDINAL, traitsOf } from "../search";
import { assertResumable, drainInbox, isStored, type Steering, toChange } from "../store";
import { assertRootMeasured, baselineJob } from "./baseline";
import { AgentHealth } from "./health/agent-health";
import { findEvaluatorWarnings } from "./health/evaluator-warnings";
import { findDisagreement } from "./health/host-baselines";
import { MachineHealth } from "./health/machine-health";
import { noteStall } from "./health/stall";
import { JobFlow } from "./job-flow";
import { Leases } from "./leases";
import type { SchedulerParts } from "./parts";
import { profileWarnings, wantsProfiles } from "./profiling";
import { RunLog } from "./run-log";
import { SearchDriver } from "./search-driver";

const TICK_MS = 200;
/** A longer gap between ticks is a sleeping laptop or a clock that was set: it costs no lease and no budget. */
const LONGEST_TICK_MS = 2000;
/** Steps follow each other without a break for this long at most. */
const LONGEST_TURN_MS = 10;

/** One run of an experiment, from its start or resume to its end. */
export class Scheduler {
  private readonly log: RunLog;
  private readonly leases: Leases;
  private readonly agents: AgentHealth;
  private search: { readonly driver: SearchDriver; readonly flow: JobFlow; readonly machine: MachineHealth } | null =
    null;
  private budget: Budget;
  private stop: "after-running-jobs" | "now" | null = null;
  private isPausedByUser = false;
  private failure: { readonly error: unknown } | null = null;
  private comingFailure: { readonly error: unknown } | null = null;
  private isOver = false;
  private unspentMs = 0;
  private wake: () => void = () => {};

  constructor(private readonly parts: SchedulerParts) {
    assertResumable(parts.store.state, parts.config);
    this.budget = parts.config.budget;
    this.log = new RunLog(parts);
    this.agents = new AgentHealth(parts, this.log);
    this.leases = new Leases(parts, {
      dispatched: (ordinal) => this.search?.machine.noteDispatch(ordinal),
      reported: (ordinal, result) => this.storeResult(ordinal, result),
      setBack: (ordinal, setback, result) => this.setBack(ordinal, setback, result),
    });
  }

  /** Resolves when the run has stopped or finished and its fleet is gone; rejects when it failed. */
  async run(): Promise<void> {
    const { fleet, store } = this.parts;
    const before = this.log.stored;
    const stopTicking = this.startTicking();
    try {
      this.log.update({ state: "running", note: null, budget: this.budget, warnings: [] });
      for (const lease of [...store.state.leases.values()])
        store.commit({ kind: "leased", lease: { ...lease, activity: null } });
      await this.readInbox();
      if (store.state.header.experiment) this.startSearch();
      await fleet.start(this.listener());
      await this.work();
      this.failure ??= this.comingFailure;
    } catch (error) {
      this.failure ??= { error };
    }
    stopTicking();
    this.attempt(() => this.recordEnd(before));
    this.isOver = true;
    await fleet.close();
    if (this.failure) throw this.failure.error;
    await store.durable();
  }

  request(request: Request): void {
    const { store } = this.parts;
    this.attempt(() => (isStored(request) ? store.commit(toChange(store.state, request)) : this.steer(request)));
  }

  warn(message: string): void {
    this.attempt(() => this.log.warn(message));
  }

  private async work(): Promise<void> {
    const { clock } = this.parts;
    for (let turnStart = clock.now(); !this.failure && this.stop !== "now"; ) {
      const woken = new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      if (this.unspentMs > 0) await this.passTime();
      if (this.step()) {
        if (Math.abs(clock.now() - turnStart) < LONGEST_TURN_MS) continue;
        await clock.yieldToEvents();
      } else if (this.leases.count === 0 && !this.leases.isReceiving && this.hasEnded()) {
        return;
      } else {
        await woken;
      }
      turnStart = clock.now();
    }
  }

  private step(): boolean {
    const { config, root, fleet } = this.parts;
    const mayStart = !this.failure && !this.stop && !this.isPaused();
    if (this.search) {
      const { flow, machine } = this.search;
      return (
        (machine.doubtsPaidJob && this.tryRoot()) || flow.step(mayStart && !machine.holdsJobsBack) || this.tryRoot()
      );
    }
    if (!mayStart || this.leases.count > 0 || fleet.freeSlots() === 0) return false;
    const profiling = { base: false, commit: wantsProfiles(config) };
    this.leases.dispatch({ ...baselineJob(config, root), hasSiblings: fleet.freeSlots() > 1, profiling });
    return true;
  }

  /** Measures the root again, if that would tell a fault of the machine from a candidate's. */
  private tryRoot(): boolean {
    const { config, root, fleet } = this.parts;
    if (!this.search || this.isPaused() || this.leases.isReceiving || this.leases.holds(ROOT_ORDINAL)) return false;
    const { flow, machine } = this.search;
    if (fleet.isRemote && (this.stop || flow.isOver())) {
      // The queue may have no worker left, and the run must end.
      const { hasDoubts } = machine;
      machine.trustAll();
      return hasDoubts;
    }
    const wantsTrial = machine.wantsTrial({
      hasWorkLeft: !this.hasEnded(),
      isFinished: !this.stop && this.leases.count === 0 && this.hasEnded(),
      isRunning: (ordinal) => this.leases.holds(ordinal),
    });
    if (!wantsTrial || fleet.freeSlots() === 0) return false;
    this.leases.dispatch({ ...baselineJob(config, root), rounds: 1 });
    return true;
  }

  private hasEnded(): boolean {
    if (this.stop) return true;
    if (!this.search || this.search.machine.hasDoubts) return false;
    const { flow } = this.search;
    return this.parts.onlyAdditions ? !flow.hasJobToStart() : flow.ending() !== null;
  }

  private isPaused(): boolean {
    return this.isPausedByUser || this.agents.areAllWaiting;
  }

  private startSearch(baseline?: ExperimentFacts): void {
    const { store, config, root } = this.parts;
    const driver = new SearchDriver(store, config, root, baseline);
    const onIngested = (job: StoredJob, ingestion: Ingestion): void => this.afterIngestion(job, ingestion);
    const machine = new MachineHealth(this.parts, driver.standings, baseline === undefined);
    const flow = new JobFlow(this.parts, driver, this.leases, this.log, machine, this.agents, onIngested, this.budget);
    this.search = { driver, flow, machine };
  }

  private storeResult(ordinal: number, result: JobResult): void {
    const { store } = this.parts;
    if (ordinal === ROOT_ORDINAL) {
      this.leases.release(ordinal, { expired: false });
      if (this.search) this.search.machine.noteTrial(result);
      else {
        assertRootMeasured(this.parts, result);
        this.startSearch(result.facts);
        for (const warning of profileWarnings(result.facts?.checks ?? [])) this.log.warn(warning);
      }
    } else {
      store.commit({ kind: "reported", ordinal, result });
      this.search?.machine.noteResult(ordinal, result);
      const agent = this.agentOf(ordinal);
      if (agent !== null) this.agents.noteAnswer(agent);
    }
  }

  private afterIngestion({ ordinal, plan, result }: StoredJob, { failure, suspicion }: Ingestion): void {
    const { config, store, notify } = this.parts;
    notify({ kind: "ingested", ordinal });
    if (this.search) noteStall(ordinal, config, store.state, this.search.driver.standings, this.log);
    if (suspicion) this.log.warn(`Job ${ordinal} looks too good: ${suspicion}`);
    const warnings = result && this.search ? findEvaluatorWarnings(this.search.driver.standings, result) : [];
    for (const warning of warnings) this.log.warn(warning);
    const { agent, role } = traitsOf(plan);
    if (role === "challenge" && result?.facts?.checks.some((check) => check.result === "failed")) {
      this.log.warn(`Job ${ordinal} has refuted a leader. ${result.summary ?? ""}`);
    }
    if (agent === null) return;
    if (failure?.reason !== "agent-failed" && (result?.usage?.usd ?? null) === null) {
      const problem = `The agent "${agent}" reports no cost and no "price" applies`;
      if (this.budget.usd === null) this.log.warn(`${problem}: its spend is unknown.`);
      else {
        const remedy = 'Make it report its cost or give it a "price", or limit it with "budget.agentCalls" instead.';
        const key = ["budget", "usd"];
        this.failAfterRunningJobs(
          new UserError(`${problem}, so "budget.usd" cannot limit it.`, remedy, "bad-config", { key }),
        );
      }
    }
    this.agents.noteCall(failure);
  }

  /** The calls that are under way have been paid for, so their results are waited for. */
  private failAfterRunningJobs(error: UserError): void {
    this.comingFailure ??= { error };
    this.steer({ kind: "stop", now: false });
  }

  private setBack(ordinal: number, setback: Setback, { usage }: JobResult): void {
    this.log.addSetback(usage?.usd);
    const agent = this.agentOf(ordinal);
    if (agent === null && setback.kind === "fatal") throw new ReportedError(setback);
    const error = this.agents.noteSetback(agent ?? "", setback);
    if (error) this.failAfterRunningJobs(error);
  }

  private agentOf(ordinal: number): string | null {
    const job = this.parts.store.state.jobs[ordinal];
    return job ? traitsOf(job.plan).agent : null;
  }

  private steer(request: Steering): void {
    if (request.kind === "budget") {
      this.budget = request.budget;
      this.search?.flow.setBudget(request.budget);
      this.log.update({ budget: request.budget });
    } else if (request.kind === "stop") {
      this.stop = request.now ? "now" : (this.stop ?? "after-running-jobs");
      this.log.update({ state: "stopping", note: this.stop === "now" ? null : "The running jobs finish first." });
    } else if (!this.stop) {
      this.isPausedByUser = request.kind === "pause";
      if (request.kind === "resume") this.agents.age(Infinity);
      this.log.update({ state: this.isPaused() ? "paused" : "running", note: null });
    }
  }

  private startTicking(): () => void {
    const { clock } = this.parts;
    let lastTick = clock.now();
    return clock.every(TICK_MS, () => {
      const now = clock.now();
      this.unspentMs += clamp(now - lastTick, 1, LONGEST_TICK_MS);
      lastTick = now;
      this.wake();
    });
  }

  private async passTime(): Promise<void> {
    const elapsedMs = Math.min(this.unspentMs, LONGEST_TICK_MS);
    this.unspentMs = 0;
    this.leases.age(elapsedMs);
    if (this.stop || this.isPaused() || this.search?.flow.isOver()) this.leases.withdraw("queued");
    const isHeldUp = this.isPausedByUser || this.agents.isAnyWaiting || this.leases.count > 0;
    if (!isHeldUp || this.leases.isAnyWorking) this.log.countTime(elapsedMs);
    this.agents.age(elapsedMs);
    if (this.log.stored.state === "paused" && !this.isPaused()) this.log.update({ state: "running", note: null });
    await this.readInbox();
  }

  private readInbox(): Promise<void> {
    const { inbox, store, runId } = this.parts;
    return drainInbox(inbox, store, (request, { to }) => {
      if (to.includes(runId)) this.steer(request);
    });
  }

  private recordEnd(before: StoredRun): void {
    const wasCutShort = this.leases.count > 0 || this.stop === "now" || this.search?.machine.hasDoubts;
    this.leases.withdraw("all");
    // It advises ending a process, whose id may later be another's.
    this.log.retract(TAKING_TURNS);
    if (this.failure) this.log.addSetback(this.search?.machine.giveBack());
    const ending = wasCutShort ? null : this.search?.flow.ending();
    if (this.failure) this.log.update({ state: "failed", note: messageOf(this.failure.error) });
    else if (this.parts.onlyAdditions && before.state === "finished") this.log.update({ ...before });
    else this.log.update(ending ? { state: "finished", note: ending } : { state: "stopped", note: null });
  }

  private listener(): RemoteListener {
    const { keep, store, fleet, notify } = this.parts;
    return {
      isCurrent: (lease) => this.leases.isCurrent(lease),
      heartbeat: (heartbeat) => this.attempt(() => this.leases.heartbeat(heartbeat)),
      claim: async (_lease, tree, commit) => {
        // Protect the commit from `git gc` during its evaluation. An error here is raised when the job reports.
        if (!this.isOver && !fleet.isRemote) keep(commit).catch(() => {});
        return !this.search?.driver.standings.withTree(tree);
      },
      report: async (report) => {
        try {
          if (!this.isOver) await this.leases.report(report);
          this.wake();
          // The sender drops a report once this returns, so wait for the disk, even if the report is a repeat.
          await store.durable();
        } catch (error) {
          this.fail(error);
        }
      },
      freed: () => this.wake(),
      baseline: (host, rounds) => {
        const disagreement = this.search && findDisagreement(this.search.driver.standings, host, rounds);
        if (disagreement) this.warn(disagreement);
      },
      inform: (message) => notify({ kind: "info", message }),
      warn: (message) => this.warn(message),
      fail: (error, lost) => {
        this.fail(error);
        if (lost) this.attempt(() => this.leases.lose(lost));
      },
    };
  }

  /** Runs an event's handler. An error in it fails the run, and is not thrown to the event's sender. */
  private attempt(action: () => void): void {
    try {
      if (!this.isOver) action();
    } catch (error) {
      this.fail(error);
    }
    this.wake();
  }

  private fail(error: unknown): void {
    if (!this.isOver) this.failure ??= { error };
    this.wake();
  }
}
