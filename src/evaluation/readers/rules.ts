// `evaluator.metrics`: the user's own rules for output that no reader knows.

import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { query } from "jsonpath-rfc9535";
import picomatch from "picomatch";
import { pathMatcher } from "../../agents";
import type { MetricRule } from "../../contract";
import { sum } from "../../search";
import { MAX_FILE_BYTES, type Output, outputOf, quote, type Reported, readValue } from "./output";
import { findJson, isObject, toPlain } from "./printed-json";

const DECIMAL_REMEDY = 'Add "decimalMark": "." or "," to its rule in "evaluator.metrics".';

/** The metric, or why the rule finds none. `streams` are searched in order, and files are relative to `dir`. */
export function applyRule(rule: MetricRule, streams: readonly Output[], dir: string): Reported | string {
  if (rule.size !== undefined) return sizeOf(rule.size, dir);
  const file = rule.file === undefined ? undefined : openFile(rule.file, dir);
  if (typeof file === "string") return file;
  const sources = file ? [file] : streams;
  const found = rule.path === undefined ? matchLast(rule.pattern ?? "", sources) : select(rule.path, sources);
  if (found.length !== 1) {
    const what = rule.path === undefined ? `pattern ${quote(rule.pattern ?? "")}` : `path ${quote(rule.path)}`;
    const count = found.length === 0 ? "nothing" : `${found.length} values, and must find one,`;
    return `Its ${what} finds ${count} in ${file?.name ?? "the output"}.`;
  }
  const [value] = found;
  if (typeof value === "number") return { value };
  const printed = typeof value === "string" ? value : JSON.stringify(value);
  const reported = readValue(printed, rule.decimalMark, DECIMAL_REMEDY);
  return reported.isText ? { ...reported, problem: `is ${quote(printed)}, which is no number.` } : reported;
}

function sizeOf(glob: string, dir: string): Reported | string {
  const matches = pathMatcher([glob]);
  const sizesIn = (path: string): number[] => {
    const full = join(dir, path);
    if (!existsSync(full) || posix.basename(path) === ".git") return [];
    if (lstatSync(full).isDirectory()) return readdirSync(full).flatMap((name) => sizesIn(posix.join(path, name)));
    return matches(path) && statSync(full).isFile() ? [statSync(full).size] : [];
  };
  const sizes = sizesIn(posix.normalize(picomatch.scan(glob.replaceAll("\\", "/")).base));
  // A build that wrote nothing is not the smallest.
  return sizes.length > 0 ? { value: sum(sizes), unit: "B" } : `No file matches ${quote(glob)}.`;
}

function openFile(file: string, dir: string): Output | string {
  const path = join(dir, file.replaceAll("\\", "/"));
  const stats = existsSync(path) ? statSync(path) : null;
  if (!stats?.isFile()) return `The command left no file ${quote(file)}.`;
  return stats.size > MAX_FILE_BYTES
    ? `${quote(file)} is larger than 16 MiB.`
    : outputOf(quote(file), readFileSync(path));
}

export function matchLast(pattern: string, sources: readonly Pick<Output, "text">[]): string[] {
  const groups = sources.map(({ text }) => [...text.matchAll(new RegExp(pattern, "gm"))].at(-1)?.[1]);
  return groups.filter((group) => group !== undefined).slice(0, 1);
}

/** From the last JSON value in which the path finds anything. */
function select(path: string, sources: readonly Output[]): unknown[] {
  for (const { text, json } of sources) {
    // A list of plain numbers is too common in logs to be searched for, but it may be all that a file holds.
    const whole =
      json.values.length === 0
        ? findJson(`{"all": ${text}}`).values.flatMap((value) =>
            isObject(value) ? value.pairs.map(([, all]) => all) : [],
          )
        : [];
    for (const value of json.brokenAt === null ? [...whole, ...json.values].reverse() : []) {
      const found = query(toPlain(value), path);
      if (found.length > 0) return found;
    }
  }
  return [];
}
