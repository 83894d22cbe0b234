// INI files and Java properties. A section's name is the first part of its keys.

import { at } from "../../search";
import {
  addEntry,
  type Format,
  lastLine,
  lineAfter,
  type MapNode,
  mapNode,
  otherNode,
  type ScalarNode,
  type Span,
  type Spell,
} from "../nodes";
import { bare, maybeQuotedNode, spellNew, trimmedSpan, untypedNode } from "./untyped";

interface Line {
  readonly text: string;
  readonly start: number;
}

interface Dialect {
  /** Matches a line up to its value. The first group is the name. */
  readonly setting: RegExp;
  /** Whether `next` goes on with the value of a setting whose lines so far are `lines`. */
  readonly continues: (lines: readonly Line[], next: Line) => boolean;
}

const HEADER = /^[ \t]*\[([^\]]*)\]/;
const COMMENT = /\s[#;]/;
const CLEAR_SETTING = /^\s*\w[\w.-]*[ \t]*(?:=(?!=)|:\s)/;
const plain = bare(/[#;\\]/);

const INI: Dialect = {
  setting: /^[ \t]*([^\s#;![=:][^=:]*)[=:]/,
  continues(lines, next) {
    const [first, last] = [at(lines, 0), at(lines, lines.length - 1)];
    // A Windows path may end in a backslash, and settings may be indented at will.
    if (endsInBackslash(last))
      return /[\s,=]\\$/.test(last.text) || !(CLEAR_SETTING.test(next.text) || HEADER.test(next.text));
    if (isBlank(next)) return true;
    return indentOf(next).length > indentOf(first).length && !CLEAR_SETTING.test(next.text) && !HEADER.test(next.text);
  },
};

const PROPERTIES: Dialect = {
  setting: /^[ \t]*((?![#;!])(?:[^\s=:\\]|\\.)+)(?:[ \t]*[=:]|[ \t]|$)/,
  continues: (lines) => endsInBackslash(at(lines, lines.length - 1)),
};

export const iniFormat: Format = formatOf(/\.(?:ini|cfg|cnf)$|^\.npmrc$/, INI);
export const propertiesFormat: Format = formatOf(/\.properties$/, PROPERTIES);

function formatOf(names: RegExp, dialect: Dialect): Format {
  return {
    matches: (name) => names.test(name),
    parse: (text) => parseSettings(text, dialect).root,
    // An INI key may leave out its section. PHP's manual does, and `opcache.jit` lies in [opcache].
    alsoMeans: (key, name) =>
      [name, ...(dialect === INI ? [name.slice(name.indexOf(".") + 1)] : [])].some(
        (meant) => meant.toLowerCase() === key.toLowerCase(),
      ),
    add({ text, root, parts, value }) {
      const spelled = plain(spellNew(root, value, "true"));
      if (spelled === null) return null;
      const key = parts.join(".");
      const line = (name: string): string => `${name}${/^[^\s#;=]+=/m.test(text) ? "=" : " = "}${spelled}`;
      const { sectionEnds } = parseSettings(text, dialect);
      const [section, end] =
        [...sectionEnds].findLast(([name]) => key.toLowerCase().startsWith(name.toLowerCase())) ?? [];
      if (section && end !== undefined) {
        const names = root.kind === "map" ? [...root.entries.keys()] : [];
        const repeatsSection = names.some((name) => name.startsWith(section + key.slice(0, section.length)));
        return lineAfter(text, end, line(repeatsSection ? key : key.slice(section.length)));
      }
      if (sectionEnds.size === 0) return lastLine(text, line(key));
      const [first, ...rest] = parts;
      return rest.length > 0 ? lastLine(text, `\n[${first}]\n${line(rest.join("."))}`) : null;
    },
  };
}

/** `sectionEnds` has, for each section's prefix, an offset in the last line of its last setting. */
function parseSettings(text: string, dialect: Dialect): { root: MapNode; sectionEnds: Map<string, number> } {
  const root = mapNode({ start: 0, end: text.length });
  const sectionEnds = new Map<string, number>();
  const lines = Array.from(
    text.matchAll(/(?<![^\n])[^\r\n]*/g),
    (match): Line => ({ text: match[0], start: match.index }),
  );
  let section = "";
  for (let index = 0; index < lines.length; ) {
    const line = at(lines, index++);
    const header = HEADER.exec(line.text);
    const setting = header ? null : dialect.setting.exec(line.text);
    if (header) {
      section = `${header[1]?.trim()}.`;
      sectionEnds.set(section, line.start);
    }
    if (!setting) continue;
    const own = [line];
    while (index < lines.length && dialect.continues(own, at(lines, index))) own.push(at(lines, index++));
    const node = valueNode(text, own, setting[0].length);
    const next = lines[index];
    const isGroup = dialect === INI && node.untyped === "" && next && indentOf(next).length > indentOf(line).length;
    const name =
      section +
      at(setting, 1)
        .trim()
        .replace(/\\([ =:])/g, "$1");
    addEntry(root, name, isGroup ? otherNode(node, "a group of the settings below it") : node);
    if (section) sectionEnds.set(section, node.end);
  }
  return { root, sectionEnds };
}

/** The value that starts at `column` of the first of its lines. Its span runs from its first character to its last. */
function valueNode(text: string, lines: readonly Line[], column: number): ScalarNode {
  const isJoined = endsInBackslash(at(lines, 0)) && lines.length > 1;
  const pieces = lines.flatMap((line, index): Span[] => {
    if (index > 0 && !isJoined && isBlank(line)) return [];
    const from = index === 0 ? column : 0;
    const isContinued = index < lines.length - 1 && endsInBackslash(line);
    return [trimmedSpan(line.text.slice(from, isContinued ? -1 : undefined), line.start + from, COMMENT)];
  });
  const filled = pieces.filter(({ start, end }) => end > start);
  const [first = at(pieces, 0)] = filled;
  const span = { start: first.start, end: (filled.at(-1) ?? first).end };
  const indented = isJoined ? undefined : lines.slice(1).find((line) => !isBlank(line));
  if (indented) {
    const content = filled.map(({ start, end }) => text.slice(start, end)).join("\n");
    const quote = (value: string): string | null => {
      const items = value.split("\n").map(plain);
      return items.includes(null) ? null : items.join(`\n${indentOf(indented)}`);
    };
    return { ...untypedNode(content, span, quote), separator: "\n", takesWords: true };
  }
  const raw = text.slice(span.start, span.end);
  if (filled.length > 1) return { ...untypedNode(raw.replace(/\\\r?\n[ \t]*/g, ""), span, plain), takesWords: true };
  const node = maybeQuotedNode(text, span, plain);
  if (node.untyped === raw) return node;
  // Some readers keep quotes as part of the value and some drop them, so a gene may list its values either way.
  const spell: Spell = (value, isFloat) => (/^["']/.test(`${value}`) ? plain(`${value}`) : node.spell(value, isFloat));
  return { ...node, readings: [...node.readings, raw], spell };
}

/** Two backslashes are one that is escaped. */
function endsInBackslash({ text }: Line): boolean {
  let count = 0;
  while (text[text.length - 1 - count] === "\\") count++;
  return count % 2 === 1;
}

function isBlank({ text }: Line): boolean {
  return /^\s*(?:[#;]|$)/.test(text);
}

function indentOf({ text }: Line): string {
  return text.slice(0, text.length - text.trimStart().length);
}
