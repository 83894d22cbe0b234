// What the reader of one benchmark tool is, and the few functions that such readers share.

import type * as z from "zod";
import { convert, parseGrouped, splitUnit } from "./quantities";

/** One result of one case. A case that the tool repeats gives several. */
export interface CaseResult {
  /** Empty where the tool names nothing. */
  readonly name: string;
  /** The package, file or group. It becomes part of the name only where two cases would share one. */
  readonly scope?: string | undefined;
  /** For one operation. */
  readonly ms: number;
  /** What else the tool says of the case. */
  readonly extras?: Readonly<Partial<Record<Extra, number | undefined>>>;
}

export type Extra =
  | "bench_bytes"
  | "bench_allocs"
  | "requests_per_s"
  | "failed_requests"
  | "latency_ms"
  | "latency_p50_ms"
  | "latency_p99_ms";

export interface ToolReader {
  readonly name: string;
  /** Occurs in all of the tool's results. Output without it is not given to this reader. */
  readonly mark: RegExp;
  /** Matches a command that plainly starts the tool. */
  readonly command?: RegExp;
  /** The lines have no colours and no spaces at their ends. */
  readText(lines: readonly string[]): CaseResult[];
  /** Gets every JSON value of the output. If it finds results, those of the text are not used. */
  readJson?(values: readonly unknown[]): CaseResult[];
  /** Whether the tool was told how often to run. Most run for a set time, however fast the code is. */
  hasFixedCount?(command: string, output: string): boolean;
  /** The cases are named by text that may differ between candidates, so they are matched by their order. */
  readonly matchesByOrder?: boolean;
}

/** Matches "1,234.5 µs", for use within a pattern. */
export const TIME = String.raw`\d[\d.,'’]*(?:e[+-]?\d+)? ?(?:[pnuµμm]?s(?:ec)?|min|m|h)\b`;

/** A tool's number. Its decimal mark is a point, unless only a comma makes sense. NaN if it is none. */
export function numberOf(text: string | undefined): number {
  return parseGrouped(text ?? "", ".") ?? parseGrouped(text ?? "", ",") ?? Number.NaN;
}

/** A time such as "1.5 µs", in milliseconds. NaN if it is none. */
export function timeOf(text: string | undefined): number {
  const { number, unit } = splitUnit(text ?? "");
  // "0.0 ms" means less than 0.05 ms. A true zero would make the geometric mean zero, whatever the other cases did.
  const value = numberOf(number) || numberOf(number) + 0.5 * 10 ** -(number.split(/[.,]/)[1]?.length ?? 0);
  return toMs(value, unit);
}

export function toMs(value: number, unit: string): number {
  return convert({ value, unit }, "ms") ?? Number.NaN;
}

/** The values that have the schema's shape. */
export function matching<T>(schema: z.ZodType<T>, values: readonly unknown[]): T[] {
  return values.flatMap((value) => {
    const parsed = schema.safeParse(value);
    return parsed.success ? [parsed.data] : [];
  });
}

/** The cells of a table's row, without the borders at its ends. */
export function cellsOf(line: string, border: string): string[] {
  const cells = line.split(border).map((cell) => cell.trim());
  return cells.slice(cells[0] === "" ? 1 : 0, cells.at(-1) === "" ? -1 : undefined);
}

/** Cuts the output of several runs of a tool into one text for each. */
export function runsOf(lines: readonly string[], firstLine: RegExp): string[] {
  const starts = lines.flatMap((line, index) => (firstLine.test(line) ? [index] : []));
  return starts.map((start, index) => lines.slice(start, starts[index + 1]).join("\n"));
}
