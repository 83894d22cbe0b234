import { parseNumber } from "./quantities";

/** A value as an evaluator printed it. An object keeps its pairs in order, repeated keys included. */
export type Printed = number | string | boolean | null | readonly Printed[] | PrintedObject;

export interface PrintedObject {
  readonly pairs: readonly (readonly [string, Printed])[];
}

export interface FoundJson {
  /** The objects with double-quoted keys, and the lists of such objects, in the order in which they were printed. */
  readonly values: readonly (PrintedObject | readonly Printed[])[];
  /** The last object as Python's `print` or `console.log` shows it. */
  readonly loose: PrintedObject | null;
  /** Where an object that began a line, and came after all of `values`, stopped making sense. */
  readonly brokenAt: number | null;
}

const MAX_DEPTH = 32;
const SPACE = /\s*/y;
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'/y;
const WORD = /[\w$.+-]+/y;
const KEYWORDS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
  ["none", null],
  ["undefined", null],
]);

/**
 * Finds JSON between log lines. `JSON.parse` cannot: it takes no NaN and does not say where a value ends.
 * The search goes on from where each attempt stopped, which keeps it linear.
 */
export function findJson(text: string): FoundJson {
  const values: FoundJson["values"][number][] = [];
  let [loose, brokenAt]: [PrintedObject | null, number | null] = [null, null];
  const opening = /(?:^([ \t]*)|)(?:\{(?=\s*(?:(")|'|[\w$]+:))|(\[)(?=\s*\{\s*"))/gm;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const [, indent, quote, bracket] = match;
    const startsLine = indent === "";
    const cursor = { text, offset: opening.lastIndex };
    const value = bracket ? readList(cursor, 1) : readObject(cursor, 1);
    // A bracket that opens no list may be the end of a log line, with the result right after it.
    if (value || !bracket) opening.lastIndex = cursor.offset;
    if (!value) {
      if (quote && indent !== undefined) brokenAt = cursor.offset;
    } else if (startsLine || !isPartOfMore(cursor)) {
      if (isObject(value) && !quote) loose = value;
      else {
        values.push(value);
        brokenAt = null;
      }
    }
  }
  return { values, loose, brokenAt };
}

export function isObject(value: Printed | undefined): value is PrintedObject {
  return typeof value === "object" && value !== null && "pairs" in value;
}

export function isList(value: Printed | undefined): value is readonly Printed[] {
  return Array.isArray(value);
}

export type Plain = number | string | boolean | null | Plain[] | { [key: string]: Plain };

/** The value as `JSON.parse` would give it. */
export function toPlain(value: Printed): Plain {
  if (isList(value)) return value.map(toPlain);
  return isObject(value) ? Object.fromEntries(value.pairs.map(([key, inner]) => [key, toPlain(inner)])) : value;
}

interface Cursor {
  readonly text: string;
  offset: number;
}

/** An inner part of something broken or cut off must not pass for the result. */
function isPartOfMore(cursor: Cursor): boolean {
  return take(cursor, /[\]}]|,\s*["'{[\]}]/y) !== undefined;
}

function take(cursor: Cursor, pattern: RegExp): string | undefined {
  SPACE.lastIndex = cursor.offset;
  SPACE.test(cursor.text);
  pattern.lastIndex = SPACE.lastIndex;
  const found = pattern.exec(cursor.text)?.[0];
  if (found !== undefined) cursor.offset = pattern.lastIndex;
  return found;
}

function readObject(cursor: Cursor, depth: number): PrintedObject | undefined {
  const pairs = readItems(cursor, /\}/y, (): [string, Printed] | undefined => {
    const key = readString(cursor) ?? take(cursor, WORD);
    if (key === undefined || !take(cursor, /:/y)) return undefined;
    const value = readValue(cursor, depth);
    return value === undefined ? undefined : [key, value];
  });
  return pairs && { pairs };
}

function readList(cursor: Cursor, depth: number): Printed[] | undefined {
  return readItems(cursor, /\]/y, () => readValue(cursor, depth));
}

function readItems<Item>(cursor: Cursor, closing: RegExp, readItem: () => Item | undefined): Item[] | undefined {
  const items: Item[] = [];
  while (!take(cursor, closing)) {
    const item = readItem();
    if (item === undefined) return undefined;
    items.push(item);
    if (!take(cursor, /,/y)) return take(cursor, closing) ? items : undefined;
  }
  return items;
}

function readValue(cursor: Cursor, depth: number): Printed | undefined {
  if (depth > MAX_DEPTH) return undefined;
  if (take(cursor, /\{/y)) return readObject(cursor, depth + 1);
  if (take(cursor, /\[/y)) return readList(cursor, depth + 1);
  const word = take(cursor, WORD);
  return word === undefined ? readString(cursor) : (parseNumber(word) ?? KEYWORDS.get(word.toLowerCase()));
}

const ESCAPES: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

function readString(cursor: Cursor): string | undefined {
  return take(cursor, STRING)
    ?.slice(1, -1)
    .replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, code: string | undefined, letter: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
    );
}
