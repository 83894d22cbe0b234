// Agents run tests, profilers and benchmarks of their own, and beside those no timing means much. So an agent's busy
// processes queue for the evaluator's lock like any check, and are suspended while they wait. Only on Linux.

import { setTimeout as sleep } from "node:timers/promises";
import { signalProcess, watchMarked, withEvaluatorLock } from "../host";

const POLL_MS = 100;
/** What starts this early is the agent's own program, whose connections must stay alive. */
const START_MS = 3000;
/** A process is busy when it uses this much of a core. On a crowded machine it may not get more. */
const BUSY_SHARE = 0.25;
/** After a turn of this length, others that wait come first. */
const TURN_MS = 10_000;
/** A suspended process may hold something that the measurement needs. */
const LONGEST_WAIT_MS = 60_000;
/** A script's next command usually follows at once, so a turn outlasts a short gap. */
const IDLE_POLLS = 4;

export interface Turns {
  /** Such time is not the agent's own. */
  isWaiting(): boolean;
  /** Nothing is suspended once this settles. */
  end(): Promise<void>;
}

/** Watches the processes that carry `mark`. */
export function takeTurns(mark: string): Turns {
  const end = new AbortController();
  const { signal } = end;
  const cpuMsByProcess = watchMarked(mark);
  const suspended = new Set<number>();
  let own = new Set<number>();
  let before = new Map<number, number>();

  async function nextBusy(): Promise<number[]> {
    await sleep(POLL_MS, undefined, { signal });
    const [earlier, now] = [before, cpuMsByProcess()];
    before = now;
    const isBusy = (pid: number, cpuMs: number): boolean => cpuMs - (earlier.get(pid) ?? 0) >= BUSY_SHARE * POLL_MS;
    return [...now].flatMap(([pid, cpuMs]) => (!own.has(pid) && isBusy(pid, cpuMs) ? [pid] : []));
  }

  function suspend(pids: readonly number[]): void {
    for (const pid of pids) if (signalProcess(pid, "SIGSTOP")) suspended.add(pid);
  }

  function resume(): void {
    for (const pid of suspended) signalProcess(pid, "SIGCONT");
    suspended.clear();
  }

  async function runTurn(): Promise<void> {
    resume();
    const endMs = performance.now() + TURN_MS;
    for (let idle = 0; idle < IDLE_POLLS && performance.now() < endMs; )
      idle = (await nextBusy()).length ? 0 : idle + 1;
  }

  async function queue(busy: readonly number[]): Promise<void> {
    const patience = AbortSignal.timeout(LONGEST_WAIT_MS);
    const request = {
      mode: "shared",
      signal: AbortSignal.any([signal, patience]),
      onWait: () => suspend(busy),
    } as const;
    await withEvaluatorLock(request, runTurn).catch((error: unknown) => {
      if (error !== patience.reason) throw error;
      return runTurn();
    });
  }

  async function watch(): Promise<never> {
    await sleep(START_MS, undefined, { signal });
    own = new Set(cpuMsByProcess().keys());
    for (;;) {
      const busy = await nextBusy();
      if (busy.length > 0) await queue(busy);
    }
  }

  // An error is kept until the agent has ended.
  const watching = (process.platform === "linux" ? watch() : Promise.resolve(null))
    .catch((error: unknown) => (signal.aborted ? null : { error }))
    .finally(resume);
  return {
    isWaiting: () => suspended.size > 0,
    async end() {
      end.abort();
      const failed = await watching;
      if (failed) throw failed.error;
    },
  };
}
