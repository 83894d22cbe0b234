import { type Options, stringify } from "csv-stringify/sync";
import type { JobView } from "../contract";
import { metricOf } from "../search";

type Cell = string | number | boolean | null | undefined;
type Column = readonly [title: string, read: (job: JobView) => Cell];

/** A spreadsheet would run such text; an apostrophe keeps it text. The library's own guard misses leading spaces. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

const CSV_OPTIONS: Options = {
  cast: { boolean: String, string: (text) => (FORMULA.test(text) ? `'${text}` : text) },
  // Spreadsheets in many countries split at these too.
  quoted_match: /[;\t]/,
};

const FIELDS = [
  "ordinal",
  "island",
  "operator",
  "state",
  "reason",
  "commit",
  "base",
  "generation",
  "subject",
  "verdict",
] as const;

/** One row for each job, with a column for each metric and each gene. */
export function jobsToCsv(jobs: readonly JobView[]): string {
  const metrics = new Set(jobs.flatMap((job) => Object.keys(job.metrics ?? {})));
  const genes = Object.entries(jobs.find((job) => job.genes)?.genes ?? {});
  const taken = new Set<string>([...FIELDS, "usd"]);
  const columns: Column[] = [
    ...FIELDS.map((field): Column => [field, (job) => job[field]]),
    ["usd", (job) => job.usage?.usd],
    ...[...metrics].map(
      (name): Column => [taken.has(name) ? `metric:${name}` : name, (job) => metricOf(job.metrics ?? {}, name)],
    ),
    ...genes.flatMap(([file, values]) =>
      Object.keys(values).map(
        (key): Column => [
          `${file}:${key}`,
          (job) => {
            const value = job.genes?.[file]?.[key];
            return typeof value === "object" ? JSON.stringify(value) : value;
          },
        ],
      ),
    ),
  ];
  const rows = [columns.map(([title]) => title), ...jobs.map((job) => columns.map(([, read]) => read(job)))];
  return stringify(rows, CSV_OPTIONS);
}
