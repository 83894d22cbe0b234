import { type Budget, challengerCalls, type Ingestion, type StoredJob } from "../contract";
import { at, makesAnEdit, mendsOf, traitsOf } from "../search";
import { spendOf } from "../store";
import { Assignments } from "./briefing/assignments";
import type { AgentHealth } from "./health/agent-health";
import type { MachineHealth } from "./health/machine-health";
import { triesWithoutGain } from "./health/stall";
import type { Leases } from "./leases";
import type { SchedulerParts } from "./parts";
import type { RunLog } from "./run-log";
import type { SearchDriver } from "./search-driver";
import { toJob } from "./to-job";

/** Decides which job is planned, dispatched or ingested next. The order of these steps is what makes a run repeatable. */
export class JobFlow {
  /** Why the strategy gave no job when it was last asked. Only a new fact or a new budget can change that. */
  private refusal: "wait" | "done" | null = null;
  /** The one job that may start after the time is spent, so that the run ends with its gains combined. */
  private closingJob: number | null = null;
  private readonly places = new Assignments();

  constructor(
    private readonly parts: SchedulerParts,
    private readonly driver: SearchDriver,
    private readonly leases: Leases,
    private readonly log: RunLog,
    private readonly machine: MachineHealth,
    private readonly agents: AgentHealth,
    private readonly onIngested: (job: StoredJob, ingestion: Ingestion) => void,
    private budget: Budget,
  ) {
    if (parts.mends && ![...driver.open].some((ordinal) => this.isAskedMend(at(this.jobs, ordinal)))) driver.planMend();
  }

  setBudget(budget: Budget): void {
    this.budget = budget;
    this.refusal = null;
    this.closingJob = null;
  }

  /** Takes one step, if there is one. Without `mayStart` no job goes to the fleet. */
  step(mayStart: boolean): boolean {
    if (this.driver.takeInFacts()) this.refusal = null;
    const canStart = mayStart && !this.leases.isReceiving && this.parts.fleet.freeSlots() > 0;
    if (this.parts.config.ordering === "ordinal") {
      // Every job that can be planned is planned before the next result is ingested, so timing never changes a plan.
      return (canStart && this.dispatch()) || this.plan() || this.ingest();
    }
    return this.ingest() || (canStart && (this.dispatch() || this.plan()));
  }

  /** Why nothing more will be started, whatever the run is told; null while something could be. */
  ending(): string | null {
    const { jobs, minutes, usd, agentCalls } = this.budget;
    if (this.isOutOfTime()) {
      return this.isOver() && !this.mayPlanClosingJob() ? `The budget of ${minutes} minutes is spent.` : null;
    }
    if (this.hasJobToStart()) return null;
    if (this.isOutOfMoney() && (this.refusal || this.driver.open.size > 0)) return `The budget of $${usd} is spent.`;
    if (this.jobs.length >= jobs) return `The budget of ${jobs} jobs is spent.`;
    if (this.driver.open.size > 0 || !this.refusal) return null;
    if (this.callsLeft() === 0) return `The budget of ${agentCalls} agent calls is spent.`;
    if (this.isOutOfPatience()) {
      return `${this.parts.config.patience} tries in a row have gained nothing. Raise "budget.patience" to go on.`;
    }
    const isGenerational = this.parts.config.search.strategy === "generational";
    return isGenerational
      ? "Every population has converged or had its last generation."
      : "The search has nothing left to try.";
  }

  hasJobToStart(): boolean {
    return this.nextToDispatch() !== null || this.parts.store.state.header.additions.length > 0;
  }

  /** The time is spent, and no closing job is under way. */
  isOver(): boolean {
    return this.isOutOfTime() && !this.driver.open.has(this.closingJob ?? Number.NaN);
  }

  private isOutOfTime(): boolean {
    return !this.parts.onlyAdditions && this.log.activeMinutes >= (this.budget.minutes ?? Infinity);
  }

  private get jobs(): readonly StoredJob[] {
    return this.parts.store.state.jobs;
  }

  private isOutOfMoney(): boolean {
    return this.budget.usd !== null && spendOf(this.parts.store.state).usd >= this.budget.usd;
  }

  private isOutOfPatience(): boolean {
    const { config, store } = this.parts;
    return config.patience !== null && triesWithoutGain(store.state, this.driver.standings) >= config.patience;
  }

