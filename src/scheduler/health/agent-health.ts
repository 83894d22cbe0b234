import { type Failure, UserError } from "../../contract";

const MAX_FAILURES_IN_A_ROW = 8;
const FIRST_BACKOFF_MS = 5000;
const LONGEST_BACKOFF_MS = 10 * 60_000;
/** About twelve hours of waiting, which outlasts the usage windows of subscriptions. */
const MAX_BACKOFFS = 80;

/** Notices when the agents, rather than their ideas, are what fails. */
export class AgentHealth {
  private failuresInARow = 0;
  private backoffs = 0;
  private waitMs = 0;

  get isBackingOff(): boolean {
    return this.waitMs > 0;
  }

  /** For each ingested job of an agent. Throws when too many have failed in a row. */
  noteCall(failure: Failure | null): void {
    this.failuresInARow = failure?.reason === "agent-failed" ? this.failuresInARow + 1 : 0;
    if (!this.isBackingOff) this.backoffs = 0;
    if (this.failuresInARow < MAX_FAILURES_IN_A_ROW) return;
    throw new UserError(
      `The agents failed ${MAX_FAILURES_IN_A_ROW} jobs in a row. The last: ${failure?.detail}`,
      "`loreley logs JOB` shows an agent's output. Mend the cause and run again; the experiment resumes.",
      "agent-unavailable",
      { key: ["agents"] },
    );
  }

  /** Starts or lengthens a pause, and gives its length. Jobs that meet the same limit together count once. */
  backOff(message: string, retryAfterMs: number | null): number {
    if (!this.isBackingOff) {
      if (this.backoffs === MAX_BACKOFFS) {
        throw new UserError(
          `The agent is still rate-limited after hours: ${message}`,
          "Check its quota, then run again.",
          "agent-unavailable",
        );
      }
      this.waitMs = Math.min(FIRST_BACKOFF_MS * 2 ** this.backoffs++, LONGEST_BACKOFF_MS);
    }
    this.waitMs = Math.max(this.waitMs, Math.min(retryAfterMs ?? 0, LONGEST_BACKOFF_MS));
    return this.waitMs;
  }

  /** Counts the pause down. */
  age(elapsedMs: number): void {
    this.waitMs = Math.max(0, this.waitMs - elapsedMs);
  }
}
