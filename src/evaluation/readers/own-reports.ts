// What the user's own program reports: JSON, `METRIC name=value` lines, or one bare number.

import { type Output, quote, type Reported, readValue } from "./output";
import { isList, isObject, type Printed, type PrintedObject } from "./printed-json";

export const MAX_NAME_LENGTH = 200;
const MAX_UNIT_LENGTH = 32;
/** More items in the arrays of one JSON value are taken for raw samples. The config can still name any of them. */
const MAX_LIST_ITEMS = 50;
/** What a logger adds to each of its records. The set-up would otherwise offer these as objectives. */
const LOGGER_FIELD = /^(?:level|severity|time|timestamp|ts|pid|v)$/;

export interface Report {
  readonly metrics: ReadonlyMap<string, Reported>;
  readonly summary: string | null;
  /** Why a part of the source could not be read. */
  readonly problem: string | null;
}

type Pair = readonly [name: string, reported: Reported];

/**
 * Merges all that a source reports. Of two values with one name, JSON's wins over a METRIC line's and that over a log
 * record's; of two of a kind, the later wins.
 */
export function readReport(source: Output, isToolReport: (value: Printed) => boolean): Report {
  const { values, loose, brokenAt } = source.json;
  // If the last object is broken, an earlier one is only a step on the way to the result.
  const whole = brokenAt === null ? values : [];
  const pairsOfAll = (some: readonly Printed[]): Pair[] =>
    some.flatMap((value) => (isToolReport(value) ? incidental(pairsOf(value)) : pairsOf(value)));
  const fromLines = new Map(metricLines(source.text));
  const fromJson = [...new Map(pairsOfAll(whole.filter((value) => !isLogRecord(value))))];
  const merged = [
    ...pairsOfAll(whole.filter(isLogRecord)).flatMap((pair) =>
      LOGGER_FIELD.test(pair[0]) ? incidental([pair]) : [pair],
    ),
    ...fromLines,
    ...fromJson.filter(([name, { isText, isIncidental }]) => !(fromLines.has(name) && (isText || isIncidental))),
  ];
  const fromLoose = loose && brokenAt === null ? pairsOf(loose) : [];
  const bare = source.text.length < 100 ? readValue(source.text) : null;
  const metrics = new Map([
    ...(merged.length > 0 ? incidental(fromLoose) : fromLoose),
    ...merged,
    ...(bare && !bare.isText ? [["value", bare] as const] : []),
  ]);
  const objects = [...(merged.length === 0 && loose ? [loose] : []), ...whole].filter(isObject);
  const summary = objects.map((object) => field(object, "summary")).findLast((text) => typeof text === "string");
  const problem = brokenAt === null ? findNamelessItem(objects.at(-1)) : describeBreak(source, brokenAt);
  return { metrics, summary: summary ?? null, problem };
}

function describeBreak({ name, text }: Output, brokenAt: number): string {
  const [before, rest] = [text.slice(0, brokenAt).slice(-40), text.slice(brokenAt).trim()];
  const cause = rest === "" ? "is cut off" : `is not valid between ${quote(before)} and ${quote(rest)}`;
  return `The last JSON object in ${name} ${cause}. Print it whole, with a JSON library.`;
}

function findNamelessItem(object: PrintedObject | undefined): string | null {
  const listed = object && field(object, "metrics");
  const index = isList(listed) ? listed.findIndex((item) => !isNamed(item)) : -1;
  return index < 0 ? null : `Item ${index + 1} of "metrics" needs a "name" and a "value".`;
}

function field(object: PrintedObject, name: string): Printed | undefined {
  return object.pairs.findLast(([key]) => key === name)?.[1];
}

function isNamed(item: Printed): item is PrintedObject {
  return isObject(item) && typeof field(item, "name") === "string";
}

/** A line of a logger such as pino, zap, slog or structlog. Its `time` is the time of day. */
function isLogRecord(value: Printed): boolean {
  const has = (keys: RegExp): boolean => isObject(value) && value.pairs.some(([key]) => keys.test(key));
  return has(/^(?:level|levelname|severity)$/) && has(/^(?:msg|message|event|pid)$/);
}

