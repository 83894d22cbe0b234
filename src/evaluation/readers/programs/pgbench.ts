import { numberOf, runsOf, type ToolReader } from "../tool";

export const pgbench: ToolReader = {
  name: "pgbench",
  mark: /^tps = /m,
  command: /\bpgbench\b/,
  hasFixedCount: (_, output) => !/^duration: \d+ s/m.test(output),
  readText: (lines) =>
    runsOf(lines, /^transaction type:/).map((text) => {
      const find = (pattern: RegExp): number => numberOf(pattern.exec(text)?.[1]);
      // Before PostgreSQL 14 a first rate included the time to connect. Failed transactions are in neither.
      const perSecond = find(/^tps = (\S+) \((?:without|excluding)/m) || find(/^tps = (\S+)/m);
      const extras = {
        requests_per_s: perSecond,
        failed_requests: find(/^number of failed transactions: (\d+)/m),
        latency_ms: find(/^latency average ?[=:] (\S+) ms/m),
      };
      return { name: "", ms: 1000 / perSecond, extras };
    }),
};