  /** Undefined without agents. */
  private callsLeft(): number | undefined {
    const { agentCalls } = this.budget;
    return agentCalls === null ? undefined : Math.max(0, agentCalls - spendOf(this.parts.store.state).agentCalls);
  }

  private mayPlanClosingJob(): boolean {
    return this.closingJob === null && this.driver.open.size === 0 && this.jobs.length < this.budget.jobs;
  }

  private plan(): boolean {
    const { config, store, onlyAdditions } = this.parts;
    if (this.isOutOfTime()) {
      if (!this.mayPlanClosingJob()) return false;
      this.closingJob = this.jobs.length;
      this.driver.planNext({ finishing: true, jobsLeft: 1 });
      return true;
    }
    const [addition] = store.state.header.additions;
    if (addition) {
      this.driver.planAddition(addition);
      return true;
    }
    const jobsLeft = this.budget.jobs - this.jobs.length;
    if (this.driver.open.size >= config.maxUnfinishedJobs || jobsLeft <= 0 || onlyAdditions || this.refusal)
      return false;
    const callsLeft = this.callsLeft();
    const canChallenge = this.agents.isFree(config.challenger?.name ?? "");
    const calls = canChallenge ? challengerCalls(config, this.budget.agentCalls ?? 0) : 0;
    const challenger = config.challenger && { name: config.challenger.name, calls };
    const finishing = callsLeft === 0 || this.isOutOfMoney() || this.isOutOfPatience();
    const { agentsAtOnce } = config;
    const answer = this.driver.planNext({ finishing, jobsLeft, callsLeft, challenger, agentsAtOnce });
    if (typeof answer === "string") this.refusal = answer;
    return true;
  }

  private nextToDispatch(mayStart: (agent: string) => boolean = () => true): StoredJob | null {
    for (const ordinal of this.driver.open) {
      const job = at(this.jobs, ordinal);
      if (job.result || this.leases.holds(ordinal) || (this.isOutOfTime() && ordinal !== this.closingJob)) continue;
      const { role, agent } = traitsOf(job.plan);
      if (role === "addition" || (agent !== null && this.isAskedMend(job) && mayStart(agent))) return job;
      const isOverBudget = ordinal >= this.budget.jobs || (agent !== null && this.isOutOfMoney());
      if (!isOverBudget && !this.parts.onlyAdditions && (agent === null || mayStart(agent))) return job;
    }
    return null;
  }

  private isAskedMend({ plan }: StoredJob): boolean {
    return this.parts.mends === true && mendsOf(plan).length > 0;
  }

  private dispatch(): boolean {
    const standIn = this.agents.freeAgent();
    const job = this.nextToDispatch((agent) => standIn !== null || this.agents.isFree(agent));
    if (!job) return false;
    const { agent } = traitsOf(job.plan);
    if (standIn !== null && agent !== null && !this.agents.isFree(agent)) this.driver.reassign(job, standIn);
    const { config, store } = this.parts;
    const team = { places: this.places, hasCompany: this.hasCompany(job) };
    this.leases.dispatch(toJob(job.ordinal, config, store.state, this.driver.standings, team));
    return true;
  }

  private hasCompany(job: StoredJob): boolean {
    const { config, fleet } = this.parts;
    const isAtWork = (other: number): boolean =>
      other !== job.ordinal && makesAnEdit(at(this.jobs, other).plan) && !at(this.jobs, other).result;
    const room = Math.min(config.maxUnfinishedJobs, config.agentsAtOnce ?? Infinity, fleet.freeSlots());
    const mayFollow = room > 1 && Boolean(this.callsLeft());
    return mayFollow || [...this.driver.open].some(isAtWork);
  }

  private ingest(): boolean {
    const { config, onlyAdditions } = this.parts;
    let isFirst = true;
    for (const ordinal of this.driver.open) {
      const job = at(this.jobs, ordinal);
      const hasItsTurn = !onlyAdditions && (isFirst || config.ordering === "arrival");
      isFirst = false;
      // The user's own commit is a new input, so it waits for no other job.
      if (!job.result || !(hasItsTurn || traitsOf(job.plan).role === "addition" || this.isAskedMend(job))) continue;
      if (this.machine.doubts(ordinal)) continue;
      this.refusal = null;
      this.onIngested(job, this.driver.ingest(job, job.result));
      return true;
    }
    return false;
  }
}
