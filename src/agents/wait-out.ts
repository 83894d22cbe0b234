// Waits for a provider inside a job, so that what the job has paid for is kept.

import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../present";
import type { Fault } from "./fault";

/** How long to wait in all. A job that has cost nothing yet goes back to the scheduler, which frees its worker. */
const PATIENCE_MS = { unpaid: 2500, paid: 30 * 60_000 };
const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 60_000;

export interface Waiting {
  readonly isPaid: boolean;
  readonly signal: AbortSignal;
  /** Called with the reason as a wait begins, and with null as it ends. */
  readonly onWait?: ((reason: string | null) => void) | undefined;
}

/** Repeats `attempt` while its fault is one that passes. Gives the last attempt's result. */
export async function waitOut<Result>(
  attempt: () => Promise<Result>,
  faultOf: (result: Result) => Fault | null,
  { isPaid, signal, onWait }: Waiting,
): Promise<Result> {
  let leftMs = PATIENCE_MS[isPaid ? "paid" : "unpaid"];
  for (let tries = 0; ; tries++) {
    const result = await attempt();
    const fault = faultOf(result);
    if (fault?.kind !== "rate-limit") return result;
    const delayMs = Math.max(fault.retryAfterMs ?? 0, Math.min(FIRST_DELAY_MS * 4 ** tries, LONGEST_DELAY_MS));
    if (delayMs > leftMs) return result;
    leftMs -= delayMs;
    onWait?.(`Trying again in ${formatDuration(delayMs)}. ${fault.message}`);
    await sleep(delayMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    onWait?.(null);
  }
}
