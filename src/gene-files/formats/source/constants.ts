import { type MapNode, mapNode, otherNode, type ValueNode } from "../../nodes";
import { envValue } from "../env";
import type { Language } from "./languages";
import { EXPRESSION, readLiteral, type Source, spanOfTokens } from "./literals";
import { type Token, tokenize } from "./tokens";

const MAX_TYPE_TOKENS = 40;
const BRACKETS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);
const ASSIGNS = /^(?:[:?]?=|<-)$/;
/** What may precede `NAME: Type =`. Without this, `case NAME: x = 1` would pass for a declaration. */
const BEFORE_TYPED_NAME = /^(?:[;{(,]|const|let|var|val|static|mut|readonly|private|protected|public|local)$/;
/** At the start of a line, these go on with the line before. */
const CONTINUES = /^(?:[-+*/%|&^?.<>]|[=!<>]=+)$/;

interface Declaration {
  readonly name: string;
  readonly node: ValueNode;
  readonly isArgument: boolean;
}

/** Source code as a map from the names that it sets to their values. */
export function parseConstants(text: string, language: Language): MapNode {
  const declarations = findDeclarations(text, language);
  // In `SIZE = 16` and `run(SIZE=SIZE)`, only the first is the constant.
  const constants = new Set(declarations.filter(({ isArgument }) => !isArgument).map(({ name }) => name));
  const kept = declarations.filter(({ name, isArgument }) => !isArgument || !constants.has(name));
  const root = mapNode(
    { start: 0, end: text.length },
    kept.map(({ name, node }) => [name, node]),
  );
  // The keys of the exported object need no prefix, as in a JSON file. A constant of the same name comes first.
  for (const name of language.hasOptionObjects ? ["default", "module.exports"] : []) {
    const exported = root.entries.get(name)?.find((node) => node.kind === "map");
    for (const [key, nodes] of exported?.entries ?? []) if (!root.entries.has(key)) root.entries.set(key, nodes);
  }
  return root;
}

function findDeclarations(text: string, language: Language): Declaration[] {
  const tokens = tokenize(text, language);
  const closers = new Map<number, number>();
  const open: number[] = [];
  const enclosing = tokens.map((token, index) => {
    const opener = open.at(-1) ?? -1;
    const bracket = tokens[opener]?.text ?? "";
    if (BRACKETS.has(token.text)) open.push(index);
    else if (BRACKETS.get(bracket) === token.text) closers.set(open.pop() ?? opener, index);
    return language.hasTypeAfterName ? "" : bracket;
  });
  const source = { text, tokens, language, closers };
  return tokens.flatMap((token, index) => {
    if (token.kind !== "name" || /^(?:\.|->)$/.test(tokens[index - 1]?.text ?? "")) return [];
    const options = language.hasOptionObjects ? optionsAt(source, index) : undefined;
    if (options) return [{ name: token.text, node: options, isArgument: false }];
    const isMacro = tokens[index - 1]?.text === "define" && tokens[index - 2]?.text === "#";
    const valueIndex = isMacro ? index + 1 : indexOfValue(source, index);
    if (valueIndex === null) return [];
    const node = isMacro ? macroValue(source, valueIndex) : assignedValue(source, valueIndex, enclosing[index] !== "");
    return [{ name: token.text, node, isArgument: enclosing[index] === "(" }];
  });
}

/** The object that follows `export default`, or that is passed to the function named at `index`. */
function optionsAt(source: Source, index: number): ValueNode | undefined {
  const { tokens } = source;
  const isExport = tokens[index]?.text === "default" && tokens[index - 1]?.text === "export";
  const isCall = tokens[index + 1]?.text === "(" && tokens[index - 1]?.text !== "function";
  const node = isExport || isCall ? readLiteral(source, index + Number(isExport))?.node : undefined;
  return node?.kind === "map" || (isExport && node?.kind === "list") ? node : undefined;
}

/** Where the value starts, if the name at `index` is being set. */
function indexOfValue({ tokens, closers, language }: Source, index: number): number | null {
  const textAt = (place: number): string => tokens[place]?.text ?? "";
  const mayHaveType = tokens[index]?.startsLine || BEFORE_TYPED_NAME.test(textAt(index - 1));
  let next = index + 1;
  if (mayHaveType && (textAt(next) === ":" || (language.hasTypeAfterName && startsGoType(tokens, index)))) {
    next = endOfType(tokens, closers, next);
  } else if (textAt(next) === "[" && tokens[index - 1]?.kind === "name" && !tokens[index]?.startsLine) {
    next = (closers.get(next) ?? next) + 1;
  }
  const isBraceInitialised = textAt(next) === "{" && textAt(next + 2) === "}" && textAt(next + 3) === ";";
  return ASSIGNS.test(textAt(next)) || (isBraceInitialised && tokens[next + 1]?.kind === "number") ? next + 1 : null;
}

function startsGoType(tokens: readonly Token[], index: number): boolean {
  const isKeyword = /^(?:const|var|if|for|type)$/.test(tokens[index]?.text ?? "");
  return !isKeyword && (tokens[index + 1]?.kind === "name" || tokens[index + 2]?.text === "]");
}

function endOfType(tokens: readonly Token[], closers: Source["closers"], start: number): number {
  let [index, angles] = [start, 0];
  for (let count = 0; count < MAX_TYPE_TOKENS; count++) {
    const token = tokens[index];
    if (!token || token.startsLine || /^[=;)}]$/.test(token.text) || (token.text === "," && angles === 0)) break;
    angles += Number(token.text === "<") - Number(token.text === ">");
    index = (closers.get(index) ?? index) + 1;
  }
  return index;
}

function macroValue(source: Source, index: number): ValueNode {
  const { tokens } = source;
  if (tokens[index]?.startsLine ?? true)
    return otherNode(spanOfTokens(tokens, index - 1, index), "defined without a value");
  const literal = readLiteral(source, index);
  return literal && (tokens[literal.next]?.startsLine ?? true) ? literal.node : expressionAt(tokens, index);
}

function assignedValue(source: Source, index: number, isEnclosed: boolean): ValueNode {
  const { tokens, language } = source;
  const literal = readLiteral(source, index);
  const word = language.hasBareWords ? bareWordAt(source, index) : null;
  if (word) return word;
  if (!literal || (language.endsAtLine && tokens[index]?.startsLine)) return expressionAt(tokens, index);
  const isCast = /^(?:as|satisfies)$/.test(tokens[literal.next]?.text ?? "");
  const after = tokens[literal.next + (isCast ? 2 : 0)];
  const lineEnds = language.endsAtLine && !isEnclosed;
  const isWhole =
    !after ||
    /^[;)}\]]$/.test(after.text) ||
    (after.text === "," ? !lineEnds : after.startsLine && (lineEnds || !CONTINUES.test(after.text)));
  return isWhole ? literal.node : expressionAt(tokens, index);
}

/** A value without quotes that directly follows "=" and is the last of its statement. */
function bareWordAt({ text, tokens }: Source, index: number): ValueNode | null {
  const start = tokens[index - 1]?.end ?? 0;
  const word = /^[\w./:,@+=%-]+(?=[ \t]*(?:[;\r\n]|\s#|$))/.exec(text.slice(start, start + 1000))?.[0];
  return word ? envValue(text, { start, end: start + word.length }) : null;
}

function expressionAt(tokens: readonly Token[], index: number): ValueNode {
  return otherNode(spanOfTokens(tokens, index, index + 1), EXPRESSION);
}
