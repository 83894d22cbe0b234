import * as z from "zod";
import { median } from "../../../search";
import { matching, TIME, type ToolReader, timeOf } from "../tool";

const RESULT = new RegExp(String.raw`^(?:(.+): |\.*)(?:Mean \+- std dev|Median \+- MAD): +(${TIME}) \+- `);

const metadata = z.object({ name: z.string().optional(), unit: z.string().optional() }).default({});
const report = z.object({
  metadata,
  benchmarks: z.array(z.object({ metadata, runs: z.array(z.object({ values: z.array(z.number()).default([]) })) })),
});

export const pyperf: ToolReader = {
  name: "pyperf",
  mark: /Mean \+- std dev|Median \+- MAD|"runs"/,
  command: /\bpyperf\s/,
  hasFixedCount: (command) => /\s(?:-l\s*|--loops[\s=]+)[1-9]/.test(command),
  readText(lines) {
    const results = lines.flatMap((line) => {
      const [, name = "", time] = RESULT.exec(line) ?? [];
      return time ? [{ name, ms: timeOf(time), isMedian: line.includes("Median +- MAD") }] : [];
    });
    // `pyperf stats` prints both for each benchmark.
    return results.some(({ isMedian }) => isMedian) ? results.filter(({ isMedian }) => isMedian) : results;
  },
  readJson: (values) =>
    matching(report, values).flatMap((suite) =>
      suite.benchmarks.flatMap((benchmark) => {
        const { name = "", unit = "second" } = { ...suite.metadata, ...benchmark.metadata };
        const seconds = benchmark.runs.flatMap((run) => run.values);
        return unit === "second" && seconds.length > 0 ? [{ name, ms: 1000 * median(seconds) }] : [];
      }),
    ),
};
