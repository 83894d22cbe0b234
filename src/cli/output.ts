import { stripVTControlCharacters } from "node:util";
import { clip } from "../present";

/** Text from a repository, an evaluator or an agent must not steer the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, "\n")
    .replace(/(?![\n\t])\p{Cc}/gu, "");
}

/** A command's result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Progress and errors, on standard error. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Prints `value` as JSON with --json, and else what `forPeople` makes of it. */
export function printResult<T>(options: { readonly json?: boolean }, value: T, forPeople: (value: T) => string): void {
  if (options.json) printJson(value);
  else print(forPeople(value));
}

const MAX_CELL_LENGTH = 72;

export function table(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map(toCell));
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  const line = (row: readonly string[]): string =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return cells.map((row) => line(row).trimEnd()).join("\n");
}

function toCell(text: string): string {
  return clip(printable(text).replace(/\s+/g, " "), MAX_CELL_LENGTH);
}
