// Which rows the table lists, and in what order.
import type { Row } from "../src/contract";
import { formatGain, shortHash, verdictLabel } from "../src/present";
import type { Preferences } from "./host";
import { type Model, marginFor } from "./model";
import { number, padded } from "./wording";

export interface Column {
  readonly id: string;
  readonly title: string;
  /** A CSS grid track. */
  readonly width: string;
  readonly numeric: boolean;
  /** The first click on its heading sorts this way. */
  readonly descending: boolean;
  /** Null sorts last in both directions. */
  key(row: Row): number | string | null;
  text(row: Row): string;
  /** Shown faintly after the text. */
  aside?(row: Row): string;
}

export function columnsOf(model: Model): Column[] {
  const front = new Set(model.front);
  const words = (title: string, width: string, text: (row: Row) => string): Column => {
    return {
      id: title.toLowerCase(),
      title,
      width,
      numeric: false,
      descending: false,
      key: (row) => text(row) || null,
      text,
    };
  };
  const objectives = model.objectives.map((objective): Column => {
    const { name, index, direction, baseline } = objective;
    const whole = model.candidates.every(({ values }) => Number.isInteger(values[index]));
    const show = (row: Row, format: (value: number) => string) => {
      const value = row.values?.[index];
      return value === undefined ? "" : format(value);
    };
    return {
      id: `objective ${name}`,
      title: name,
      width: model.status.noisy ? "208px" : "164px",
      numeric: true,
      descending: direction === "max",
      key: (row) => row.values?.[index] ?? null,
      text: (row) => show(row, whole ? number : padded),
      aside: (row) =>
        show(row, (value) => (baseline === undefined ? "" : formatGain(value, baseline, marginFor(row, objective)))),
    };
  });
  const outcome = (row: Row) => {
    const state = row.reason ?? (front.has(row.ordinal) ? "front" : row.outcome === "improved" ? "valid" : row.outcome);
    return [row.flagged && "⚠ flagged", row.verdict && verdictLabel(row.verdict, row.warnings), state]
      .filter(Boolean)
      .join(" · ");
  };
  return [
    {
      ...words("Job", "60px", (row) => String(row.ordinal)),
      numeric: true,
      descending: true,
      key: (row) => row.ordinal,
    },
    ...objectives,
    words("Outcome", [...model.rows.values()].some(isRemarkable) ? "168px" : "92px", outcome),
    words("Change", "minmax(180px, 1fr)", (row) => row.subject),
    words("Operator", "96px", (row) => row.operator),
    words("Island", "72px", (row) => row.island),
    words("Commit", "84px", (row) => shortHash(row.commit ?? "")),
  ];
}

function isRemarkable({ reason, verdict, flagged }: Row): boolean {
  return reason !== null || verdict !== null || flagged;
}

const COMPARISONS: Readonly<Record<string, (value: number, limit: number) => boolean>> = {
  "<": (value, limit) => value < limit,
  "<=": (value, limit) => value <= limit,
  ">": (value, limit) => value > limit,
  ">=": (value, limit) => value >= limit,
};

/** Every word must occur in the row. `column:word` looks in one column, and `column>5` compares its numbers. */
export function matcher(columns: readonly Column[], filter: string): (row: Row) => boolean {
  const terms = filter
    .toLowerCase()
    .replace(/\s*([<>]=?)\s*/g, "$1")
    .split(/\s+/)
    .filter(Boolean);
  const tests = terms.map((term) => comparisonOf(columns, term) ?? searchFor(columns, term));
  return (row) => tests.every((test) => test(row));
}

function comparisonOf(columns: readonly Column[], term: string): ((row: Row) => boolean) | null {
  const [, name, sign = "", typed = ""] = /^(.+?)([<>]=?)(.+)$/.exec(term) ?? [];
  const [column, compare, limit] = [
    columns.find((one) => nameInFilter(one) === name),
    COMPARISONS[sign],
    Number(typed),
  ];
  if (!column || !compare || Number.isNaN(limit)) return null;
  return (row) => {
    const value = column.key(row);
    return typeof value === "number" && compare(value, limit);
  };
}

function searchFor(columns: readonly Column[], term: string): (row: Row) => boolean {
  const only = columns.find((column) => term.startsWith(`${nameInFilter(column)}:`));
  const word = only ? term.slice(nameInFilter(only).length + 1) : term;
  // A number is found with or without its commas.
  const holds = (column: Column, row: Row) =>
    column.numeric
      ? `${column.text(row)} ${column.aside?.(row) ?? ""}`.replaceAll(",", "").includes(word.replaceAll(",", ""))
      : column.text(row).toLowerCase().includes(word);
  // A pasted hash is longer than the one that is shown.
  const isCommit = (row: Row) => word.length > 8 && row.commit?.startsWith(word.slice(0, row.commit.length)) === true;
  // Formatting thousands of numbers takes long, and a word without a digit is in none of them.
  const searched = only ? [only] : columns.filter(({ numeric }) => !numeric || /\d/.test(word));
  return (row) => isCommit(row) || searched.some((column) => holds(column, row));
}

function nameInFilter({ title }: Column): string {
  return title.toLowerCase().replace(/\s/g, "_");
}

export function sorted(rows: readonly Row[], column: Column, descending: boolean): Row[] {
  const sign = descending ? -1 : 1;
  return rows
    .map((row) => ({ row, key: column.key(row) }))
    .sort((a, b) => {
      if (a.key === b.key) return a.row.ordinal - b.row.ordinal;
      if (a.key === null || b.key === null) return a.key === null ? 1 : -1;
      return a.key < b.key ? -sign : sign;
    })
    .map(({ row }) => row);
}

/** The user's order, or else the best on the first objective first. */
export function orderOf(
  columns: readonly Column[],
  sort: Preferences["sort"],
): { column: Column; descending: boolean } {
  const chosen = columns.find(({ id }) => id === sort?.column);
  if (chosen && sort) return { column: chosen, descending: sort.descending };
  const [, first] = columns;
  if (!first) throw new RangeError("The table has no objective column");
  return { column: first, descending: first.descending };
}
