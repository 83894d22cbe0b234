import { DEFAULT_TIME_COLUMN, UserError } from "../../contract";
import { countOf } from "../../present";
import { at, type Leaf, type Scalar } from "../../search";
import { type GeneColumn, type Layout, plainName } from "../layout";
import type { ExecutionRecord } from "../tally";
import {
  type DecimalMark,
  isBlank,
  readBool,
  readChoice,
  readInterval,
  readList,
  readNumber,
  readTime,
  unitMsOf,
} from "./cells";
import { findColumn, flatten, geneCell, noColumnError, type Place, quote, WRAPPERS } from "./fields";

const DAY_MS = 86_400_000;
const MAX_STRANGER_LENGTH = 40;
const MAX_SHAPES = 256;
const A_NUMBER = "a plain number such as 1250.5";
const A_TIME = "a time such as 2025-01-31 14:30";
/** Tried in this order, unless the config names a column. */
const TIME_COLUMNS = [DEFAULT_TIME_COLUMN, "timestamp", "created_at", "started_at", "datetime", "ts", "date"];

type RowReader = (cells: readonly unknown[], place: Place) => void;

/** Turns the rows of one source into records. */
export class Rows {
  /** At most one for each column. */
  private readonly warnings = new Map<string, string>();
  private readonly shapes = new Map<string, RowReader>();
  private readonly nests: ReadonlySet<string>;
  /** The rows that lack a gene or a time, and what the first of them lacks. */
  private incomplete: { count: number; readonly first: UserError } | null = null;
  private hasCompleteRow = false;

  constructor(
    private readonly layout: Layout,
    private readonly oldestMs: number | null,
    private readonly add: (record: ExecutionRecord) => void,
  ) {
    this.nests = new Set(layout.genes.flatMap(({ name }) => name.split(".").slice(0, -1).slice(0, 1)).map(plainName));
  }

  /** The plain names of the columns that are read. */
  get wanted(): Set<string> {
    const { genes, metrics } = this.layout;
    return new Set([...genes.map(({ name }) => name), ...metrics, ...this.nests, ...WRAPPERS].map(plainName));
  }

  /** The reader of a table's rows. Throws when the header lacks a column that no JSON in another could hold. */
  under(header: readonly string[], mark: DecimalMark, headerPlace: Place): RowReader {
    const { genes, metrics, settings } = this.layout;
    const lacksTime = this.oldestMs !== null && this.findTime(header) < 0;
    const absent =
      metrics.find((name) => findColumn(header, name, headerPlace) < 0) ??
      (lacksTime ? settings.timeColumn : genes.find((column) => !geneCell(header, column, headerPlace))?.name);
    if (absent === undefined) return this.bind(header, mark, headerPlace);
    if (!header.map(plainName).some((name) => WRAPPERS.includes(name) || this.nests.has(name)))
      throw noColumnError(header, absent, headerPlace);
    return (cells, place) =>
      this.readFields(
        header.map((name, index) => [name, cells[index]]),
        mark,
        place,
      );
  }

  /** Reads a record that names its own fields, of which the metrics may be missing. */
  readObject(object: object, place: Place): void {
    this.readFields(Object.entries(object), null, place);
  }

  /** The warnings about the source. Throws when every row was incomplete, which is a mistake and no accident. */
  finish(): string[] {
    if (!this.incomplete) return [...this.warnings.values()];
    const { count, first } = this.incomplete;
    if (!this.hasCompleteRow) throw first;
    return [...this.warnings.values(), `Left out ${countOf(count, "incomplete row")}. ${first.problem}`];
  }

  private readFields(row: readonly (readonly [string, unknown])[], mark: DecimalMark, place: Place): void {
    const { names, cells } = flatten(row, this.nests, place);
    const key = names.join("\n");
    if (this.shapes.size >= MAX_SHAPES) this.shapes.clear();
    const read = this.shapes.get(key) ?? this.bind(names, mark, place);
    this.shapes.set(key, read);
    read(cells, place);
  }

  private bind(header: readonly string[], mark: DecimalMark, headerPlace: Place): RowReader {
    const { genes, metrics, settings } = this.layout;
    const { oldestMs } = this;
    const geneCells = genes.map((column) => geneCell(header, column, headerPlace));
    const metricPlaces = metrics.map((name) => findColumn(header, name, headerPlace));
    const timePlace = this.findTime(header);
    const timeName = header[timePlace] ?? settings.timeColumn;
    if (timePlace < 0 && oldestMs === null && timeName !== DEFAULT_TIME_COLUMN)
      this.warnUntimed(timeName, noColumnError(header, timeName, headerPlace).problem);
    const leaveOut = (column: string, isInHeader: boolean, place: Place): void => {
      this.incomplete ??= {
        count: 0,
        first: isInHeader ? missingError(column, place) : noColumnError(header, column, place),
      };
      this.incomplete.count++;
    };
    return (cells, place) => {
      const timeMs = timePlace < 0 ? null : (readTime(cells[timePlace]) ?? null);
      if (oldestMs !== null && timeMs === null) {
        if (isBlank(cells[timePlace])) return leaveOut(timeName, timePlace >= 0, place);
        refuse(place, timeName, cells[timePlace], A_TIME);
      }
      if (timeMs === null && !this.warnings.has(timeName) && isMeantAsTime(cells[timePlace]))
        this.warnUntimed(timeName, `${place()}, column "${timeName}": ${quote(cells[timePlace])} is not ${A_TIME}.`);
      if (oldestMs !== null && timeMs !== null && timeMs < oldestMs) {
        this.hasCompleteRow = true;
        return;
      }
      const leaves: Leaf[] = [];
      for (const [index, column] of genes.entries()) {
        const cellOf = geneCells[index];
        const leaf = cellOf ? this.readLeaf(column, cellOf(cells), mark, place) : null;
        if (leaf === null) return leaveOut(column.name, Boolean(cellOf), place);
        leaves.push(leaf);
      }
      this.hasCompleteRow = true;
      const values = metrics.map((name, index) => {
        const cell = cells[at(metricPlaces, index)];
        const value = this.readAmount(name, cell, mark, place) ?? (isBlank(cell) ? null : readBool(cell));
        if (value === undefined) refuse(place, name, cell, A_NUMBER);
        return value === null ? null : Number(value);
      });
      this.add({ leaves, metrics: values, timeMs });
    };
  }

