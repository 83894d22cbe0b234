// A command's output as the readers see it, and what they find in it.

import { decodeOutput } from "../../host";
import type { Direction } from "../../search";
import { type FoundJson, findJson } from "./printed-json";
import { parseGrouped, parseNumber, splitUnit } from "./quantities";

/** The limit for `$LORELEY_RESULT` and for a file that `evaluator.metrics` names. */
export const MAX_FILE_BYTES: number = 16 * 1024 * 1024;

/** 1,234 is a thousand and more in one country, and little more than one in the next. */
const LOCAL_NUMBER = /^[+-]?(?:\d+,\d+(?:e[+-]?\d+)?|\d{1,3}(?:[,'’\s]\d{3})+(?:[.,]\d+)?|\d{1,3}(?:\.\d{3})+,\d+)$/i;

/** One stream or file. */
export interface Output {
  /** For messages, such as "standard output". */
  readonly name: string;
  readonly text: string;
  readonly json: FoundJson;
}

/** One metric, as one source gave it. */
export interface Reported {
  /** NaN where it is no number. */
  readonly value: number;
  readonly unit?: string | undefined;
  readonly direction?: Direction | undefined;
  /** Why the value cannot be used, as the rest of a sentence that begins with the metric's name. */
  readonly problem?: string;
  /** It is text that does not even look like a number. */
  readonly isText?: boolean;
  /** It stands in an array. */
  readonly isItem?: boolean;
  /** One of many figures that are kept only if the config names them. */
  readonly isIncidental?: boolean;
}

export function outputOf(name: string, bytes: Uint8Array): Output {
  const text = decodeOutput(bytes);
  return { name, text, json: findJson(text) };
}

/** Reads a printed value such as "12.3 ms". A comma or a thousands separator needs `decimalMark`. */
export function readValue(printed: string, decimalMark?: "." | ",", remedy = LOCALE_REMEDY): Reported {
  const { number, unit } = splitUnit(printed);
  const value = decimalMark ? parseGrouped(number, decimalMark) : parseNumber(number);
  if (value !== undefined) return { value, unit };
  const problem = LOCAL_NUMBER.test(number) ? `is ${quote(printed)}, which depends on a locale. ${remedy}` : undefined;
  return problem ? { value: Number.NaN, problem } : { value: Number.NaN, isText: true };
}

const LOCALE_REMEDY = "Print it as 1234.5, for example under LC_ALL=C.";

export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
