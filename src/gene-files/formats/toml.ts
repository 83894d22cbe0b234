import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import {
  addEntry,
  bracketedList,
  type Format,
  lastLine,
  lineAfter,
  MAX_DEPTH,
  Malformed,
  type MapNode,
  mapNode,
  otherNode,
  type Span,
  type Spell,
  tooDeep,
  type ValueNode,
} from "../nodes";
import { doubleQuoted, hasControlCharacter, spellGraph, spellNumber } from "../spelling";

export const tomlFormat: Format = {
  matches: (name) => name.endsWith(".toml"),
  parse(text) {
    const root = mapNode({ start: 0, end: text.length });
    for (const item of parseProgram(text).body[0].body) {
      if (item.type === "TOMLKeyValue") addPairs(text, root, [item], 0);
      else addPairs(text, tableAt(root, item.resolvedKey.map(String), spanOf(item)), item.body, 0);
    }
    return root;
  },
  add({ text, parts, value }) {
    const spellKey = (names: readonly string[]): string =>
      names.map((name) => (/^[\w-]+$/.test(name) ? name : doubleQuoted(name))).join(".");
    const pair = (names: readonly string[]): string => `${spellKey(names)} = ${spellLike("")(value, false)}`;
    const items = parseProgram(text).body[0].body;
    const [table] = items
      .flatMap((item) =>
        item.type === "TOMLTable" && item.resolvedKey.every((name, depth) => String(name) === parts[depth])
          ? [item]
          : [],
      )
      .sort((a, b) => b.resolvedKey.length - a.resolvedKey.length);
    if (table) return lineAfter(text, table.range[1], pair(parts.slice(table.resolvedKey.length)));
    if (parts.length > 1) return lastLine(text, `\n[${spellKey(parts.slice(0, -1))}]\n${pair(parts.slice(-1))}`);
    const last = items.findLast(({ type }) => type === "TOMLKeyValue");
    return last ? lineAfter(text, last.range[1], pair(parts)) : { start: 0, end: 0, text: `${pair(parts)}\n` };
  },
  spellGraph: (graph) => spellGraph(graph, { pair: (key, value) => `${key} = ${value}`, truth: "true", indent: null }),
};

function parseProgram(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    throw error instanceof ParseError ? new Malformed(`is not valid TOML: ${error.message}`, error.index) : error;
  }
}

function spanOf({ range: [start, end] }: AST.TOMLNode): Span {
  return { start, end };
}

/** Headers and dotted keys make tables as they name them. An array of tables is one whose keys are 0, 1, 2. */
function tableAt(top: MapNode, path: readonly string[], span: Span): MapNode {
  return path.slice(0, MAX_DEPTH).reduce((table, name) => {
    const existing = table.entries.get(name)?.[0];
    if (existing?.kind === "map") return existing;
    const created = { ...mapNode(span), isScattered: true };
    addEntry(table, name, created);
    return created;
  }, top);
}

function addPairs(text: string, table: MapNode, pairs: readonly AST.TOMLKeyValue[], depth: number): MapNode {
  for (const pair of pairs) {
    const names = pair.key.keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value));
    const name = names.pop() ?? "";
    addEntry(tableAt(table, names, spanOf(pair)), name, toNode(text, pair.value, depth + 1));
  }
  return table;
}

function toNode(text: string, node: AST.TOMLContentNode, depth: number): ValueNode {
  const span = spanOf(node);
  if (depth > MAX_DEPTH) return tooDeep(span);
  if (node.type === "TOMLInlineTable") return addPairs(text, mapNode(span), node.body, depth);
  if (node.type === "TOMLArray") {
    return bracketedList(
      text,
      span,
      node.elements.map((element) => toNode(text, element, depth + 1)),
      spellLike(""),
    );
  }
  if (node.value instanceof Date) return otherNode(span, "a date or time");
  return { kind: "scalar", ...span, readings: [node.value], spell: spellLike(text.slice(span.start, span.end)) };
}

function spellLike(present: string): Spell {
  return (value, isFloat) => {
    if (typeof value === "number") return spellNumber(value, isFloat, present);
    if (typeof value === "boolean") return String(value);
    const staysLiteral = present.startsWith("'") && !value.includes("'") && !hasControlCharacter(value);
    return staysLiteral ? `'${value}'` : doubleQuoted(value);
  };
}
