import * as z from "zod";
import { matching, TIME, type ToolReader, timeOf, toMs } from "../tool";

const GROUP = /^• (.+)/;
const ROW = new RegExp(String.raw`^(\S(?:.*?\S)?) +(${TIME})/iter(?! \(\+/-)`);

const run = z.object({ name: z.string(), stats: z.object({ p50: z.number() }) });
const report = z.object({
  layout: z.array(z.object({ name: z.string().nullable() })),
  benchmarks: z.array(z.object({ group: z.number(), runs: z.array(z.unknown()) })),
});

export const mitata: ToolReader = {
  name: "mitata",
  mark: /^benchmark +(?:avg|time \(avg\)) |"layout"/m,
  readText(lines) {
    let scope = "";
    return lines.flatMap((line) => {
      scope = GROUP.exec(line)?.[1] ?? scope;
      const [, name, time] = ROW.exec(line) ?? [];
      return name ? [{ name, scope, ms: timeOf(time) }] : [];
    });
  },
  readJson: (values) =>
    matching(report, values).flatMap(({ layout, benchmarks }) =>
      benchmarks.flatMap(({ group, runs }) =>
        matching(run, runs).map(({ name, stats }) => ({
          name,
          scope: layout[group]?.name ?? "",
          ms: toMs(stats.p50, "ns"),
        })),
      ),
    ),
};
