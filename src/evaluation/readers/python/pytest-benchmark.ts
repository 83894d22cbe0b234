import * as z from "zod";
import { type CaseResult, matching, type ToolReader, timeOf } from "../tool";

const GROUP = /- benchmark(?: '(.*)')?: \d+ tests? -/;
const HEADING = /^Name \(time in (\S+)\)(.*)/;
/** How a value compares with the best of its column, such as "(1.52)". */
const RATIO = /(?<=\d) \((?:>?[\d.]+|inf)\)(?= |$)/g;
/** With --benchmark-compare, each name ends in the run that it is from. */
const SAVED_RUN = / \(\d{4}_.*\)$/;

const report = z.object({
  benchmarks: z.array(z.object({ name: z.string(), fullname: z.string(), stats: z.object({ median: z.number() }) })),
});

export const pytestBenchmark: ToolReader = {
  name: "pytest-benchmark",
  mark: /Name \(time in |"fullname"/,
  command: /\s--benchmark-(?:only|enable)\b/,
  readText(lines) {
    const results: CaseResult[] = [];
    let [scope, unit, columns] = ["", "", [] as string[]];
    for (const line of lines) {
      const [group, heading] = [GROUP.exec(line), HEADING.exec(line)];
      if (group) scope = group[1] ?? "";
      else if (heading) [unit, columns] = [heading[1] ?? "", heading[2]?.match(/(?<= )[A-Z]\w+/g) ?? []];
      else if (line === "") columns = [];
      else if (columns.length > 0) results.push(...readRow(line, columns, unit).map((row) => ({ ...row, scope })));
    }
    return results;
  },
  readJson: (values) =>
    matching(report, values).flatMap(({ benchmarks }) =>
      benchmarks.map(({ name, fullname, stats }) => ({
        name,
        scope: fullname.slice(0, -`::${name}`.length),
        ms: 1000 * stats.median,
      })),
    ),
};

function readRow(line: string, columns: readonly string[], unit: string): CaseResult[] {
  const words = line.replace(RATIO, "").split(/ +/);
  const cells = words.slice(-columns.length);
  const name = words.slice(0, -columns.length).join(" ");
  const column = ["Median", "Mean", "Min"].map((title) => columns.indexOf(title)).find((index) => index >= 0);
  if (name === "" || column === undefined || SAVED_RUN.test(name)) return [];
  if (!cells.every((cell) => /^[\d,.;]+$/.test(cell))) return [];
  return [{ name: name.replace(/ \(NOW\)$/, ""), ms: timeOf(`${cells[column]} ${unit}`) }];
}
