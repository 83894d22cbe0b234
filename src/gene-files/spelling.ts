import type { Graph, Scalar } from "../search";

const TRUTH_WORDS = [
  ["false", "true"],
  ["no", "yes"],
  ["off", "on"],
  ["0", "1"],
] as const;

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** A number in the style of the literal that it replaces. A float gets a point, without which some read an integer. */
export function spellNumber(value: number, isFloat: boolean, present: string): string {
  const [, prefix, digits = ""] = /^(0[xob])([\da-f_]+)$/i.exec(present) ?? [];
  if (prefix && !isFloat && Number.isSafeInteger(value) && value >= 0) {
    const spelled = value.toString({ "0x": 16, "0o": 8 }[prefix.toLowerCase()] ?? 2);
    return prefix + (/[a-f]/.test(digits) ? spelled : spelled.toUpperCase());
  }
  const needsPoint =
    isFloat || !Number.isSafeInteger(value) || /^[+-]?[\d_]*(?:\.[\d_]|\d\.|\de[+-]?\d)/i.test(present);
  return needsPoint ? String(value).replace(/^(-?\d+)(?=e|$)/, "$1.0") : String(value);
}

/** The truth value of a word such as True, off or 1. */
export function truthOf(word: string): boolean | undefined {
  const lower = word.toLowerCase();
  const pair = TRUTH_WORDS.find((words) => words.some((candidate) => candidate === lower));
  return pair && pair[1] === lower;
}

/** A truth value in the words and the case of the one that it replaces, if that is one. */
export function spellTruth(value: boolean, present: string): string {
  const pair = TRUTH_WORDS.find((words) => words.some((word) => word === present.toLowerCase()));
  if (!pair) return String(value);
  const word = pair[value ? 1 : 0];
  if (present === present.toUpperCase()) return word.toUpperCase();
  return present === present.toLowerCase() ? word : word.charAt(0).toUpperCase() + word.slice(1);
}

/** What a text can mean in a file without types. */
export function untypedReadings(text: string): Scalar[] {
  const number = DECIMAL.test(text) || /^0x[\da-f]+$/i.test(text) ? Number(text) : undefined;
  return [number, truthOf(text), text].filter((reading) => reading !== undefined);
}

/** A value as text without quotes, in the style of the text that it replaces. */
export function spellPlain(value: Scalar, isFloat: boolean, present: string): string {
  if (typeof value === "number") return spellNumber(value, isFloat, present);
  return typeof value === "boolean" ? spellTruth(value, present) : value;
}

/** A string that JSON, YAML and TOML all read alike. */
export function doubleQuoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function hasControlCharacter(text: string): boolean {
  return /[\p{Cc}\u2028\u2029\ufeff]/u.test(text);
}

export interface GraphStyle {
  readonly pair: (key: string, value: string) => string;
  /** An example of the language's truth values. */
  readonly truth: string;
  /** Null for a single line. */
  readonly indent: string | null;
}

export function spellGraph({ nodes, connections }: Graph, { pair, truth, indent }: GraphStyle): string {
  const scalar = (key: string, value: Scalar): string => {
    if (typeof value === "string") return doubleQuoted(value);
    return typeof value === "number" ? spellNumber(value, key === "weight", "") : spellTruth(value, truth);
  };
  const record = (fields: Record<string, Scalar>): string =>
    `{ ${Object.entries(fields)
      .map(([key, value]) => pair(key, scalar(key, value)))
      .join(", ")} }`;
  const block = (brackets: string, items: readonly string[], depth: number): string => {
    if (indent === null || items.length === 0) return `${brackets[0]}${items.join(", ")}${brackets[1]}`;
    const line = `\n${indent}${"  ".repeat(depth)}`;
    return `${brackets[0]}${items.map((item) => `${line}  ${item}`).join(",")}${line}${brackets[1]}`;
  };
  const nodeTexts = nodes.map(({ id, kind }) => record({ id, kind }));
  const connectionTexts = connections.map(({ innovation, from, to, weight, enabled }) =>
    record({ innovation, from, to, weight, enabled }),
  );
  return block(
    "{}",
    [pair("nodes", block("[]", nodeTexts, 1)), pair("connections", block("[]", connectionTexts, 1))],
    0,
  );
}

export function jsonPair(key: string, value: string): string {
  return `"${key}": ${value}`;
}
