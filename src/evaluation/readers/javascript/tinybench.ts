import * as z from "zod";
import { type CaseResult, cellsOf, matching, type ToolReader, timeOf } from "../tool";

/** The titles of several versions, the median's first. */
const TIME_COLUMNS = [/^Latency med(?:ian)? \(ns\)$/, /^(?:Latency av(?:g|erage)|Average Time) \(ns\)$/];
const NAME_COLUMN = /^Task name$/i;

const table = z.array(z.record(z.string(), z.unknown()));

/** Reads `bench.table()`, as `console.table` draws it or as JSON. */
export const tinybench: ToolReader = {
  name: "tinybench",
  mark: /Task [nN]ame/,
  readText(lines) {
    let columns: string[] = [];
    return lines.flatMap((line) => {
      if (!line.includes("│")) return [];
      const cells = cellsOf(line, "│").map((cell) => cell.replace(/^(['"`])(.*)\1$/, "$2"));
      if (cells.some((cell) => NAME_COLUMN.test(cell))) columns = cells;
      return cells.length === columns.length ? readRow(columns, cells) : [];
    });
  },
  readJson: (values) =>
    matching(table, values)
      .flat()
      .flatMap((row) => readRow(Object.keys(row), Object.values(row).map(String))),
};

function readRow(columns: readonly string[], cells: readonly string[]): CaseResult[] {
  const under = (title: RegExp): string | undefined => cells[columns.findIndex((column) => title.test(column))];
  const name = under(NAME_COLUMN);
  const ms = timeOf(`${TIME_COLUMNS.map(under).find(Boolean)?.split(" ")[0]} ns`);
  return name === undefined || Number.isNaN(ms) ? [] : [{ name, ms }];
}
