import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import type * as z from "zod";
import { type ConfigPlace, UserError } from "../errors";
import { nearestName } from "../nearest-name";
import { CONFIG_FILE_NAME, type Config, resolveConfig } from "./config";
import { identifier } from "./fields";
import { configSchema } from "./schema";

export const MAX_CONFIG_BYTES = 1024 * 1024;
const MAX_CONFIG_DEPTH = 32;
const MAX_PROBLEMS_SHOWN = 10;

/** A mistake and the characters of the config that hold it. */
export interface ConfigProblem {
  readonly message: string;
  readonly offset: number;
  readonly length: number;
  readonly key?: Path;
}

export type ConfigCheck = { readonly config: Config } | { readonly problems: readonly ConfigProblem[] };

type Path = ConfigPlace["key"];

export function checkConfig(text: string, fileName: string): ConfigCheck {
  const tooDeep = offsetOfExcessDepth(text);
  if (tooDeep !== null) {
    return { problems: [{ message: `nests deeper than ${MAX_CONFIG_DEPTH} levels`, offset: tooDeep, length: 1 }] };
  }
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  if (!tree || errors.length > 0) return { problems: errors.slice(0, 1).map((error) => syntaxProblem(text, error)) };
  const repeated = repeatedKeys(tree);
  if (repeated.length > 0) return { problems: repeated };

  const parsed = configSchema.safeParse(getNodeValue(tree), { error: describeIssue });
  if (!parsed.success) return { problems: parsed.error.issues.flatMap((issue) => locate(issue, tree)) };
  const config = resolveConfig(parsed.data, nameFromFile(fileName));
  if (identifier.safeParse(config.name).success) return { config };
  return {
    problems: [{ message: `needs a "name": "${config.name}" cannot name an experiment`, offset: 0, length: 1 }],
  };
}

export function parseConfig(text: string, file: string): Config {
  const fileName = file.replace(/.*[\\/]/, "");
  const check = checkConfig(text, fileName);
  if ("config" in check) return check.config;
  const shown = check.problems.slice(0, MAX_PROBLEMS_SHOWN).map(({ message, offset, key = [] }) => ({
    message,
    place: { key, file, ...positionOf(text, offset) },
  }));
  const lines = shown.map(({ message, place }) => `${fileName}:${place.line}:${place.column}: ${message}`);
  throw new UserError(lines.join("\n"), `Correct ${fileName} and try again.`, "bad-config", shown[0]?.place);
}

/** Where a config's text sets `key` or, if it does not, the nearest key above it. */
export function locateInConfig(text: string, key: Path): { line: number; column: number } {
  const tree = offsetOfExcessDepth(text) === null && parseTree(text, [], { allowTrailingComma: true });
  return positionOf(text, tree ? placeOf(tree, key).offset : 0);
}

function positionOf(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return { line: lines.length, column: (lines.at(-1) ?? "").length + 1 };
}

function nameFromFile(fileName: string): string {
  return fileName === CONFIG_FILE_NAME ? "default" : fileName.replace(/(\.loreley)?\.jsonc?$/, "");
}

/** The parser recurses, so depth is measured first, by a visit that stops at the limit. */
function offsetOfExcessDepth(text: string): number | null {
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > MAX_CONFIG_DEPTH) throw new TooDeep(offset);
  };
  const leave = (): void => void depth--;
  try {
    visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
    return null;
  } catch (error) {
    if (error instanceof TooDeep) return error.offset;
    throw error;
  }
}

class TooDeep {
  constructor(readonly offset: number) {}
}

function syntaxProblem(text: string, { error, offset, length }: ParseError): ConfigProblem {
  const found = text.slice(offset, offset + Math.min(length, 40));
  const what = printParseErrorCode(error)
    .replace(/(?<=[a-z])[A-Z]/g, " $&")
    .toLowerCase();
  const hint = /^['‘’“”„]/.test(found) ? '; JSON takes only straight double quotes (")' : "";
  const message =
    text.trim() === "" ? "is empty" : `is not valid JSON: ${what}${found && ` at ${JSON.stringify(found)}`}${hint}`;
  return { message, offset, length };
}

/** JSON parsers let the later of two equal keys win, which would drop a setting silently. */
function repeatedKeys(node: Node): ConfigProblem[] {
  const children = node.children ?? [];
  const seen = new Set<unknown>();
  const keys = node.type === "object" ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  const here = keys
    .filter(({ value }) => seen.size === seen.add(value).size)
    .map(({ value, offset, length }) => ({ message: `"${value}" is set twice; keep one`, offset, length }));
  return [...here, ...children.flatMap(repeatedKeys)];
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const oneOf = (values: readonly unknown[]): string =>
    `must be one of ${values.map((v) => JSON.stringify(v)).join(", ")}`;
  switch (issue.code) {
    case "unrecognized_keys":
      // Only here is the schema at hand, so the message carries its keys to `locate`.
      return Object.keys((issue.inst as z.ZodObject).shape).join(" ");
    case "invalid_type": {
      const expected = { int: "whole number", record: "object" }[issue.expected as string] ?? issue.expected;
      return issue.input === undefined ? "is missing" : `must be ${/^[aeiou]/.test(expected) ? "an" : "a"} ${expected}`;
    }
    case "invalid_value":
      return oneOf(issue.values);
    case "invalid_union":
      return Array.isArray(issue.options) ? oneOf(issue.options) : "has a form that this key does not take";
    case "invalid_key":
      return issue.issues[0]?.message;
    case "invalid_format":
      return `must be a valid ${issue.format.toUpperCase()}`;
    case "too_small":
      if (issue.origin === "array") return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      if (issue.origin === "array") return `must hold at most ${issue.maximum} items`;
      return `must be at most ${issue.maximum}${issue.origin === "string" ? " characters long" : ""}`;
    default:
      return undefined;
  }
}

function locate(issue: z.core.$ZodIssue, tree: Node): ConfigProblem[] {
  const path = issue.path as Path;
  if (issue.code !== "unrecognized_keys") {
    return [{ message: `${printPath(path)} ${issue.message}`, key: path, ...placeOf(tree, path) }];
  }
  const known = issue.message.split(" ");
  return issue.keys.map((key) => {
    const message = `${printPath([...path, key])} is not a known key; did you mean "${nearestName(key, known)}"?`;
    return { message, key: [...path, key], ...placeOf(tree, [...path, key]) };
  });
}

/** The key of the deepest part of the path that exists. */
function placeOf(tree: Node, path: Path): { offset: number; length: number } {
  const node = findNodeAtLocation(tree, [...path]);
  if (!node) return placeOf(tree, path.slice(0, -1));
  const key = node.parent?.type === "property" ? node.parent.children?.[0] : undefined;
  return key
    ? { offset: key.offset, length: key.length }
    : { offset: node.offset, length: node === tree ? 1 : node.length };
}

function printPath(path: Path): string {
  const printed = path.map((part) => (typeof part === "number" ? `[${part}]` : `.${part}`)).join("");
  return printed === "" ? "the config" : `"${printed.slice(1)}"`;
}
