import { pipeline } from "node:stream/promises";
import { CsvError, parse } from "csv-parse";
import { codeOf, messageOf, UserError } from "../../contract";
import { plainName } from "../layout";
import { type DecimalMark, markShownBy } from "./cells";
import { isObject } from "./fields";
import type { Rows } from "./rows";
import { MAX_ROW_CHARS, textChunks } from "./text-chunks";

const DELIMITERS = [",", ";", "\t", "|"];
/** A title and notes may stand above the header. */
const MAX_HEADER_ROW = 20;

/** Reads CSV or JSON Lines, whichever the file holds. `name` is what messages call it. */
export async function readRecordsFile(path: string, name: string, rows: Rows): Promise<void> {
  const chunks = textChunks(path, name);
  try {
    const start = (await chunks.next()).value ?? "";
    if (/^\s*\[\s*(\{|$)/.test(start)) {
      throw new UserError(
        `${name} holds a JSON array.`,
        "Write one object on each line, as `jq -c '.[]'` does.",
        "bad-records",
      );
    }
    if (/^\s*\{/.test(start) || /\.(jsonl|ndjson)$/i.test(path))
      await readJsonLines(prepend(start, chunks), name, rows);
    else if (start.trim() !== "") await readCsv(start, chunks, name, rows);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    const cause = codeOf(error) === "ENOENT" ? "it does not exist" : messageOf(error);
    throw new UserError(
      `Cannot read the records in ${path}: ${cause}.`,
      'Check "evaluator.records.file".',
      "bad-records",
      { key: ["evaluator", "records", "file"] },
    );
  } finally {
    await chunks.return();
  }
}

async function* prepend(start: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield start;
  yield* rest;
}

async function readJsonLines(chunks: AsyncIterable<string>, name: string, rows: Rows): Promise<void> {
  let row = 0;
  const place = (): string => `${name}, row ${row}`;
  for await (const chunk of chunks) {
    for (const line of chunk.replace(/\n$/, "").split("\n")) {
      row++;
      if (line.trim() !== "") rows.readObject(parseObject(line, place), place);
    }
  }
}

function parseObject(line: string, place: () => string): object {
  // Python writes these words where JSON has none. Strings are matched so that they are passed over.
  const json = /NaN|Infinity/.test(line)
    ? line.replace(/"(?:[^"\\]|\\.)*"?|NaN|-?Infinity/g, (word) => (word.startsWith('"') ? word : `"${word}"`))
    : line;
  let cause = "it is another kind of value";
  try {
    const value: unknown = JSON.parse(json);
    if (isObject(value)) return value;
  } catch (error) {
    cause = messageOf(error);
  }
  throw new UserError(
    `${place()} is not a JSON object: ${cause}.`,
    "Write one whole object on each line.",
    "bad-records",
  );
}

async function readCsv(start: string, rest: AsyncIterable<string>, name: string, rows: Rows): Promise<void> {
  const lines = start.split("\n");
  const { linesAbove, delimiter } = findHeader(lines, rows.wanted);
  const table = lines.slice(linesAbove);
  const mark = findDecimalMark(table, delimiter, rows.wanted);
  let row = linesAbove;
  const place = (): string => `${name}, row ${row}`;
  let header: { readonly names: readonly string[]; readonly read: ReturnType<Rows["under"]> } | null = null;

  const readRow = (cells: string[]): null => {
    row++;
    const width = cells.findLastIndex((cell) => cell.trim() !== "") + 1;
    if (!header) {
      header = { names: cells, read: rows.under(cells, mark, place) };
    } else if (width > header.names.length) {
      throw new UserError(
        `${place()} has a value in column ${width}, but the header has ${header.names.length} columns.`,
        `Put quotes around each value that holds ${JSON.stringify(delimiter)}.`,
        "bad-records",
      );
    } else if (width > 0 && !header.names.every((title, index) => title === cells[index])) {
      header.read(cells, place);
    }
    return null;
  };
  const parser = parse({
    delimiter,
    record_delimiter: "\n",
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== "\t",
    max_record_size: MAX_ROW_CHARS,
    on_record: readRow,
  });
  await pipeline(prepend(table.join("\n"), rest), parser.resume()).catch((error: unknown) => {
    if (!(error instanceof CsvError)) throw error;
    throw new UserError(
      `${name}, row ${row + 1}, column ${Number(error.index) + 1}: a quote is opened and not closed.`,
      'Close it, and write a quote inside a value as "".',
      "bad-records",
    );
  });
}

/** The line and the delimiter that give the most of the wanted names; failing that, the most columns. */
function findHeader(lines: readonly string[], wanted: ReadonlySet<string>): { linesAbove: number; delimiter: string } {
  let best = { linesAbove: 0, delimiter: ",", merit: 0 };
  for (const [linesAbove, line] of lines.slice(0, MAX_HEADER_ROW).entries()) {
    for (const delimiter of DELIMITERS) {
      const names = new Set(line.split(delimiter).map(plainName));
      const known = [...wanted].filter((name) => names.has(name)).length;
      const merit = known + 1 - 1 / names.size;
      if (merit > best.merit) best = { linesAbove, delimiter, merit };
    }
  }
  return best;
}

/** The mark that the first rows prove. With no proof, semicolons between the columns suggest a decimal comma. */
function findDecimalMark(table: readonly string[], delimiter: string, wanted: ReadonlySet<string>): DecimalMark {
  const outsideQuotes = new RegExp(`(?:^|[${delimiter}])( *"[^"]*"|[^${delimiter}]*)`, "g");
  const [header = [], ...body] = table.map((line) =>
    [...line.matchAll(outsideQuotes)].map(([, cell = ""]) => cell.replaceAll('"', "")),
  );
  const isRead = header.map((name) => wanted.has(plainName(name)));
  const cells = body.flatMap((row) => row.filter((_, index) => isRead[index]));
  const marks = new Set(cells.flatMap((cell) => markShownBy(cell) ?? []));
  if (marks.size > 0) return marks.size === 1 ? ([...marks][0] ?? null) : null;
  return delimiter === ";" && cells.some((cell) => /\d,\d/.test(cell)) ? "," : null;
}
