import { at } from "../../search";
import { addEntry, type Format, mapNode, type ScalarNode, type Span } from "../nodes";
import { bare, maybeQuotedNode, untypedNode } from "./untyped";

const TOKEN =
  /(?<comment>#\[(?<a>=*)\[[\s\S]*?(?:\]\k<a>\]|$)|#.*)|\[(?<b>=*)\[[\s\S]*?(?:\]\k<b>\]|$)|[()]|(?:"(?:[^"\\]|\\[\s\S])*"?|\\.|[^\s()#"\\])+/g;
const FLAG_COMMANDS = /^add_(?:compile_options|compile_definitions|link_options|definitions)$/;
const unquoted = bare(/["#()\\$]|^$/);

interface Word extends Span {
  readonly text: string;
}

/** What `set` and `option` define. The arguments of `add_compile_options` and its like have that name for a key. */
export const cmakeFormat: Format = {
  matches: (name) => name === "cmakelists.txt" || name.endsWith(".cmake"),
  parse(text) {
    const root = mapNode({ start: 0, end: text.length });
    for (const { command, words } of commandsOf(text)) {
      const [name, ...rest] = words;
      if (!name) continue;
      if (FLAG_COMMANDS.test(command)) addEntry(root, command, valueNode(text, command, words));
      if (command === "option" && rest[0])
        addEntry(root, name.text, rest[1] ? valueNode(text, name.text, [rest[1]]) : implicitOff(rest[0]));
      const keyword = rest.findIndex((word) => word.text === "CACHE" || word.text === "PARENT_SCOPE");
      const values = keyword < 0 ? rest : rest.slice(0, keyword);
      if (command === "set" && values.length > 0) addEntry(root, name.text, valueNode(text, name.text, values));
    }
    return root;
  },
};

function* commandsOf(text: string): Generator<{ command: string; words: Word[] }> {
  let [command, depth] = ["", 0];
  let words: Word[] = [];
  for (const { 0: token, index, groups } of text.matchAll(TOKEN)) {
    if (groups?.comment) continue;
    if (token === "(") depth++;
    else if (token === ")" && depth > 0) {
      if (--depth > 0) continue;
      yield { command, words };
      words = [];
    } else if (depth === 0) command = token.toLowerCase();
    else words.push({ text: token, start: index, end: index + token.length });
  }
}

function valueNode(text: string, name: string, words: readonly Word[]): ScalarNode {
  const span = { start: at(words, 0).start, end: at(words, words.length - 1).end };
  if (words.length > 1) {
    const content = words.map((word) => word.text.replace(/^"(.*)"$/, "$1")).join(" ");
    return {
      ...untypedNode(content, span, (value) => (value === "" ? '""' : unquoted(value))),
      separator: " ",
      takesWords: true,
    };
  }
  // Unquoted words make a list, which is wrong for CMAKE_C_FLAGS and its like: those are one string.
  const isString = /^CMAKE_.*_FLAGS/.test(name);
  const quote = (value: string): string | null =>
    (isString && value.includes(" ") ? null : unquoted(value)) ??
    (bare(/["\\$]/)(value) === null ? null : `"${value}"`);
  const node = maybeQuotedNode(text, span, quote);
  if (node.takesWords) return { ...node, separator: " ", takesWords: !isString };
  // In a list, "-O2 -flto" would reach the compiler as one argument.
  const isList = !isString && (FLAG_COMMANDS.test(name) || node.untyped?.includes(";"));
  return { ...node, separator: ";", flagSeparator: isList ? ";" : " " };
}

/** An `option` without a value is off. A value goes after its help text. */
function implicitOff({ end }: Word): ScalarNode {
  return untypedNode("OFF", { start: end, end }, (value) => unquoted(value) && ` ${value}`);
}
