import * as z from "zod";
import { matching, numberOf, type ToolReader } from "../tool";

const ROW = /^(.+) x ([\d,.]+) ops\/sec \S+% \(\d+ runs? sampled\)/;

const benchmark = z.object({ name: z.string(), hz: z.number(), stats: z.object({ mean: z.number() }) });

export const benchmarkJs: ToolReader = {
  name: "benchmark.js",
  mark: / ops\/sec |"hz"/,
  readText: (lines) =>
    lines.flatMap((line) => {
      const [, name, hz] = ROW.exec(line) ?? [];
      return name ? [{ name: name.trim(), ms: 1000 / numberOf(hz) }] : [];
    }),
  readJson: (values) => matching(benchmark, values.flat()).map(({ name, hz }) => ({ name, ms: 1000 / hz })),
};
