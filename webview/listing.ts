// Which rows the table lists, and in what order.
import type { Row } from "../src/contract";
import type { Preferences } from "./host";
import type { Model } from "./model";
import { number, padded, shortHash, signed, VERDICTS } from "./wording";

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
  const objectives = model.objectives.map(({ name, index, direction, baseline }): Column => {
    const whole = model.candidates.every(({ values }) => Number.isInteger(values[index]));
    const show = (row: Row, format: (value: number) => string) => {
      const value = row.values?.[index];
      return value === undefined ? "" : format(value);
    };
    return {
      id: `objective ${name}`,
      title: name,
      width: "164px",
      numeric: true,
      descending: direction === "max",
      key: (row) => row.values?.[index] ?? null,
      text: (row) => show(row, whole ? number : padded),
      aside: (row) => show(row, (value) => (baseline === undefined ? "" : signed(value - baseline, baseline))),
    };
  });
  const outcome = (row: Row) => {
    const state = row.reason ?? (front.has(row.ordinal) ? "front" : row.outcome === "improved" ? "valid" : row.outcome);
    return [row.flagged && "⚠ flagged", row.verdict && VERDICTS[row.verdict], state].filter(Boolean).join(" · ");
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

/** Every word of the filter must occur in the row; `column:word` looks in that column only. */
export function matcher(columns: readonly Column[], filter: string): (row: Row) => boolean {
  const searched = columns.filter(({ id }) => !id.startsWith("objective "));
  const tests = filter
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((term) => {
      const only = searched.find(({ id }) => term.startsWith(`${id}:`));
      const word = only ? term.slice(only.id.length + 1) : term;
      const looked = only ? [only] : searched;
      // A pasted hash is longer than the one that is shown.
      const isCommit = (row: Row) =>
        word.length > 8 && row.commit?.startsWith(word.slice(0, row.commit.length)) === true;
      return (row: Row) => isCommit(row) || looked.some((column) => column.text(row).toLowerCase().includes(word));
    });
  return (row) => tests.every((test) => test(row));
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
