// A timer that stands still while this process does: in a paused container or machine, or after Ctrl-Z.

const TICK_MS = 500;
/** No load delays a tick this long. */
const FROZEN_MS = 2500;

export interface AwakeTimer {
  /** Aborts when the time is up. */
  readonly signal: AbortSignal;
  /** Says whether the process was frozen at any point since the start. */
  stop(): { readonly wasFrozen: boolean };
}

export function startAwakeTimer(limitMs: number, isHeld?: () => boolean): AwakeTimer {
  const controller = new AbortController();
  let [leftMs, lastMs, wasFrozen] = [limitMs, performance.now(), false];
  const count = (): void => {
    const gapMs = performance.now() - lastMs;
    lastMs += gapMs;
    if (gapMs > FROZEN_MS) wasFrozen = true;
    else if (!isHeld?.()) leftMs -= gapMs;
  };
  const tick = (): void => {
    count();
    if (leftMs > 0) timer = setTimeout(tick, Math.min(leftMs, TICK_MS));
    else controller.abort(new DOMException("The time is up", "TimeoutError"));
  };
  let timer = setTimeout(tick, Math.min(leftMs, TICK_MS));
  return {
    signal: controller.signal,
    stop() {
      clearTimeout(timer);
      count();
      return { wasFrozen };
    },
  };
}

/** Gives `work` a signal that aborts after this much time awake. The time stands still while `isHeld`. */
export async function withTimeLimit<T>(
  limitMs: number,
  work: (timeout: AbortSignal) => Promise<T>,
  isHeld?: () => boolean,
): Promise<T> {
  const timer = startAwakeTimer(limitMs, isHeld);
  try {
    return await work(timer.signal);
  } finally {
    timer.stop();
  }
}
