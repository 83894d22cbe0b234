import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Clock } from "./parts";

export const systemClock: Clock = {
  now: Date.now,
  every(intervalMs, callback) {
    const timer = setInterval(callback, intervalMs);
    return () => clearInterval(timer);
  },
  yieldToEvents,
};
