// Numbers that stand in plain output, each with the rule for `evaluator.metrics` that would take it.

import type { MetricRule } from "../../contract";
import { readValue } from "./output";
import { isScaledUnit } from "./quantities";
import { matchLast } from "./rules";

const MAX_NUMBERS = 8;
const MAX_LINES = 50;
const MAX_LINE_CHARS = 200;
const NUMBER = /(?<![\w./-]|\d[,:])-?\d(?:[\d.,]*\d)?(?:e[+-]?\d+)?(?![\d:]|[.-]\d)( ?[\p{L}%][\p{L}/]*)?/gu;

/** Such as p99, p99.9 or top5. Its digits are the same on every run. */
const NUMBERED_LABEL = /^[([]?(?:p|top-?|f)\d{1,3}(?:\.\d+)?\W*$/i;

/** It takes commas too: a count that grows to "1,024" is then refused with the remedy, and not read as 1 or 24. */
const DIGITS = String.raw`-?[\d.,]*\d(?:e[+-]?\d+)?`;

export interface LooseNumber {
  /** Made of the words beside it. */
  readonly name: string;
  readonly line: string;
  readonly value: number;
  readonly unit: string | null;
  readonly rule: MetricRule;
}

/** The last few, since results come after progress. Each rule has been tried on the output. */
export function findLooseNumbers(streams: readonly { readonly text: string }[]): LooseNumber[] {
  const lines = streams
    .toReversed()
    .flatMap(({ text }) => text.trimEnd().split("\n").slice(-MAX_LINES))
    .filter((line) => line.length <= MAX_LINE_CHARS && !/^\s*(?:METRIC\b|[{["])/.test(line));
  const byPattern = new Map<string, LooseNumber>();
  for (const line of lines) {
    for (const match of line.matchAll(NUMBER)) {
      const found = describe(line, match);
      if (found) byPattern.set(found.rule.pattern ?? "", found);
    }
  }
  const isTaken = ({ rule, value }: LooseNumber): boolean =>
    readValue(matchLast(rule.pattern ?? "", streams)[0] ?? "", rule.decimalMark).value === value;
  const numbers = [...byPattern.values()]
    .slice(-2 * MAX_NUMBERS)
    .filter(isTaken)
    .slice(-MAX_NUMBERS);
  return numbers.map((number, index) => {
    const earlier = numbers.slice(0, index).filter(({ name }) => name === number.name).length;
    return earlier === 0 ? number : { ...number, name: `${number.name}_${earlier + 1}` };
  });
}

function describe(line: string, match: RegExpExecArray): LooseNumber | null {
  const [printed, word = ""] = match;
  const number = printed.slice(0, printed.length - word.length);
  // Only the words since the last number and its unit are sure to be there on the next run.
  const all = line.slice(0, match.index).trim().split(/\s+/);
  const words = all.slice(all.findLastIndex((word) => /\d/.test(word) && !NUMBERED_LABEL.test(word)) + 1);
  const before = words
    .slice(isScaledUnit(words[0]?.replace(/\W$/, "") ?? "") ? 1 : 0)
    .slice(-3)
    .join(" ");
  const isUnit = isScaledUnit(word.trim());
  const label = /\p{L}/u.test(before) ? before : word;
  const name = label
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, "_")
    .replace(/^_|_$/g, "");
  if (name === "") return null;

  const decimalMark = !number.includes(",")
    ? undefined
    : /^-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/.test(number)
      ? "."
      : ",";
  const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/ /g, " +");
  // A unit inside the group is converted, should the program change it.
  const group = isUnit ? `(${DIGITS} ?[a-zA-Zµμ/]+)` : `(${DIGITS})${literal(word)}`;
  const pattern = label === before ? `${literal(before)} *${group}` : `(${DIGITS})${literal(word)}`;
  const { value, unit } = readValue(isUnit && label === before ? printed : number, decimalMark);
  if (Number.isNaN(value)) return null;
  return { name, line: line.trim(), value, unit: unit || null, rule: { pattern, ...(decimalMark && { decimalMark }) } };
}
