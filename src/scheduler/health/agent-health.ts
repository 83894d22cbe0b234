import { type Failure, type PassingFault, ReportedError, type Setback, UserError } from "../../contract";
import { formatDuration } from "../../present";
import type { SchedulerParts } from "../parts";
import type { RunLog } from "../run-log";

const MAX_FAILURES_IN_A_ROW = 8;
const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = 10 * 60_000;
/** About twelve hours of waiting, which outlasts the usage windows of subscriptions. */
const MAX_BACKOFFS = 80;

interface Provider {
  hasAnswered: boolean;
  /** It cannot work again in this run. */
  isOut: boolean;
  backoffs: number;
  /** A wait ends by the ticks or by the clock: a provider's limit also runs out while a laptop sleeps. */
  waitMs: number;
  untilMs: number;
}

/** Notices when an agent, rather than its ideas, is what fails, and keeps jobs away from it for a while. */
export class AgentHealth {
  private failuresInARow = 0;
  private readonly providers = new Map<string, Provider>();

  constructor(
    private readonly parts: SchedulerParts,
    private readonly log: RunLog,
  ) {}

  get isAnyWaiting(): boolean {
    return [...this.providers.values()].some(({ waitMs }) => waitMs > 0);
  }

  get areAllWaiting(): boolean {
    return this.isAnyWaiting && this.freeAgent() === null;
  }

  isFree(agent: string): boolean {
    const { isOut, waitMs } = this.providerOf(agent);
    return !isOut && waitMs === 0;
  }

  /** The first of the config's agents that can take a job now. */
  freeAgent(): string | null {
    return this.parts.config.agents.find(({ name }) => this.isFree(name))?.name ?? null;
  }

  /** For each job that an agent has reported. */
  noteAnswer(agent: string): void {
    const provider = this.providerOf(agent);
    provider.hasAnswered = true;
    if (provider.waitMs === 0) provider.backoffs = 0;
  }

  /** For each ingested job of an agent. Throws when too many have failed in a row. */
  noteCall(failure: Failure | null): void {
    this.failuresInARow = failure?.reason === "agent-failed" ? this.failuresInARow + 1 : 0;
    if (this.failuresInARow < MAX_FAILURES_IN_A_ROW) return;
    throw new UserError(
      `The agents failed ${MAX_FAILURES_IN_A_ROW} jobs in a row. The last: ${failure?.detail}`,
      "`loreley logs JOB` shows an agent's output. Mend the cause and run again; the experiment resumes.",
      "agent-unavailable",
      { key: ["agents"] },
    );
  }

  /**
   * Gives the error with which the run must end, if it must. An agent that has never answered ends it even beside
   * others: that is a fault of the set-up, and the user is still there to mend it.
   */
  noteSetback(agent: string, setback: Setback): UserError | null {
    const provider = this.providerOf(agent);
    const error = setback.kind === "fatal" ? new ReportedError(setback) : this.backOff(provider, setback);
    if (!error) return null;
    const isOwn = setback.kind !== "fatal" || ["agents", "challenger"].includes(`${setback.place?.key[0]}`);
    const hasOthers = this.parts.config.agents.some(({ name }) => name !== agent && !this.providerOf(name).isOut);
    if (!isOwn || !provider.hasAnswered || !hasOthers) return error;
    if (!provider.isOut) this.log.warn(`${error.problem} The other agents go on. ${error.remedy}`);
    provider.isOut = true;
    return null;
  }

  /** Counts the waits down. */
  age(elapsedMs: number): void {
    const nowMs = this.parts.clock.now();
    for (const provider of this.providers.values()) {
      provider.waitMs = Math.max(0, Math.min(provider.waitMs - elapsedMs, provider.untilMs - nowMs));
    }
  }

  /** Starts or lengthens a wait. Jobs that meet the same limit together count once. */
  private backOff(provider: Provider, { message, retryAfterMs, unreachable }: PassingFault): UserError | null {
    if (provider.waitMs === 0) {
      if (provider.backoffs >= (unreachable && !provider.hasAnswered ? unreachable.tries : MAX_BACKOFFS)) {
        return unreachable
          ? new UserError(message, unreachable.remedy, "agent-unavailable", { key: ["agents"] })
          : new UserError(
              `After hours of waiting: ${message}`,
              "Check its quota, then run again.",
              "agent-unavailable",
            );
      }
      provider.waitMs = Math.min(FIRST_BACKOFF_MS * 2 ** provider.backoffs++, LONGEST_BACKOFF_MS);
    }
    provider.waitMs = Math.max(provider.waitMs, retryAfterMs ?? 0);
    provider.untilMs = this.parts.clock.now() + provider.waitMs;
    const note = `Waiting for the provider; trying again in ${formatDuration(provider.waitMs)}. ${message}`;
    if (this.areAllWaiting) this.log.update({ state: "paused", note });
    this.parts.notify({ kind: "info", message: note });
    return null;
  }

  private providerOf(agent: string): Provider {
    const provider = this.providers.get(agent) ?? {
      hasAnswered: false,
      isOut: false,
      backoffs: 0,
      waitMs: 0,
      untilMs: 0,
    };
    this.providers.set(agent, provider);
    return provider;
  }
}
