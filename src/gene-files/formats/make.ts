import { addEntry, type Format, mapNode, type ScalarNode } from "../nodes";
import { bare, maybeQuotedNode, trimmedSpan } from "./untyped";

/** A line together with those that a backslash joins to it. */
const LINE = /(?<![^\n])(?:.*\\\r?\n)*.*/g;
const ASSIGNMENT = /^\s*(?:(?:export|override|private)\s+)*([^\s:#=+?!]+)[ \t]*(\+|[?!]|:{0,3})=/;
/** A comment, or the backslash before a last line that is empty or commented out. */
const VALUE_END = /(?<!\\)#|\\\r?\n(?:[ \t]*\\\r?\n)*[ \t]*(?:#|$)/;

interface Assignment {
  readonly node: ScalarNode;
  readonly appends: boolean;
  readonly isConditional: boolean;
}

/** The variables of a Makefile. Recipes and the bodies of `define` are not searched. */
export const makeFormat: Format = {
  matches: (name) =>
    /(?:^|\.)(?:(?:gnu)?makefile|mk|mak|make)$|^makefile\.(?!(?:pl|py|rb|sh|[cm]?[jt]s)$)|^makevars/.test(name),
  parse(text) {
    const root = mapNode({ start: 0, end: text.length });
    for (const [name, all] of assignmentsOf(text)) {
      const plain = all.filter(({ appends }) => !appends);
      // What is added under a condition, such as -O0 for a debug build, may not be in the build that is measured.
      const appended = all.filter(({ appends, isConditional }) => appends && !isConditional);
      for (const { node } of plain.length > 0 ? plain : appended.length > 0 ? appended.splice(0, 1) : all) {
        addEntry(root, name, {
          ...node,
          appended: appended.filter((each) => each.node.start > node.start).map((each) => each.node),
        });
      }
    }
    return root;
  },
};

function assignmentsOf(text: string): Map<string, Assignment[]> {
  const assignments = new Map<string, Assignment[]>();
  let [conditions, definitions, isInRule] = [0, 0, false];
  for (const { 0: line, index } of text.matchAll(LINE)) {
    if (/^\s*(?:#|$)/.test(line) || (isInRule && line.startsWith("\t"))) continue;
    const [head, name, sign] = ASSIGNMENT.exec(line) ?? [];
    const word = head ? "" : (/^\s*(?:(?:export|override)\s+)*(\w+)/.exec(line)?.[1] ?? "");
    definitions += Number(word === "define") - Number(word === "endef");
    if (definitions > 0) continue;
    if (/^(?:ifn?(?:eq|def)|else|endif)$/.test(word)) {
      conditions += Number(word.startsWith("if")) - Number(word === "endif");
      continue;
    }
    isInRule = !head && line.includes(":");
    if (!head || !name || sign === "!") continue;
    const lead = /^(?:\s*\\\r?\n)*/.exec(line.slice(head.length))?.[0].length ?? 0;
    const span = trimmedSpan(line.slice(head.length + lead), index + head.length + lead, VALUE_END);
    const node = { ...maybeQuotedNode(text, span, bare(/#|\\$/)), separator: " " };
    const all = assignments.get(name) ?? [];
    all.push({ node, appends: sign === "+", isConditional: conditions > 0 });
    assignments.set(name, all);
  }
  return assignments;
}
