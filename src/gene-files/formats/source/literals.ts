import type { Scalar } from "../../../search";
import {
  bracketedList,
  MAX_DEPTH,
  mapNode,
  otherNode,
  type ScalarNode,
  type Span,
  type Spell,
  type ValueNode,
} from "../../nodes";
import { hasControlCharacter, spellNumber, spellTruth, truthOf } from "../../spelling";
import type { Language } from "./languages";
import type { Token } from "./tokens";

export interface Source {
  readonly text: string;
  readonly tokens: readonly Token[];
  readonly language: Language;
  /** For the index of each opening bracket, that of the one that closes it. */
  readonly closers: ReadonlyMap<number, number>;
}

export interface Literal {
  readonly node: ValueNode;
  /** The index of the token after it. */
  readonly next: number;
}

const NUMBER =
  /^([+-]?)(0x[\da-f_']+?|0b[01_']+?|0o[0-7_]+?|(?:\d[\d_']*?(?:\.[\d_]*?)?|\.\d+)(?:e[+-]?\d+)?)(_?(?:[iuf](?:8|16|32|64|128|size)|[ul]{1,3}|[fdmn])??)$/i;
const ESCAPED: Readonly<Record<string, string>> = { "\n": "n", "\r": "r", "\t": "t", "\\": "\\", '"': '"', "'": "'" };
const UNESCAPED = new Map(Object.entries(ESCAPED).map(([character, letter]) => [letter, character]));

export const EXPRESSION = "an expression, not a plain value";

/** The literal that starts at a token, or null. What follows it is the caller's to judge. */
export function readLiteral(source: Source, index: number, depth = 0): Literal | null {
  const { tokens, text, language } = source;
  const [first, second] = [tokens[index], tokens[index + 1]];
  if (!first || depth > MAX_DEPTH) return null;
  const options = language.hasOptionObjects ? readOptions(source, index, depth) : null;
  if (options) return options;
  const opener = skipListPrefix(tokens, index);
  if (source.closers.has(opener)) return readBrackets(source, opener, depth);
  const last = /^[+-]$/.test(first.text) && second?.kind === "number" ? second : first;
  const span = { start: first.start, end: last.end };
  const present = text.slice(span.start, span.end);
  const readings = readingsOf(last.kind, present, language);
  // A string such as "-O2 $EXTRA" has no plain value, but flags can still be changed inside it.
  if (readings.length === 0 && !/^"[^"][\s\S]*"$/.test(present)) return null;
  const isSymbol = last.kind === "name" && typeof readings[0] === "string";
  const spell = isSymbol ? spellSymbol : spellLike(present, language);
  return { node: { kind: "scalar", ...span, readings, spell, isSymbol }, next: index + (last === first ? 1 : 2) };
}

/** The one object among a call's arguments, as in `new Pool(url, {...})`, or the one that `() => ({...})` gives. */
function readOptions(source: Source, index: number, depth: number): Literal | null {
  const { tokens, closers } = source;
  const afterParameters = (closers.get(index) ?? index) + 1;
  if (tokens[afterParameters]?.text === "=>") {
    const result =
      tokens[afterParameters + 1]?.text === "{" ? null : readLiteral(source, afterParameters + 1, depth + 1);
    return result?.node.kind === "map" ? result : null;
  }
  const name = /^(?:new|await)$/.test(tokens[index]?.text ?? "") ? index + 1 : index;
  const closer = closers.get(name + 1);
  if (tokens[name]?.kind !== "name" || tokens[name + 1]?.text !== "(" || closer === undefined) return null;
  const { node } = readBrackets(source, name + 1, depth);
  const [object, another] = (node.kind === "list" ? node.items : [node]).filter(({ kind }) => kind === "map");
  return object && !another ? { node: object, next: closer + 1 } : null;
}

/** Passes over `&`, `vec!` and Go's `[]int`. */
function skipListPrefix(tokens: readonly Token[], index: number): number {
  const texts = tokens.slice(index, index + 4).map(({ text }) => text);
  if (texts[0] === "&" && texts[1] === "[") return index + 1;
  if (texts[0] === "vec" && texts[1] === "!") return index + 2;
  return texts[0] === "[" && texts[1] === "]" && texts[3] === "{" && !tokens[index + 2]?.startsLine ? index + 3 : index;
}

function readBrackets(source: Source, opener: number, depth: number): Literal {
  const { tokens, closers, text, language } = source;
  const closer = closers.get(opener) ?? opener;
  const span = spanOfTokens(tokens, opener, closer + 1);
  const entries: [string, ValueNode][] = [];
  const items: ValueNode[] = [];
  for (let start = opener + 1, end = start; start < closer; start = ++end) {
    while (end < closer && tokens[end]?.text !== ",") end = (closers.get(end) ?? end) + 1;
    const key = /^[:=]$/.test(tokens[start + 1]?.text ?? "") && start + 2 < end ? tokens[start]?.text : undefined;
    const valueStart = key === undefined ? start : start + 2;
    const literal = readLiteral(source, valueStart, depth + 1);
    const node = literal?.next === end ? literal.node : otherNode(spanOfTokens(tokens, valueStart, end), EXPRESSION);
    if (key === undefined) items.push(node);
    else entries.push([key.replace(/^(["'])(.*)\1$/, "$2"), node]);
  }
  const next = closer + 1;
  if (entries.length > 0) return { node: mapNode(span, entries), next };
  const list = bracketedList(text, span, items, spellLike("", language));
  if (text[span.start] !== "(") return { node: list, next };
  if (items[0] && items.length === 1 && tokens[closer - 1]?.text !== ",") return { node: items[0], next };
  const rewrite = (spelled: readonly string[]): string => `(${spelled.join(", ")}${spelled.length === 1 ? "," : ""})`;
  return { node: { ...list, separator: null, rewrite }, next };
}

export function spanOfTokens(tokens: readonly Token[], first: number, next: number): Span {
  const start = tokens[first]?.start ?? tokens.at(-1)?.end ?? 0;
  return { start, end: Math.max(start, tokens[next - 1]?.end ?? start) };
}

function readingsOf(kind: Token["kind"], present: string, language: Language): Scalar[] {
  if (kind === "name") return [/^(?:true|false)$/i.test(present) ? truthOf(present) === true : present];
  if (kind === "string") return readString(present, language);
  const { sign, digits } = splitNumber(present);
  // A leading zero means octal in some languages and nothing in others.
  if (digits === "" || /^0\d+$/.test(digits)) return [];
  const value = Number(digits.replace(/[_']/g, "")) * (sign === "-" ? -1 : 1);
  return present === "0" || present === "1" ? [value, value === 1] : [value];
}

function splitNumber(text: string): { sign: string; digits: string; suffix: string } {
  const [, sign = "", digits = "", suffix = ""] = (text.length < 100 && NUMBER.exec(text)) || [];
  // The last digit of 0x1f is no suffix.
  const isHexDigits = /^0x/i.test(digits) && /^[\da-f_]+$/i.test(suffix);
  return isHexDigits ? { sign, digits: digits + suffix, suffix: "" } : { sign, digits, suffix };
}

function readString(present: string, language: Language): string[] {
  const quote = present.charAt(0);
  const inner = present.slice(1, -1);
  const isClosed = present.length > 1 && "\"'`".includes(quote) && present.endsWith(quote);
  if (!isClosed || inner.startsWith(quote) || interpolates(inner, quote, language)) return [];
  const escapes = language.escapingQuotes.includes(quote);
  if ([...inner.matchAll(/\\([\s\S])/g)].some(([, letter = ""]) => !escapes || !UNESCAPED.has(letter))) return [];
  return [inner.replace(/\\(.)/g, (_, letter: string) => UNESCAPED.get(letter) ?? letter)];
}

function interpolates(text: string, quote: string, { interpolation, escapingQuotes }: Language): boolean {
  if (quote === "`") return text.includes("${");
  const isInert = quote === "'" && escapingQuotes === "";
  return !isInert && interpolation !== undefined && interpolation.test(text);
}

const spellSymbol: ScalarNode["spell"] = (value) => (/^[\w.:-]+$/.test(String(value)) ? String(value) : null);

function spellLike(present: string, language: Language): Spell {
  return (value, isFloat) => {
    if (typeof value === "boolean") return spellTruth(value, truthOf(present) === undefined ? language.truth : present);
    if (typeof value === "string") return spellString(value, /^["'`]/.exec(present)?.[0] ?? '"', language);
    const { digits, suffix } = splitNumber(present);
    const isIntegerType = /^_?[iun]/i.test(suffix) || (/^l/i.test(suffix) && !digits.includes("."));
    if (isIntegerType && (isFloat || !Number.isInteger(value))) return null;
    return spellNumber(value, isFloat, digits) + suffix;
  };
}

function spellString(value: string, quote: string, language: Language): string | null {
  const escaped = language.escapingQuotes.includes(quote)
    ? value.replace(/[\n\r\t\\"']/g, (found) => (/["']/.test(found) && found !== quote ? found : `\\${ESCAPED[found]}`))
    : value.includes(quote) || value.includes("\\")
      ? null
      : value;
  return escaped === null || hasControlCharacter(escaped) || interpolates(value, quote, language)
    ? null
    : quote + escaped + quote;
}
