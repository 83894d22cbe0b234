// Lines of a name and its value, with or without "=", as Redis, PostgreSQL, nginx, HAProxy and Apache have them.
import { endsWithKey } from "../keys";
import {
  type Addition,
  addEntry,
  type Edit,
  type Format,
  lastLine,
  lineAfter,
  MAX_DEPTH,
  type MapNode,
  mapNode,
} from "../nodes";
import { hasControlCharacter } from "../spelling";
import { parseConstants } from "./source/constants";
import { UNKNOWN_LANGUAGE } from "./source/languages";
import { bare, maybeQuotedNode, type Quote, spellNew } from "./untyped";

const TOKEN =
  /(?<skipped>[ \t\r]+|\\\r?\n|#.*|(?<!\S)\/\/.*|(?<!\S)\/\*\s[\s\S]*?(?:\*\/|$(?![\s\S])))|(?<mark>[\n;{}])|(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\$\{\w*\}|\\.|[^\s;{}\\])+|[\s\S]/gy;
const NAME = /^(?:export[ \t]+(?=\w+=))?([a-z_][\w./-]*)(?:[ \t]*(=|:=|:(?=\s))[ \t]*|[ \t]+|$)/i;
/** HAProxy's sections, which have no brackets: a line such as `backend web`, with indented settings below it. */
const INDENTED_SECTION =
  /(?<![^\n])(?:global|defaults|frontend|backend|listen)\b[^=\n]*\n(?:[ \t]*(?:#.*)?\r?\n)*[ \t]+\w/y;
/** A number, perhaps with a unit, that a comment or a closing comma follows without a space. */
const NUMBER_BEFORE_MARK = /^-?[\d.]+[a-z]*(?=#|,$)/i;

interface Parsed {
  /** Flat: a setting's name starts with those of its blocks, as in `http.server.listen`. */
  readonly root: MapNode;
  /** For each block's name, the offsets at which blocks of that name open. */
  readonly blocks: ReadonlyMap<string, readonly number[]>;
  /** What the first setting has between its name and value, and after its value. */
  readonly style: { readonly equals: boolean; readonly end: string };
}

export const directivesFormat: Format = {
  matches: (name, text) => /\.conf(?:\.|$)/.test(name) || (name.endsWith(".cfg") && isSpaced(text)),
  parse(text) {
    const { root } = parseDirectives(text);
    // HOCON and its like also have lists in brackets, which the scanner of source code reads.
    if (!/=[ \t]*\[/.test(text)) return root;
    const known = new Set([...root.entries.keys()].flatMap((name) => [name, name.slice(name.lastIndexOf(".") + 1)]));
    for (const [name, nodes] of parseConstants(text, UNKNOWN_LANGUAGE).entries) {
      if (!known.has(name) && nodes.every(({ kind }) => kind === "list" || kind === "map"))
        root.entries.set(name, nodes);
    }
    return root;
  },
  alsoMeans: endsWithKey,
  add,
};

/** A .cfg file is INI, unless it has no sections and most of its lines have no "=" or ":". */
function isSpaced(text: string): boolean {
  const lines = text.match(/^[ \t]*[^\s#;].*/gm) ?? [];
  const unindented = /^\w[\w.-]*[ \t]*[=:]/m;
  return (
    !/^[ \t]*\[/m.test(text) &&
    !unindented.test(text) &&
    2 * lines.filter((line) => /[=:]/.test(line)).length < lines.length
  );
}

export function parseDirectives(text: string): Parsed {
  const root = mapNode({ start: 0, end: text.length });
  const blocks = new Map<string, number[]>();
  // Where statements end in a semicolon they may span lines. Elsewhere a semicolon starts a comment.
  const count = (line: RegExp): number => text.match(line)?.length ?? 0;
  const usesSemicolons = count(/^[ \t]*\w[^#\n]*;[ \t}]*(?:#.*)?$/gm) > count(/^[ \t]*\w[^#;{\n]*(?:#.*)?$/gm) / 2;
  const path: string[] = [];
  let section: string[] = [];
  let equals: boolean | undefined;
  let [start, end] = [-1, -1];
  let isComment = false;
  const prefixed = (name: string[]): string => [...section, ...path.slice(0, MAX_DEPTH), ...name].join(".");
  const openBlock = (name: string, offset: number): void => {
    blocks.set(name, [...(blocks.get(name) ?? []).slice(0, 1), offset]);
  };

  for (const token of text.matchAll(TOKEN)) {
    const { skipped, mark } = token.groups ?? {};
    if (skipped !== undefined || (isComment && mark !== "\n")) continue;
    if (mark === undefined) {
      if (start < 0) start = token.index;
      end = token.index + token[0].length;
      continue;
    }
    isComment = mark === ";" && !usesSemicolons;
    if (mark === "\n" && usesSemicolons && /\w/.test(text.charAt(start))) continue;
    const statement = start < 0 ? "" : text.slice(start, end);
    const [head, name = "", sign] = NAME.exec(statement) ?? [];
    if (mark === "{") {
      path.push(name);
      openBlock(prefixed([]), token.index);
    } else if (head !== undefined && !usesSemicolons && startsIndentedSection(text, start)) {
      section = statement.split(/\s+/, 2);
      openBlock(prefixed([]), start);
    } else if (head !== undefined && statement[head.length] !== "[") {
      const hasEquals = sign !== undefined;
      equals ??= hasEquals;
      const value = statement.slice(head.length);
      const { length } = (hasEquals && NUMBER_BEFORE_MARK.exec(value)?.[0]) || value;
      const span = { start: start + head.length, end: start + head.length + length };
      const node = maybeQuotedNode(text, span, quoteFor(hasEquals));
      if (head !== name) addEntry(root, prefixed([name]), { ...node, separator: hasEquals ? "," : " " });
    } else if (/^\[.*\]$/.test(statement)) {
      section = [statement.slice(1, -1).trim()];
      openBlock(prefixed([]), start);
    }
    if (mark === "}") path.pop();
    start = -1;
  }
  // The last line may lack its line end.
  if (start >= 0 && !/[\n;]$/.test(text)) return parseDirectives(`${text}${usesSemicolons ? "\n;" : "\n"}`);
  equals ??= count(/^#*[ \t]*[\w.-]+[ \t]*=/gm) > 0;
  return { root, blocks, style: { equals, end: usesSemicolons ? ";" : "" } };
}

function startsIndentedSection(text: string, offset: number): boolean {
  INDENTED_SECTION.lastIndex = offset;
  return INDENTED_SECTION.test(text);
}

/** PostgreSQL takes only single quotes, and Redis and nginx take both kinds. */
function quoteFor(hasEquals: boolean): Quote {
  const unquoted = bare(hasEquals ? /[#;{}"'\\]|^$/ : /[#;{}\\]|^$/);
  return (text) => unquoted(text) ?? (hasControlCharacter(text) || /['\\]/.test(text) ? null : `'${text}'`);
}

function add({ text, root, parts, value }: Addition): Edit | null {
  const { blocks, style } = parseDirectives(text);
  const spelled = quoteFor(style.equals)(spellNew(root, value, style.equals || style.end ? "on" : "yes"));
  if (spelled === null) return null;
  const line = (name: readonly string[]): string =>
    `${name.join(".")}${style.equals ? " = " : " "}${spelled}${style.end}`;
  if (blocks.size === 0) return lastLine(text, line(parts));
  // Among blocks, the key must name one: most settings mean nothing, or something else, at the end of the file.
  for (let count = parts.length - 1; count > 0; count--) {
    const block = parts.slice(0, count).join(".");
    const [offset, another] = [...blocks].flatMap(([name, starts]) => (endsWithKey(block, name) ? starts : []));
    if (offset === undefined) continue;
    // Below a block in braces, the rest of a longer key would name a block that is missing.
    if (another !== undefined || (text[offset] === "{" && count < parts.length - 1)) return null;
    const indent = /\n([ \t]*)\S/.exec(text.slice(offset))?.[1] ?? "";
    return lineAfter(text, offset, indent + line(parts.slice(count)));
  }
  return null;
}
