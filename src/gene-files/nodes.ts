import type { Graph, Scalar } from "../search";

/** What lies deeper cannot be a gene. */
export const MAX_DEPTH = 64;

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The text of a value in some literal's style, or null if such a literal cannot hold it. */
export type Spell = (value: Scalar, isFloat: boolean) => string | null;

export interface ScalarNode extends Span {
  readonly kind: "scalar";
  /** What the text can mean, the likeliest first: in a .env file, 1 is a number, a truth value or a string. */
  readonly readings: readonly Scalar[];
  readonly spell: Spell;
  /** A bare name in source code. It is a value only to a gene that lists it. */
  readonly isSymbol?: boolean;
  /** The file has no types, so a list is this text, split into items. */
  readonly untyped?: string;
  /** What the format puts between the items of such a list. Default: a comma. */
  readonly separator?: string;
  /** The value may hold spaces without needing quotes, so flags can be added to the file's text as it is. */
  readonly takesWords?: boolean;
  /** What stands between the flags inside its quotes. Default: a space. */
  readonly flagSeparator?: string;
  /** Later statements that add to the value, as Make's `+=` does. */
  readonly appended?: readonly ScalarNode[];
}

export interface ListNode extends Span {
  readonly kind: "list";
  readonly items: readonly ValueNode[];
  /** For an item that has no present one to copy its style from. */
  readonly spell: Spell;
  /** What goes between two items. Null if a change of length takes `rewrite`. */
  readonly separator: string | null;
  readonly rewrite: (items: readonly string[]) => string;
}

export interface MapNode extends Span {
  readonly kind: "map";
  /** A key that is set twice has two nodes. */
  readonly entries: Map<string, ValueNode[]>;
  /** Its entries are not in one piece of text that could be replaced. */
  readonly isScattered?: boolean;
}

export interface OtherNode extends Span {
  readonly kind: "other";
  /** Completes "The key is ...". */
  readonly what: string;
}

/** A value and its place in the text, whatever the file's format. */
export type ValueNode = ScalarNode | ListNode | MapNode | OtherNode;

/** Replaces a span of a file. Lines in `text` end in LF. */
export interface Edit extends Span {
  readonly text: string;
}

/** A key that the file does not set, and the value to give it. */
export interface Addition {
  readonly text: string;
  readonly root: ValueNode;
  readonly parts: readonly string[];
  readonly value: Scalar;
}

export interface Format {
  /** `name` is the file's name in lower case, without its folder. */
  readonly matches: (name: string, text: string) => boolean;
  /** Throws `Malformed`. Lines end in LF or CRLF. */
  readonly parse: (text: string) => ValueNode;
  /** Whether a gene's key may mean this name of the top level, when no name matches it exactly. */
  readonly alsoMeans?: (key: string, name: string) => boolean;
  /** Null where there is no safe place for the key. */
  readonly add?: (addition: Addition) => Edit | null;
  readonly spellGraph?: (graph: Graph, indent: string) => string;
}

/** A syntax error, before it is given the file's name. */
export class Malformed extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** Adds a line after the one that holds `offset`. */
export function lineAfter(text: string, offset: number, line: string): Edit {
  const end = offset + text.slice(offset).search(/\r?\n|$/);
  return { start: end, end, text: `\n${line}` };
}

export function lastLine(text: string, line: string): Edit {
  return { start: text.length, end: text.length, text: `${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n` };
}

export function mapNode(span: Span, entries: Iterable<readonly [string, ValueNode]> = []): MapNode {
  const map: MapNode = { kind: "map", start: span.start, end: span.end, entries: new Map() };
  for (const [key, node] of entries) addEntry(map, key, node);
  return map;
}

export function addEntry(map: MapNode, key: string, node: ValueNode): void {
  const nodes = map.entries.get(key);
  if (nodes) nodes.push(node);
  else map.entries.set(key, [node]);
}

export function otherNode({ start, end }: Span, what: string): OtherNode {
  return { kind: "other", start, end, what };
}

export function tooDeep(span: Span): OtherNode {
  return otherNode(span, `nested deeper than ${MAX_DEPTH} levels`);
}

/** A list between brackets, with commas between its items. */
export function bracketedList(text: string, span: Span, items: readonly ValueNode[], spell: Spell): ListNode {
  const [first, second] = items;
  const last = items.at(-1);
  const indent = last && /\n[ \t]*$/.exec(text.slice(items.at(-2)?.end ?? span.start, last.start))?.[0];
  const isTight = first && second && text.slice(first.end, second.start) === ",";
  return {
    kind: "list",
    ...span,
    items,
    spell,
    separator: `,${indent ?? (isTight ? "" : " ")}`,
    rewrite: (spelled) => `${text[span.start]}${spelled.join(", ")}${text[span.end - 1]}`,
  };
}
