import * as z from "zod";
import { matching, numberOf, type ToolReader } from "../tool";

/** The file, group or test above a table, with its tick and its duration. */
const TITLE = /^ *[✓√❯×] (.+?)(?: \(\d+(?: tests?)?\))?(?: \d+ms)?$/;
/** The name, the rate, seven times, the margin and the samples. The times have too few digits for quick cases. */
const ROW = /^ +(?:[·✓] )?(\S(?:.*?\S)?) +([\d,.]+)(?: +[\d,.]+){7} +±[\d.]+% +\d+/;

const upToVersion4 = z.object({
  files: z.array(
    z.object({
      groups: z.array(
        z.object({
          fullName: z.string(),
          benchmarks: z.array(z.object({ name: z.string(), mean: z.number(), median: z.number().optional() })),
        }),
      ),
    }),
  ),
});
const task = z.object({ name: z.string(), latency: z.object({ p50: z.number() }) });
const test = z.object({ fullName: z.string(), benchmarks: z.array(z.object({ tasks: z.array(task) })).default([]) });
const fromVersion5 = z.object({ testResults: z.array(z.object({ assertionResults: z.array(test) })) });

export const vitest: ToolReader = {
  name: "vitest bench",
  mark: /hz +min +max +mean|"benchmarks"/,
  command: /\bvitest\s+bench\b/,
  readText(lines) {
    let scope = "";
    return lines.flatMap((line) => {
      const [, name, hz] = ROW.exec(line) ?? [];
      if (!name) scope = TITLE.exec(line)?.[1] ?? scope;
      return name && !line.endsWith("(baseline)") ? [{ name, scope, ms: 1000 / numberOf(hz) }] : [];
    });
  },
  readJson: (values) => [
    ...matching(upToVersion4, values)
      .flatMap(({ files }) => files.flatMap(({ groups }) => groups))
      .flatMap(({ fullName, benchmarks }) =>
        benchmarks.map(({ name, mean, median }) => ({ name, scope: fullName, ms: median || mean })),
      ),
    ...matching(fromVersion5, values)
      .flatMap(({ testResults }) => testResults.flatMap(({ assertionResults }) => assertionResults))
      .flatMap(({ fullName, benchmarks }) =>
        benchmarks.flatMap(({ tasks }) =>
          tasks.map(({ name, latency }) => ({ name, scope: fullName, ms: latency.p50 })),
        ),
      ),
  ],
};
