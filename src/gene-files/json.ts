import { type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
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
} from "./nodes";
import { doubleQuoted, jsonPair, spellGraph, spellNumber } from "./spelling";

export const jsonFormat: Format = {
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
  spellGraph: (graph, indent) => spellGraph(graph, { pair: jsonPair, truth: "true", indent }),
};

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
