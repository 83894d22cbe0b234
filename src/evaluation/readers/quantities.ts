// Numbers and units as programs print them.

import { mean } from "../../search";

export interface Quantity {
  readonly value: number;
  /** Empty without one. */
  readonly unit: string;
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const UNIT = /(?<=[\d.]) {0,8}([\p{L}%][\p{L}/]{0,31})$/u;
/** As Go and the shell's `time` print a duration: 1m30.5s. */
const CLOCK_TIME = /^(?:(\d+)h ?)?(\d+)m ?(\d+(?:\.\d+)?)s$/;

/** In milliseconds. */
const TIME_UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(?:ps|picoseconds?)$/, 1e-9],
  [/^(?:ns|nsecs?|nanos|nanoseconds?)$/, 1e-6],
  [/^(?:[uµμ](?:s|secs?)|micros|microseconds?)$/, 1e-3],
  [/^(?:ms|msecs?|millis|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1e3],
  [/^(?:m|mins?|minutes?)$/, 6e4],
  [/^(?:h|hrs?|hours?)$/, 3.6e6],
];
/** The prefix of MB, MiB, Kops, or of a bare 1.5k. */
const PREFIXED = /^([kKMGT])(i?)(?=$|[bB]$|[bB]ytes?$|bits?$|bps$|Hz$|ops?$|elems?$|items?$|req$|flops?$)/;

/** A number as programs print it, NaN and infinities included. Undefined for anything else. */
export function parseNumber(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  return /^[+-]?(?:nan|inf|infinity)$/i.test(text) ? Number.NaN : undefined;
}

/** A number that may have thousands separators, such as 1,234.5 or 1'234. */
export function parseGrouped(text: string, decimalMark: "." | ","): number | undefined {
  const [whole = "", fraction, ...more] = text.split(decimalMark);
  const isGrouped = /^[+-]?[1-9]\d{0,2}(?:[.,'’_\s]\d{3})+$/.test(whole);
  if (more.length > 0 || (!isGrouped && /[.,]/.test(whole))) return undefined;
  const digits = isGrouped ? whole.replace(/[.,'’_\s]/g, "") : whole;
  return parseNumber(fraction === undefined ? digits : `${digits}.${fraction}`);
}

/** Splits "12.3 ms" into its number, still as text, and its unit. */
export function splitUnit(printed: string): { readonly number: string; readonly unit: string } {
  const text = printed.trim().replace(/^\u2212/, "-");
  const clock = CLOCK_TIME.exec(text);
  if (clock) return { number: `${3600 * Number(clock[1] ?? 0) + 60 * Number(clock[2]) + Number(clock[3])}`, unit: "s" };
  const unit = UNIT.exec(text);
  return { number: text.slice(0, unit?.index), unit: unit?.[1] ?? "" };
}

/** Undefined where the two units measure different things. */
export function convert({ value, unit }: Quantity, wantedUnit: string): number | undefined {
  if (unit === wantedUnit) return value;
  const [from, to] = [scaleOf(unit), scaleOf(wantedUnit)];
  return from.kind === to.kind ? tidy((value * from.factor) / to.factor) : undefined;
}

/** Whether a word is a unit of time or size, which a program may change from one run to the next. */
export function isScaledUnit(unit: string): boolean {
  return /^(?:time|byte)\b/.test(scaleOf(unit).kind);
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(mean(values.map(Math.log)));
}

/** Drops the error of binary arithmetic, so that 1.01 s is 1010 ms and not 1010.0000000000001. */
export function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

interface Scale {
  readonly kind: string;
  readonly factor: number;
}

function scaleOf(unit: string): Scale {
  const [top = "", bottom] = unit.trim().split(/ ?\/ ?| per /);
  if (bottom === undefined) return simpleScaleOf(top);
  const [amount, per] = [simpleScaleOf(top), simpleScaleOf(bottom)];
  return { kind: `${amount.kind}/${per.kind}`, factor: amount.factor / per.factor };
}

function simpleScaleOf(unit: string): Scale {
  const time = TIME_UNITS.find(([pattern]) => pattern.test(unit.length > 1 ? unit.toLowerCase() : unit));
  if (time) return { kind: "time", factor: time[1] };
  const spelled = /^[kmgt]i?b$/.test(unit) ? unit.charAt(0).toUpperCase() + unit.slice(1) : unit;
  const [prefix = "", letter, binary] = PREFIXED.exec(spelled) ?? [];
  const power = letter ? "KMGT".indexOf(letter.toUpperCase()) + 1 : 0;
  const kind = spelled.slice(prefix.length).toLowerCase().replace(/s$/, "");
  return { kind: kind === "b" ? "byte" : kind, factor: (binary ? 1024 : 1000) ** power };
}