  /** -1 when there is none. A gene or a metric with such a name is rather a duration. */
  private findTime(header: readonly string[]): number {
    const { genes, metrics, settings } = this.layout;
    const taken = [...genes.map((gene) => gene.name), ...metrics].map(plainName);
    const names = settings.timeColumn === DEFAULT_TIME_COLUMN ? TIME_COLUMNS : [settings.timeColumn];
    const present = header.map(plainName);
    const found = names.map(plainName).find((name) => present.includes(name) && !taken.includes(name));
    return found === undefined ? -1 : present.indexOf(found);
  }

  private warnUntimed(column: string, problem: string): void {
    if (!this.warnings.has(column))
      this.warnings.set(column, `${problem} Among records without a time, a change of the service goes unnoticed.`);
  }

  /** A number, or an interval in the unit that the column's name ends with. */
  private readAmount(name: string, cell: unknown, mark: DecimalMark, place: Place): number | undefined {
    const number = readNumber(cell, mark);
    const intervalMs = number === undefined ? readInterval(cell) : undefined;
    if (intervalMs === undefined) return number;
    const unitMs = unitMsOf(name);
    if (unitMs === undefined && !this.warnings.has(name)) {
      const remedy = `For another unit, end the name with it, as in "${name}_ms".`;
      this.warnings.set(name, `${place()}, column "${name}": intervals are read as seconds. ${remedy}`);
    }
    return intervalMs / (unitMs ?? 1000);
  }

  /** Null when the row has no value for the gene. */
  private readLeaf({ name, gene }: GeneColumn, cell: unknown, mark: DecimalMark, place: Place): Leaf | null {
    const unread = (wanted: string): null => (isBlank(cell) ? null : refuse(place, name, cell, wanted));
    if (gene.type === "bool") return readBool(cell) ?? unread("true or false");
    if (gene.type !== "choice" && gene.type !== "list")
      return this.readAmount(name, cell, mark, place) ?? unread(A_NUMBER);
    // History holds values that are no longer on offer, such as a retired model. They differ from every candidate's.
    const choose = (item: unknown): Scalar | null => {
      const known = item === null || item === undefined ? undefined : readChoice(item, gene.values, mark);
      if (known !== undefined) return known;
      if (isBlank(item)) return null;
      if (typeof item === "object") refuse(place, name, item, "one of the gene's values");
      const stranger = String(item).trim().slice(0, MAX_STRANGER_LENGTH);
      const warning = (): string => `${place()}, column "${name}": "${stranger}" is none of the gene's values.`;
      if (!this.warnings.has(name))
        this.warnings.set(name, `${warning()} Such records match no candidate in that gene.`);
      return stranger;
    };
    if (gene.type === "choice") return choose(cell);
    // Items past this length would only make a long list longer than it already is.
    const items = readList(cell ?? "")
      .slice(0, 2 * gene.maxLength)
      .map(choose);
    if (items.length === 0 && gene.minLength > 0) return null;
    return items.every((item) => item !== null) ? items : null;
  }
}

/** The time before which records are left out; null for no limit. */
export function oldestTimeMs({ settings: { maxAgeDays } }: Layout, nowMs: number): number | null {
  return maxAgeDays === undefined ? null : nowMs - maxAgeDays * DAY_MS;
}

/** A column "time" may also hold how long a request took. */
function isMeantAsTime(cell: unknown): boolean {
  return typeof cell === "string" && /\d{4}|\d[/.-]\d+[/.-]\d/.test(cell) && readNumber(cell, ".") === undefined;
}

function missingError(column: string, place: Place): UserError {
  return new UserError(
    `${place()}, column "${column}": the value is missing.`,
    "Every row lacks a gene or its time. Fill in that column, or select another.",
    "bad-records",
  );
}

function refuse(place: Place, column: string, cell: unknown, wanted: string): never {
  throw new UserError(
    `${place()}, column "${column}": cannot read ${quote(cell)}.`,
    `Write ${wanted} there, or remove the row.`,
    "bad-records",
  );
}
