import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { deepestMap } from "../keys";
import {
  bracketedList,
  type Format,
  MAX_DEPTH,
  Malformed,
  mapNode,
  otherNode,
  type Spell,
  tooDeep,
  type ValueNode,
} from "../nodes";
import { doubleQuoted, jsonPair, spellGraph, spellNumber } from "../spelling";

export const jsonFormat: Format = {
  matches: (name) => /\.jsonc?$/.test(name),
  parse(text) {
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (first) {
      const what = printParseErrorCode(first.error).replace(/(?<=[a-z])[A-Z]/g, " $&");
      throw new Malformed(`is not valid JSON: ${what.toLowerCase()}`, first.offset);
    }
    return tree ? toNode(text, tree, 0) : mapNode({ start: 0, end: 0 });
  },
  add({ text, root, parts, value }) {
    if (root.kind !== "map" || root.end === 0) return null;
    const { map, rest } = deepestMap(root, parts);
    const pair = rest
      .map(doubleQuoted)
      .reduceRight(
        (inner, key, depth) => `${key}: ${depth < rest.length - 1 ? `{ ${inner} }` : inner}`,
        JSON.stringify(value),
      );
    // As the first entry it needs no care for a comma or a comment after the last one.
    const start = map.start + 1;
    const space = /^\s*/.exec(text.slice(start))?.[0].replace(/^\s*\n/, "\n") ?? "";
    return { start, end: start, text: map.entries.size > 0 ? `${space}${pair},${space ? "" : " "}` : pair };
  },
  spellGraph: (graph, indent) => spellGraph(graph, { pair: jsonPair, truth: "true", indent }),
};

/** Such as .babelrc. */
export const unnamedJsonFormat: Format = { ...jsonFormat, matches: (_, text) => /^\s*\{\s*"/.test(text) };

function toNode(text: string, node: Node, depth: number): ValueNode {
  const span = { start: node.offset, end: node.offset + node.length };
  const children = node.children ?? [];
  if (depth > MAX_DEPTH) return tooDeep(span);
  switch (node.type) {
    case "object":
      return mapNode(
        span,
        children.flatMap(({ children: [key, value] = [] }) =>
          key && value ? [[key.value, toNode(text, value, depth + 1)] as const] : [],
        ),
      );
    case "array":
      return bracketedList(
        text,
        span,
        children.map((child) => toNode(text, child, depth + 1)),
        spellLike(""),
      );
    case "null":
      return otherNode(span, "null");
    default:
      return { kind: "scalar", ...span, readings: [node.value], spell: spellLike(text.slice(span.start, span.end)) };
  }
}

function spellLike(present: string): Spell {
  return (value, isFloat) => {
    if (typeof value === "number") return spellNumber(value, isFloat, present);
    return typeof value === "string" ? doubleQuoted(value) : String(value);
  };
}
