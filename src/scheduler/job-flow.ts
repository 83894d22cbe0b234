import type { Budget, JobResult, StoredJob, Verdict } from "../contract";
import { at } from "../search";
import { spendOf } from "../store";
import type { Leases } from "./leases";
import type { SchedulerParts } from "./parts";
import type { RunLog } from "./run-log";
import type { SearchDriver } from "./search-driver";

export interface FlowEvents {
  ingested(job: StoredJob, verdict: Verdict): void;
}

/** Decides which job is planned, dispatched or ingested next. The order of these steps is what makes a run repeatable. */
export class JobFlow {
  /** Jobs whose twin never brought a measurement, so that they must be evaluated after all. */
  private readonly mustEvaluate = new Set<number>();
  /** Why the strategy gave no job when it was last asked. Only an ingestion or a new budget can change that. */
  private refusal: "wait" | "done" | null = null;

  constructor(
    private readonly parts: SchedulerParts,
    private readonly driver: SearchDriver,
    private readonly leases: Leases,
    private readonly log: RunLog,
    private readonly events: FlowEvents,
    private budget: Budget,
  ) {}

  setBudget(budget: Budget): void {
    this.budget = budget;
    this.refusal = null;
  }

  /** Takes one step, if there is one. Without `mayStart` no job goes to the fleet. */
  step(mayStart: boolean): boolean {
    const canStart = mayStart && !this.isOutOfTime() && !this.leases.isReceiving && this.parts.fleet.freeSlots() > 0;

    if (this.parts.config.ordering === "ordinal") {
      // Planning comes before the next ingestion, always: so a job's plan depends on its ordinal and not on timing.
      return (canStart && this.dispatch()) || this.plan() || this.ingest();
    }
    return this.ingest() || (canStart && (this.dispatch() || this.plan()));
  }

  /** Why nothing more will be started, whatever the run is told; null while something could be. */
  ending(): string | null {
    const { jobs, minutes, usd, agentCalls } = this.budget;
    if (this.isOutOfTime()) return `The budget of ${minutes} minutes is spent.`;
    if (this.hasJobToStart()) return null;
    if (this.isOutOfMoney() && (this.refusal || this.driver.open.size > 0)) return `The budget of $${usd} is spent.`;
    if (this.jobs.length >= jobs) return `The budget of ${jobs} jobs is spent.`;
    if (this.driver.open.size > 0 || !this.refusal) return null;
    if (this.isOutOfCalls()) return `The budget of ${agentCalls} agent calls is spent.`;
    const isGenerational = this.parts.config.search.strategy === "generational";
    return isGenerational
      ? "Every population has converged or had its last generation."
      : "The search has nothing left to try.";
  }

  hasJobToStart(): boolean {
    return this.nextToDispatch() !== null || this.parts.store.state.header.additions.length > 0;
  }

  private get jobs(): readonly StoredJob[] {
    return this.parts.store.state.jobs;
  }

  isOutOfTime(): boolean {
    return !this.parts.onlyAdditions && this.log.activeMinutes >= (this.budget.minutes ?? Infinity);
  }

  private isOutOfMoney(): boolean {
    return this.budget.usd !== null && spendOf(this.parts.store.state).usd >= this.budget.usd;
  }

  private isOutOfCalls(): boolean {
    return this.budget.agentCalls !== null && spendOf(this.parts.store.state).agentCalls >= this.budget.agentCalls;
  }

  private plan(): boolean {
    const { config, store, onlyAdditions } = this.parts;
    const [addition] = store.state.header.additions;
    if (addition) {
      this.driver.planAddition(addition);
      return true;
    }
    const isFull = this.driver.open.size >= config.maxUnfinishedJobs || this.jobs.length >= this.budget.jobs;
    if (isFull || onlyAdditions || this.refusal) return false;
    const answer = this.driver.planNext({ finishing: this.isOutOfCalls() || this.isOutOfMoney() });
    if (typeof answer === "string") this.refusal = answer;
    return true;
  }

  private nextToDispatch(): StoredJob | null {
    for (const ordinal of this.driver.open) {
      const job = at(this.jobs, ordinal);
      if (job.result || this.leases.holds(ordinal)) continue;
      const { kind } = job.plan.variation;
      if (kind === "commit") return job;
      const isOverBudget = ordinal >= this.budget.jobs || (kind === "agent" && this.isOutOfMoney());
      if (!isOverBudget && !this.parts.onlyAdditions) return job;
    }
    return null;
  }

  private dispatch(): boolean {
    const job = this.nextToDispatch();
    if (job) this.leases.dispatch({ ...this.driver.toJob(job.ordinal), skipClaim: this.mustEvaluate.has(job.ordinal) });
    return job !== null;
  }

  private ingest(): boolean {
    const { config, onlyAdditions } = this.parts;
    let isFirst = true;
    for (const ordinal of this.driver.open) {
      const job = at(this.jobs, ordinal);
      // The user's own commit is a new input, so it waits for no other job.
      const isDue =
        job.plan.variation.kind === "commit" || (!onlyAdditions && (isFirst || config.ordering === "arrival"));
      isFirst = false;
      if (isDue && job.result && this.ingestResult(job, job.result)) return true;
    }
    return false;
  }

  private ingestResult(job: StoredJob, reported: JobResult): boolean {
    const result = this.completed(reported);
    if (result === "wait") return false;
    if (result === "evaluate") {
      this.mustEvaluate.add(job.ordinal);
      this.leases.release(job.ordinal, { expired: false });
      if (reported.usage?.usd) this.log.update({ setbackUsd: this.log.record.setbackUsd + reported.usage.usd });
      return true;
    }
    this.tell(job.ordinal, result);
    return true;
  }

  private tell(ordinal: number, result: JobResult): void {
    const verdict = this.driver.ingest(ordinal, result);
    if (result.candidate) this.leases.settle(result.candidate.tree);
    this.refusal = null;
    this.events.ingested(at(this.jobs, ordinal), verdict);
  }

  /** A job that left its tree to a later one takes over that job's measurement, and the later one is the duplicate. */
  private completed(result: JobResult): JobResult | "wait" | "evaluate" {
    const tree = result.candidate?.tree;
    if (result.measurement || result.failure || !tree || this.driver.isKnownTree(tree)) return result;
    for (const ordinal of this.driver.open) {
      const twin = at(this.jobs, ordinal).result;
      if (twin?.candidate?.tree === tree && (twin.measurement || twin.failure)) {
        return { ...result, measurement: twin.measurement, failure: twin.failure };
      }
    }
    return this.leases.isTreeInFlight(tree) ? "wait" : "evaluate";
  }
}
