import { Parser } from "htmlparser2";
import { endsWithKey } from "../keys";
import { addEntry, type Format, MAX_DEPTH, type MapNode, mapNode, type ScalarNode, type Span } from "../nodes";
import { hasControlCharacter } from "../spelling";
import { trimmedSpan, untypedNode } from "./untyped";

/** An attribute or child with one of these names tells an element from its siblings. */
const IDENTIFIERS = ["name", "key", "id", "artifactId"];
const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

interface Element {
  readonly tag: string;
  readonly attributes: [string, ScalarNode][];
  readonly children: Element[];
  /** Null for an element that holds others, or a comment. */
  text: ScalarNode | null;
}

/**
 * A key is the path of tags to a text or an attribute. One of several equal tags is followed by its name, as in
 * `property.io.sort.mb.value`, or else by its number from 0.
 */
export const xmlFormat: Format = {
  matches: (name, text) => /\.(?:xml|csproj|fsproj|vcxproj|props|targets)$/.test(name) || text.startsWith("<?xml"),
  parse(text) {
    const root = mapNode({ start: 0, end: text.length });
    addChildren(root, parseElements(text), []);
    return root;
  },
  alsoMeans: (key, name) => endsWithKey(key.replaceAll("@", ""), name),
};

function parseElements(text: string): Element {
  const top: Element = { tag: "", attributes: [], children: [], text: null };
  const open = [top];
  const current = (): Element => open.at(-1) ?? top;
  let [contentStart, content] = [-1, ""];
  const parser: Parser = new Parser(
    {
      onopentagname(tag) {
        const element = { tag, attributes: [], children: [], text: null };
        current().children.push(element);
        open.push(element);
      },
      onattribute(name, value, quote) {
        if (!quote) return;
        const start = text.indexOf(quote, parser.startIndex);
        const span = { start, end: text.indexOf(quote, start + 1) + 1 };
        current().attributes.push([name, valueNode(value, span, quote)]);
      },
      onopentag() {
        [contentStart, content] = [parser.endIndex + 1, ""];
      },
      ontext(data) {
        content += data;
      },
      onclosetag(_, isImplied) {
        const element = open.pop() ?? top;
        const raw = isImplied || element.children.length > 0 ? "<" : text.slice(contentStart, parser.startIndex);
        if (!raw.includes("<")) element.text = valueNode(content.trim(), trimmedSpan(raw, contentStart), "");
      },
    },
    { xmlMode: true },
  );
  parser.end(text);
  return top;
}

function valueNode(content: string, span: Span, mark: string): ScalarNode {
  const escaped = (value: string): string =>
    value.replace(mark ? /[&<>"']/g : /[&<>]/g, (found) => ENTITIES[found] ?? found);
  const quote = (value: string): string | null => (hasControlCharacter(value) ? null : mark + escaped(value) + mark);
  return { ...untypedNode(content, span, quote), takesWords: true };
}

function addChildren(root: MapNode, { children }: Element, path: readonly string[]): void {
  if (path.length > MAX_DEPTH) return;
  const totals = new Map<string, number>();
  for (const { tag } of children) totals.set(tag, (totals.get(tag) ?? 0) + 1);
  const numbers = new Map<string, number>();
  for (const child of children) {
    const number = numbers.get(child.tag) ?? 0;
    numbers.set(child.tag, number + 1);
    const name = nameOf(child);
    // A lone <property name="x" value="1"/> is known by its name too: its key must not change when a second is added.
    const isPair = [...child.attributes.map(([key]) => key), ...child.children.map(({ tag }) => tag)].includes("value");
    const label = totals.get(child.tag) === 1 && !(isPair && name) ? [] : [name ?? String(number)];
    const own = [...path, [child.tag, ...label].join(".")];
    if (child.text) addEntry(root, own.join("."), child.text);
    for (const [key, node] of child.attributes) addEntry(root, [...own, key].join("."), node);
    addChildren(root, child, own);
  }
}

function nameOf({ attributes, children }: Element): string | undefined {
  const fields = [...attributes, ...children.map(({ tag, text }) => [tag, text] as const)];
  return fields.find(([key, node]) => IDENTIFIERS.includes(key) && node?.untyped)?.[1]?.untyped;
}