function incidental(pairs: readonly Pair[]): Pair[] {
  return pairs.map(([name, reported]) => [name, { ...reported, isIncidental: true }]);
}

function pairsOf(value: Printed): Pair[] {
  const listed = isObject(value) ? field(value, "metrics") : value;
  const isListed =
    isList(listed) && (listed !== value || listed.every((item) => isNamed(item) && field(item, "value") !== undefined));
  const pairs = isListed ? listed.filter(isNamed).map(listedPair) : topPairs(value);
  const seen = new Map<string, Reported>();
  for (const [rawName, reported] of pairs) {
    const name = rawName.trim();
    const differs = !Object.is((seen.get(name) ?? reported).value, reported.value);
    seen.set(
      name,
      differs ? { value: Number.NaN, problem: "is reported twice, with different values. Keep one." } : reported,
    );
  }
  return [...seen];
}

function topPairs(value: Printed): Pair[] {
  const parts = isObject(value) ? value.pairs : [["", value] as const];
  const pairs = parts
    .flatMap(([key, inner]) => flatten(key === "metrics" && isObject(inner) ? "" : key, inner))
    .filter(([name, { isText }]) => !(name === "summary" && isText));
  const items = pairs.filter(([, { isItem }]) => isItem);
  return items.length > MAX_LIST_ITEMS ? [...pairs.filter(([, { isItem }]) => !isItem), ...incidental(items)] : pairs;
}

function listedPair(item: PrintedObject): Pair {
  const [name, value = null, unit, higherIsBetter] = ["name", "value", "unit", "higher_is_better"].map((key) =>
    field(item, key),
  );
  const flag = String(higherIsBetter ?? "").toLowerCase();
  const direction = ["true", "1"].includes(flag) ? "max" : ["false", "0"].includes(flag) ? "min" : undefined;
  if (flag !== "" && !direction)
    return [String(name), { value: Number.NaN, problem: 'has a "higher_is_better" that is neither true nor false.' }];
  const reported = reportedOf(value);
  const given = typeof unit === "string" ? unit.slice(0, MAX_UNIT_LENGTH) : "";
  return [String(name), { ...reported, direction, unit: reported.unit || given }];
}

/** Nested objects and lists give dotted names, such as `results.0.mean`. */
function flatten(name: string, value: Printed): Pair[] {
  const inside = (key: string | number): string => (name === "" ? `${key}` : `${name}.${key}`);
  if (name.length > MAX_NAME_LENGTH) return [[name, reportedOf(value)]];
  if (isObject(value)) return value.pairs.flatMap(([key, inner]) => flatten(inside(key), inner));
  if (!isList(value)) return [[name, reportedOf(value)]];
  const items = value.flatMap((item, index) => flatten(inside(index), item));
  const problem = `is an array. Name one of its items, such as ${quote(items[0]?.[0] ?? inside(0))}.`;
  const list: Pair = [name, { value: Number.NaN, problem, isIncidental: true }];
  return [list, ...items.map(([inner, reported]): Pair => [inner, { ...reported, isItem: true }])];
}

function reportedOf(value: Printed): Reported {
  if (typeof value === "string") return readValue(value);
  return { value: typeof value === "number" ? value : Number.NaN };
}

export function metricLines(text: string): Pair[] {
  return [...text.matchAll(/(?<!\S)METRIC[^\S\n]+(.*)/g)].flatMap(([, line = ""]) =>
    line.split(/(?<=[^\s=])[,;]?\s+(?=[^\s=]+\s*=)/).flatMap((pair): Pair[] => {
      const equals = pair.indexOf("=");
      if (equals <= 0) return [];
      const printed = pair
        .slice(equals + 1)
        .trim()
        .replace(/^"(.*)"$/, "$1");
      const reported = readValue(printed);
      const problem = `is ${quote(printed)}. Print a number, with a unit or without.`;
      return [[pair.slice(0, equals).trim(), reported.isText && printed !== "" ? { ...reported, problem } : reported]];
    }),
  );
}
