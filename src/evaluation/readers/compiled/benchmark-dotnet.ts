import * as z from "zod";
import { type CaseResult, cellsOf, matching, type ToolReader, timeOf, toMs } from "../tool";

/** Each class has a table of its own, below the names of the reports that were written for it. */
const REPORT_FILE = /results[\\/](.+?)-report/;
/** A job that the user did not name gets random letters. */
const RANDOM_JOB = /^Job-[A-Z]{6}$/;

const report = z.object({
  Benchmarks: z.array(
    z.object({
      Type: z.string().optional(),
      Method: z.string(),
      Parameters: z.string().default(""),
      Statistics: z.object({ Mean: z.number(), Median: z.number().optional() }).nullable(),
    }),
  ),
});

export const benchmarkDotNet: ToolReader = {
  name: "BenchmarkDotNet",
  mark: /\| +Mean +\||"Benchmarks"/,
  readText(lines) {
    const results: CaseResult[] = [];
    let scope = "";
    let columns: string[] = [];
    for (const line of lines) {
      scope = REPORT_FILE.exec(line)?.[1] ?? scope;
      const cells = cellsOf(line.replaceAll("**", ""), "|");
      if (cells.includes("Method") && cells.includes("Mean")) columns = cells;
      else if (cells.length !== columns.length) columns = [];
      else results.push(...readRow(cells, columns).map((row) => ({ ...row, scope })));
    }
    return results;
  },
  readJson: (values) =>
    matching(report, values).flatMap(({ Benchmarks }) =>
      Benchmarks.flatMap(({ Type, Method, Parameters, Statistics }) => {
        const name = [Method, ...Parameters.split("&").filter(Boolean)].join("/");
        return Statistics ? [{ name, scope: Type, ms: toMs(Statistics.Median || Statistics.Mean, "ns") }] : [];
      }),
    ),
};

/** The columns before "Mean" say which case it is. "Median" is there only when it differs from the mean. */
function readRow(cells: readonly string[], columns: readonly string[]): CaseResult[] {
  const ms = timeOf(cells[columns.indexOf(columns.includes("Median") ? "Median" : "Mean")]);
  const parts = cells.slice(0, columns.indexOf("Mean")).flatMap((cell, index) => {
    if (cell === "?" || RANDOM_JOB.test(cell)) return [];
    return /^(?:Type|Method)$/.test(columns[index] ?? "")
      ? cell.replace(/^'(.*)'$/, "$1")
      : `${columns[index]}=${cell}`;
  });
  return Number.isNaN(ms) ? [] : [{ name: parts.join("/"), ms }];
}
