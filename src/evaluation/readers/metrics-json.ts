/** A value as an evaluator printed it. An object keeps its pairs in order, repeated keys included. */
export type Printed = number | string | boolean | null | readonly Printed[] | PrintedObject;

export interface PrintedObject {
  readonly pairs: readonly (readonly [string, Printed])[];
}

export interface FoundObjects {
  /** The last object with double-quoted keys. */
  readonly json: PrintedObject | null;
  /** The last one as Python's `print` or `console.log` shows it. */
  readonly loose: PrintedObject | null;
  /** Where JSON that began a line, and came after `json`, stopped making sense. */
  readonly brokenAt: number | null;
}

const MAX_DEPTH = 32;
const SPACE = /\s*/y;
const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'/y;
const WORD = /[\w$.+-]+/y;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const KEYWORDS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
  ["none", null],
  ["undefined", null],
]);

/** A number as programs print it, NaN and infinities included. Undefined for anything else. */
export function parseNumber(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  return /^[+-]?(?:nan|inf|infinity)$/i.test(text) ? Number.NaN : undefined;
}

/**
 * Finds objects between log lines. `JSON.parse` cannot: it takes no NaN and does not say where a value ends.
 * The search goes on from where each attempt stopped, which keeps it linear.
 */
export function findObjects(text: string): FoundObjects {
  let [json, loose, brokenAt]: [PrintedObject | null, PrintedObject | null, number | null] = [null, null, null];
  const opening = /(?:^([ \t]*)\{|\{)(?=\s*(?:(")|'|[\w$]+:))/gm;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const cursor = { text, offset: opening.lastIndex };
    const object = readObject(cursor, 1);
    const isJson = match[2] !== undefined;
    opening.lastIndex = cursor.offset;
    if (!object) {
      if (isJson && match[1] !== undefined) brokenAt = cursor.offset;
    } else if (match[1] === "" || !isPartOfMore(cursor)) {
      if (isJson) [json, brokenAt] = [object, null];
      else loose = object;
    }
  }
  return { json, loose, brokenAt };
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
  if (take(cursor, /\[/y)) return readItems(cursor, /\]/y, () => readValue(cursor, depth + 1));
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
