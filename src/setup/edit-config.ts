import { applyEdits, createScanner, findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser";
import type { Config } from "../contract";
import { type ConfigFile, UserError } from "../contract";
import type { Gene } from "../search";
import { successorName } from "./genes/faults";
import { inlineJson } from "./inline-json";

/** Adds a gene, or replaces the one of that key. `file` is relative to the config's folder. */
export function addGene(configText: string, file: string, key: string, gene: Gene): string {
  return setValue(configText, ["genes", file.replaceAll("\\", "/"), key], gene);
}

/** Makes the config that of a new experiment, which starts on HEAD from the best of the one named. */
export function succeedExperiment(configText: string, { name, root }: Pick<Config, "name" | "root">): string {
  const renamed = setValue(setValue(configText, ["name"], successorName(name)), ["startFrom"], [name]);
  return root === "HEAD" ? renamed : setValue(renamed, ["root"], "HEAD");
}

export function turnOffSandbox(configText: string): string {
  return setValue(configText, ["evaluator", "sandbox"], false);
}

/** Sets the limits that are given, and leaves the others. */
export function setBudget(configText: string, budget: ConfigFile["budget"]): string {
  return Object.entries(budget)
    .filter(([, limit]) => limit !== undefined)
    .reduce((text, [name, limit]) => setValue(text, ["budget", name], limit), configText);
}

/** jsonc-parser's own `modify` reformats the neighbouring lines and moves a comment at the end of one. */
function setValue(text: string, path: readonly string[], value: unknown): string {
  const errors: ParseError[] = [];
  let node = parseTree(text, errors, { allowTrailingComma: true });
  for (const [depth, key] of path.entries()) {
    if (node?.type !== "object" || errors.length > 0) {
      throw new UserError(
        "The config has a mistake, so it was not changed.",
        "Correct it and try again.",
        "bad-config",
      );
    }
    const child = findNodeAtLocation(node, [key]);
    if (!child) return addProperty(text, node, path.slice(depth), value);
    node = child;
  }
  return node ? applyEdits(text, [{ offset: node.offset, length: node.length, content: inlineJson(value) }]) : text;
}

function addProperty(text: string, object: Node, path: readonly string[], value: unknown): string {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer =
    /^[ \t]*/.exec(
      text
        .slice(0, object.offset)
        .split(/[\r\n]/)
        .at(-1) ?? "",
    )?.[0] ?? "";
  const property = ([key, ...rest]: readonly string[], indent: string): string =>
    `${JSON.stringify(key)}: ${rest.length === 0 ? inlineJson(value) : `{${lineEnd}${indent}${step}${property(rest, indent + step)}${lineEnd}${indent}}`}`;
  const insert = (into: string, offset: number, content: string): string =>
    into.slice(0, offset) + content + into.slice(offset);

  const closing = object.offset + object.length - 1;
  const contentEnd = text.slice(0, closing).trimEnd().length;
  const closesOnOwnLine = /[\r\n]/.test(text.slice(contentEnd, closing));
  const line = lineEnd + outer + step + property(path, outer + step);
  const last = object.children?.at(-1);
  if (!last) return insert(text, contentEnd, closesOnOwnLine ? line : line + lineEnd + outer);
  const lastEnd = last.offset + last.length;
  if (!closesOnOwnLine) return insert(text, lastEnd, `, ${property(path, outer)}`);
  const scanner = createScanner(text, true);
  scanner.setPosition(lastEnd);
  scanner.scan();
  const hasTrailingComma = text[scanner.getTokenOffset()] === ",";
  return hasTrailingComma ? insert(text, contentEnd, `${line},`) : insert(insert(text, contentEnd, line), lastEnd, ",");
}
