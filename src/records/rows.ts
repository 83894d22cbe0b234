import { nearestName, UserError } from "../contract";
import { at, type Leaf, type Scalar } from "../search";
import { type DecimalMark, isBlank, readBool, readChoice, readList, readNumber, readTime } from "./cells";
import { type GeneColumn, type Layout, plainName } from "./layout";
import type { ExecutionRecord } from "./tally";

const DAY_MS = 86_400_000;
const MAX_DEPTH = 8;
const MAX_STRANGER_LENGTH = 40;
/** A record may keep its genes and its metrics in objects of these names. */
const WRAPPERS = new Set(["configuration", "config", "genes", "params", "metrics"]);

/** Where a row stands, such as `records.csv, row 7`. */
type Place = () => string;
type RowReader = (cells: readonly unknown[], place: Place) => void;

/** Turns the rows of any source into records. */
export class Rows {
  /** For each column, the first value that its gene does not offer. */
  readonly warnings: Map<string, string> = new Map();
  private readonly oldestMs: number | null;
  private lastShape: { readonly key: string; readonly read: RowReader } | null = null;

  constructor(
    private readonly layout: Layout,
    nowMs: number,
    private readonly add: (record: ExecutionRecord) => void,
  ) {
    const { maxAgeDays } = layout.settings;
    this.oldestMs = maxAgeDays === undefined ? null : nowMs - maxAgeDays * DAY_MS;
  }

  /** The plain names of the columns that are read. */
  get wanted(): Set<string> {
    const { genes, metrics } = this.layout;
    return new Set([...genes.flatMap(({ name, inMap }) => [name, inMap?.name ?? name]), ...metrics].map(plainName));
  }

  isRecent(timeMs: number): boolean {
    return timeMs >= (this.oldestMs ?? -Infinity);
  }

  /** The reader of a table's rows. Throws when the header lacks a column. */
  under(header: readonly string[], mark: DecimalMark, headerPlace: Place): RowReader {
    for (const name of this.layout.metrics) requireColumn(header, name, headerPlace);
    return this.bind(header, mark, headerPlace);
  }

  /** Reads a record that names its own fields, of which the metrics may be missing. */
  readObject(object: object, place: Place): void {
    const [names, cells] = [[] as string[], [] as unknown[]];
    const visit = (value: object, prefix: string, depth: number): void => {
      for (const [key, cell] of Object.entries(value)) {
        const isWrapper = depth === 0 && WRAPPERS.has(key) && !this.isGenePrefix(key);
        if (isObject(cell) && depth < MAX_DEPTH) visit(cell, isWrapper ? "" : `${prefix}${key}.`, depth + 1);
        else cells[names.push(prefix + key) - 1] = cell;
      }
    };
    visit(object, "", 0);
    const key = names.join("\n");
    if (this.lastShape?.key !== key) this.lastShape = { key, read: this.bind(names, null, place) };
    this.lastShape.read(cells, place);
  }

  private isGenePrefix(key: string): boolean {
    return this.layout.genes.some(({ name }) => name.startsWith(`${key}.`));
  }

  private bind(header: readonly string[], mark: DecimalMark, headerPlace: Place): RowReader {
    const { genes, metrics, settings } = this.layout;
    const geneCells = genes.map((column) => geneCell(header, column, headerPlace));
    const metricPlaces = metrics.map((name) => findColumn(header, name, headerPlace));
    const timePlace = this.oldestMs === null ? null : requireColumn(header, settings.timeColumn, headerPlace);
    return (cells, place) => {
      if (timePlace !== null) {
        const time = readTime(cells[timePlace]);
        if (time === undefined) refuse(place, settings.timeColumn, cells[timePlace], "a time such as 2025-01-31 14:30");
        if (!this.isRecent(time)) return;
      }
      this.add({
        leaves: genes.map((column, index) => this.readLeaf(column, at(geneCells, index)(cells), mark, place)),
        metrics: metrics.map((name, index) => {
          const cell = cells[at(metricPlaces, index)];
          const value = readNumber(cell, mark) ?? (isBlank(cell) ? null : readBool(cell));
          if (value === undefined) refuse(place, name, cell, A_NUMBER);
          return value === null ? null : Number(value);
        }),
      });
    };
  }

