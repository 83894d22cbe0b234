import { numberOf, runsOf, type ToolReader } from "../tool";
import { loadResult } from "./load";

export const ab: ToolReader = {
  name: "ab",
  mark: /^Requests per second:/m,
  command: /(?:^|\s)ab\s+-/,
  hasFixedCount: (command) => /\s-\w*n\s*\d/.test(command) && !/\s-\w*t\s*\d/.test(command),
  readText: (lines) =>
    runsOf(lines, /^Concurrency Level:/).map((text) => {
      const find = (pattern: RegExp): number => numberOf(pattern.exec(text)?.[1]);
      // ab also calls a request failed if the page's length differs from the first's, as any changing page's does.
      const failed = (find(/^Failed requests: +(\d+)/m) || 0) - (find(/, Length: (\d+)/) || 0);
      return loadResult({
        perSecond: find(/^Requests per second: +(\S+)/m),
        requests: find(/^Complete requests: +(\d+)/m),
        failed: failed + (find(/^Non-2xx responses: +(\d+)/m) || 0),
        latencyMs: find(/^Time per request: +(\S+)/m),
        p50Ms: find(/^ *50% +(\d+)/m),
        p99Ms: find(/^ *99% +(\d+)/m),
      });
    }),
};
