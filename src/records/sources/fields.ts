// Finds the columns that a config names among those of a row, however they are spelt or nested.
import { nearestName, UserError } from "../../contract";
import { at } from "../../search";
import { type GeneColumn, plainName } from "../layout";
import { isBlank } from "./cells";

const MAX_DEPTH = 8;
/** A record may keep its genes and its metrics in objects of these names. */
export const WRAPPERS: readonly string[] = ["configuration", "config", "genes", "params", "metrics"];

/** Where a row stands, such as `records.csv, row 7`. */
export type Place = () => string;

export interface Fields {
  readonly names: string[];
  readonly cells: unknown[];
}

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** Opens a row's objects into columns. `nests` are the plain names that stand before a dot in a gene's name. */
export function flatten(row: Iterable<readonly [string, unknown]>, nests: ReadonlySet<string>, place: Place): Fields {
  const fields: Fields = { names: [], cells: [] };
  const inText: Fields = { names: [], cells: [] };
  const visit = (into: Fields, name: string, cell: unknown, depth: number, prefix = `${name}.`): void => {
    if (!isObject(cell) || depth >= MAX_DEPTH) into.cells[into.names.push(name) - 1] = cell;
    else for (const [key, inner] of Object.entries(cell)) visit(into, prefix + key, inner, depth + 1);
  };
  for (const [name, cell] of row) {
    const isText = typeof cell === "string" && /^\s*\{\s*"/.test(cell);
    const plain = isText || isObject(cell) ? plainName(name) : "";
    const prefix = WRAPPERS.includes(plain) && !nests.has(plain) ? "" : `${name}.`;
    if (isText && (prefix === "" || nests.has(plain))) visit(inText, name, parseCell(cell, name, place), 0, prefix);
    else visit(fields, name, cell, 0, prefix);
  }
  // A table often repeats a field of its JSON in a column of its own.
  const taken = new Set(inText.names.length > 0 ? fields.names.map(plainName) : []);
  for (const [index, name] of inText.names.entries())
    if (!taken.has(plainName(name))) visit(fields, name, inText.cells[index], MAX_DEPTH);
  return fields;
}

function parseCell(text: string, column: string, place: Place): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UserError(
      `${place()}, column "${column}": the JSON is not whole.`,
      "Write one JSON object there, or remove the row.",
      "bad-records",
    );
  }
}

/** A map's key has a column of its own, or is a field of the JSON object in the map's column. Null with neither. */
export function geneCell(
  header: readonly string[],
  { name, inMap }: GeneColumn,
  place: Place,
): ((cells: readonly unknown[]) => unknown) | null {
  const index = findColumn(header, name, place);
  if (index >= 0) return (cells) => cells[index];
  const whole = inMap ? findColumn(header, inMap.name, place) : -1;
  return inMap && whole >= 0 ? (cells) => fieldOf(cells[whole], inMap.key) : null;
}

function fieldOf(json: unknown, key: string): unknown {
  if (isBlank(json)) return null;
  try {
    return Object.entries(JSON.parse(String(json))).find(([name]) => name === key)?.[1];
  } catch {
    // As an object, it is refused with its row and column by whichever reader gets it.
    return { unreadable: json };
  }
}

/** -1 when there is none. */
export function findColumn(header: readonly string[], name: string, place: Place): number {
  const found = [...header.keys()].filter((index) => plainName(at(header, index)) === plainName(name));
  if (found.length < 2) return found[0] ?? -1;
  throw new UserError(
    `${place()}: there are ${found.length} columns "${name}".`,
    "Keep one, or rename the others.",
    "bad-records",
  );
}

export function noColumnError(header: readonly string[], name: string, place: Place): UserError {
  const nearest = nearestName(name, header.slice(0, 1000));
  return new UserError(
    `${place()}: there is no column "${name}"${nearest ? `; the most similar is ${quote(nearest)}` : ""}.`,
    "Records need a column for each gene and each metric, under the name that it has in the config.",
    "bad-records",
  );
}

export function quote(cell: unknown): string {
  return typeof cell === "object" ? "a list or object" : JSON.stringify(String(cell).slice(0, 60));
}