  private readLeaf({ name, gene }: GeneColumn, cell: unknown, mark: DecimalMark, place: Place): Leaf {
    if (gene.type === "bool") return readBool(cell) ?? refuse(place, name, cell, "true or false");
    if (gene.type !== "choice" && gene.type !== "list")
      return readNumber(cell, mark) ?? refuse(place, name, cell, A_NUMBER);
    // History holds values that are no longer on offer, such as a retired model. They differ from every candidate's.
    const choose = (item: unknown): Scalar => {
      const known = readChoice(item, gene.values, mark);
      if (known !== undefined) return known;
      if (isBlank(item) || typeof item === "object") refuse(place, name, item, "one of the gene's values");
      const stranger = String(item).trim().slice(0, MAX_STRANGER_LENGTH);
      const warning = (): string => `${place()}, column "${name}": "${stranger}" is none of the gene's values.`;
      if (!this.warnings.has(name))
        this.warnings.set(name, `${warning()} Such records match no candidate in that gene.`);
      return stranger;
    };
    if (gene.type === "choice") return choose(cell);
    // Items past this length would only make a long list longer than it already is.
    const items = readList(cell ?? "").slice(0, 2 * gene.maxLength);
    return items.length === 0 && gene.minLength > 0
      ? refuse(place, name, cell, "a list such as a|b")
      : items.map(choose);
  }
}

const A_NUMBER = "a plain number such as 1250.5";

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** A map's key has a column of its own, or is a field of the JSON object in the map's column. */
function geneCell(header: readonly string[], column: GeneColumn, place: Place): (cells: readonly unknown[]) => unknown {
  const { name, inMap } = column;
  const whole = inMap && findColumn(header, name, place) < 0 ? findColumn(header, inMap.name, place) : -1;
  if (inMap && whole >= 0) return (cells) => fieldOf(cells[whole], inMap.key);
  const index = requireColumn(header, name, place);
  return (cells) => cells[index];
}

function fieldOf(json: unknown, key: string): unknown {
  try {
    return Object.entries(JSON.parse(String(json)) ?? {}).find(([name]) => name === key)?.[1];
  } catch {
    // As an object, it is refused with its row and column by whichever reader gets it.
    return { unreadable: json };
  }
}

function findColumn(header: readonly string[], name: string, place: Place): number {
  const found = [...header.keys()].filter((index) => plainName(at(header, index)) === plainName(name));
  if (found.length < 2) return found[0] ?? -1;
  throw new UserError(
    `${place()}: there are ${found.length} columns "${name}".`,
    "Keep one, or rename the others.",
    "bad-records",
  );
}

function requireColumn(header: readonly string[], name: string, place: Place): number {
  const index = findColumn(header, name, place);
  if (index >= 0) return index;
  const nearest = nearestName(name, header.slice(0, 1000));
  throw new UserError(
    `${place()}: there is no column "${name}"${nearest ? `; the most similar is ${quote(nearest)}` : ""}.`,
    "Records need a column for each gene and each metric, under the name that it has in the config.",
    "bad-records",
  );
}

function refuse(place: Place, column: string, cell: unknown, wanted: string): never {
  const isEmpty = cell === undefined || cell === null || String(cell).trim() === "";
  throw new UserError(
    `${place()}, column "${column}": ${isEmpty ? "the value is missing" : `cannot read ${quote(cell)}`}.`,
    `Write ${wanted} there, or remove the row.`,
    "bad-records",
  );
}

function quote(cell: unknown): string {
  return typeof cell === "object" ? "a list or object" : JSON.stringify(String(cell).slice(0, 60));
}
