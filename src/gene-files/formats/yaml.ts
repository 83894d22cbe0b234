import { isAlias, isMap, isScalar, isSeq, type ParsedNode, parseAllDocuments } from "yaml";
import type { Scalar } from "../../search";
import { deepestMap } from "../keys";
import {
  bracketedList,
  type Format,
  type ListNode,
  lastLine,
  lineAfter,
  MAX_DEPTH,
  Malformed,
  mapNode,
  otherNode,
  type Span,
  type Spell,
  tooDeep,
  type ValueNode,
} from "../nodes";
import { doubleQuoted, hasControlCharacter, spellGraph, spellNumber, spellTruth, truthOf } from "../spelling";

export const yamlFormat: Format = {
  // mongod.conf is YAML too: it starts with a key that has others below it.
  matches: (name, text) =>
    /\.ya?ml$/.test(name) || (name.endsWith(".conf") && /^\s*\w+:\s*\n +\w+:\s/.test(text.replace(/#.*|^---/gm, ""))),
  parse(text) {
    // Repeated keys are reported only where a gene names them, and the library's own check is quadratic.
    const roots = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false }).flatMap((document) => {
      const [error] = document.errors;
      if (error) throw new Malformed(`is not valid YAML: ${error.message}`, error.pos[0]);
      return document.contents ? [toNode(text, document.contents, 0)] : [];
    });
    if (roots[0] && roots.length === 1) return roots[0];
    const entries = roots.flatMap((root) => (root.kind === "map" ? [...root.entries] : []));
    return mapNode(
      { start: 0, end: text.length },
      entries.flatMap(([key, nodes]) => nodes.map((node) => [key, node] as const)),
    );
  },
  add({ text, root, parts, value }) {
    if (root.kind !== "map") return null;
    const { map, rest } = deepestMap(root, parts);
    const spell = (scalar: Scalar): string | null => spellLike("")(scalar, false);
    const pair = rest.reduceRight(
      (inner, key, depth) => `${spell(key)}: ${depth < rest.length - 1 ? `{ ${inner} }` : inner}`,
      `${spell(value)}`,
    );
    if (text[map.start] === "{")
      return { start: map.start + 1, end: map.start + 1, text: ` ${pair}${map.entries.size > 0 ? "," : " "}` };
    const column = map.start - text.slice(0, map.start).lastIndexOf("\n") - 1;
    return map.entries.size > 0 ? lineAfter(text, map.end, " ".repeat(column) + pair) : lastLine(text, pair);
  },
  spellGraph: (graph) => spellGraph(graph, { pair: (key, value) => `${key}: ${value}`, truth: "true", indent: null }),
};

function toNode(text: string, node: ParsedNode, depth: number): ValueNode {
  const present = text.slice(node.range[0], node.range[1]).trimEnd();
  const span = { start: node.range[0], end: node.range[0] + present.length };
  if (depth > MAX_DEPTH) return tooDeep(span);
  if (isAlias(node)) return otherNode(span, "an alias of a value elsewhere");
  if (isMap(node)) {
    return mapNode(
      span,
      node.items.flatMap(({ key, value }) =>
        isScalar(key) && value ? [[key.source ?? String(key.value), toNode(text, value, depth + 1)] as const] : [],
      ),
    );
  }
  if (isSeq(node)) {
    const items = node.items.map((item) => toNode(text, item, depth + 1));
    return node.flow ? bracketedList(text, span, items, spellLike("")) : blockList(text, span, items);
  }
  const { value } = node;
  if (typeof value !== "string" && typeof value !== "number" && typeof value !== "boolean") {
    return otherNode(span, value === null ? "null" : "no number, string or truth value");
  }
  // Much software still reads YAML 1.1, where these are truth values and numbers.
  const older =
    typeof value === "string"
      ? /^\d[\d_]*$/.test(present)
        ? Number(present.replaceAll("_", ""))
        : truthOf(present)
      : undefined;
  return {
    kind: "scalar",
    ...span,
    readings: older === undefined ? [value] : [value, older],
    spell: spellLike(present),
  };
}

function blockList(text: string, { start, end }: Span, items: readonly ValueNode[]): ListNode {
  const column = start - text.lastIndexOf("\n", start) - 1;
  return {
    kind: "list",
    start,
    end: items.at(-1)?.end ?? end,
    items,
    spell: spellLike(""),
    separator: `\n${" ".repeat(column)}- `,
    // Dashes may stand as far left as their key; brackets may not.
    rewrite: (spelled) => `  [${spelled.join(", ")}]`,
  };
}

function spellLike(present: string): Spell {
  return (value, isFloat) => {
    if (typeof value === "number") return spellNumber(value, isFloat, present);
    if (typeof value === "boolean") return spellTruth(value, /^\d/.test(present) ? "" : present);
    if (present.startsWith("'") && !hasControlCharacter(value)) return `'${value.replaceAll("'", "''")}'`;
    const isPlain =
      /^(?:[a-z_/][\w./-]*(?: [\w./-]+)*|(?!0x)\d+(?:\.\d+)?[a-z]+)$/i.test(value) &&
      !/^(?:true|false|yes|no|on|off|y|n|null)$/i.test(value);
    return isPlain && !present.startsWith('"') ? value : doubleQuoted(value);
  };
}
