import { sum } from "../../../search";
import { numberOf, runsOf, type ToolReader, timeOf } from "../tool";
import { loadResult } from "./load";

export const wrk: ToolReader = {
  name: "wrk",
  mark: /^Requests\/sec:/m,
  command: /\bwrk\s/,
  readText: (lines) =>
    runsOf(lines, /^Running \S+ test @/).map((text) => {
      const find = (pattern: RegExp): string | undefined => pattern.exec(text)?.[1];
      return loadResult({
        perSecond: numberOf(find(/^Requests\/sec: +(\S+)/m)),
        requests: numberOf(find(/^ *(\d+) requests in /m)),
        failed: numberOf(find(/Non-2xx or 3xx responses: (\d+)/) ?? "0"),
        unanswered: sum(
          find(/^ *Socket errors: (.*)/m)
            ?.match(/\d+/g)
            ?.map(Number) ?? [],
        ),
        latencyMs: timeOf(find(/^ *Latency +(\d\S+)/m)),
        p50Ms: timeOf(find(/^ *50(?:\.0+)?% +(\S+)/m)),
        p99Ms: timeOf(find(/^ *99(?:\.0+)?% +(\S+)/m)),
      });
    }),
};
