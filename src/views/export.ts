import type { JobView } from "../contract";
import { metricOf } from "../search";

type Cell = string | number | boolean | null | undefined;
type Column = readonly [title: string, read: (job: JobView) => Cell];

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
  return rows.map((row) => `${row.map(toCsvField).join(",")}\n`).join("");
}

function toCsvField(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet would run text that starts like a formula; the apostrophe keeps it text.
  const text = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
