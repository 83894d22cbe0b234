// Reads one value as a spreadsheet, a database or a script wrote it. Each reader gives undefined for what it cannot read.
import type { Scalar } from "../../search";

/** What a source puts before the decimals, where that is known. */
export type DecimalMark = "." | "," | null;

const BLANKS = new Set(["", "null", "none", "nan", "na", "n/a", "#n/a", "-", "\\n"]);
const TRUTHS = new Set(["true", "t", "yes", "y", "on", "1", "wahr", "vrai", "verdadero", "ja", "oui"]);
const FALSEHOODS = new Set(["false", "f", "no", "n", "off", "0", "falsch", "faux", "falso", "nein", "non"]);
const PLAIN_NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
/** A thousand and more to some, and little more than one to others. */
const AMBIGUOUS_NUMBER = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = { ".": /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/, ",": /^[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/ };
const MAX_NUMBER_LENGTH = 64;
/** As seconds this lies in the year 5138, so a larger time is in milliseconds. */
const MAX_EPOCH_SECONDS = 1e11;
const CLOCK_INTERVAL =
  /^(?:(?<years>[-+]?\d+) years? ?)?(?:(?<months>[-+]?\d+) mons? ?)?(?:(?<days>[-+]?\d+) days?,? ?)?(?:(?<sign>[-+])?(?<hours>\d+):(?<minutes>\d\d):(?<seconds>\d\d(?:\.\d+)?))?$/;
const ISO_INTERVAL =
  /^P(?:(?<years>-?\d+)Y)?(?:(?<months>-?\d+)M)?(?:(?<days>-?\d+)D)?(?:T(?:(?<hours>-?\d+)H)?(?:(?<minutes>-?\d+)M)?(?:(?<seconds>-?\d+(?:\.\d+)?)S)?)?$/;
const TIME_UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ns|nanos|nanoseconds)$/, 1e-6],
  [/^(us|micros|microseconds)$/, 1e-3],
  [/^(ms|millis|milliseconds)$/, 1],
  [/^(s|secs?|seconds)$/, 1000],
  [/^(mins|minutes)$/, 60_000],
  [/^(h|hours)$/, 3_600_000],
  [/^days$/, 86_400_000],
];

export function isBlank(cell: unknown): boolean {
  if (typeof cell === "string") return BLANKS.has(cell.trim().toLowerCase());
  return cell === undefined || cell === null || Number.isNaN(cell);
}

export function readNumber(cell: unknown, mark: DecimalMark): number | undefined {
  const value = typeof cell === "string" ? parseNumber(cell, mark) : cell;
  return typeof value === "number" && Number.isFinite(value) ? value + 0 : undefined;
}

/** The decimal mark that a text proves, as "0,5" does and "1,500" does not. */
export function markShownBy(text: string): DecimalMark {
  const digits = text.trim();
  if (AMBIGUOUS_NUMBER.test(digits) || readNumber(digits, null) === undefined) return null;
  const marks: string[] = digits.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  return (last === "." || last === ",") && marks.indexOf(last) === marks.length - 1 ? last : null;
}

export function readBool(cell: unknown): boolean | undefined {
  const word = typeof cell === "object" ? "" : String(cell).trim().toLowerCase();
  return TRUTHS.has(word) ? true : FALSEHOODS.has(word) ? false : undefined;
}

/** The one of `values` that a cell means, whatever its case or its way of writing numbers. */
export function readChoice(cell: unknown, values: readonly Scalar[], mark: DecimalMark): Scalar | undefined {
  if (values.includes(cell as Scalar)) return cell as Scalar;
  const text = String(cell).trim().normalize("NFKC");
  const matches = (value: Scalar): boolean => {
    if (typeof value === "string") return value.normalize("NFKC").toLowerCase() === text.toLowerCase();
    return value === (typeof value === "number" ? readNumber(cell, mark) : readBool(cell));
  };
  return values.find((value) => value === text) ?? values.find(matches);
}

/** An array, as such or as JSON, Python or PostgreSQL prints it, or items between bars, semicolons or commas. */
export function readList(cell: unknown): readonly unknown[] {
  if (Array.isArray(cell)) return cell;
  const text = String(cell).trim();
  const inner = /^[[{(]/.test(text) ? text.slice(1, -1) : text;
  const separator = ["|", ";"].find((mark) => inner.includes(mark)) ?? ",";
  const items = inner.match(new RegExp(`\\s*"[^"]*"|\\s*'[^']*'|[^${separator}]+`, "g")) ?? [];
  return items.map((item) => item.trim().replace(/^(["'])(.*)\1$/s, "$2")).filter((item) => item !== "");
}

/** In milliseconds since 1970. A time without a zone is in UTC. 01/02/2025 is two different days, so it is not read. */
export function readTime(cell: unknown): number | undefined {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? undefined : cell.getTime();
  const text = String(cell)
    .trim()
    .replace(/^(\d\d)\.(\d\d)\.(\d{4})/, "$3-$2-$1");
  if (/^\d{9,13}(\.\d+)?$/.test(text)) return Number(text) * (Number(text) < MAX_EPOCH_SECONDS ? 1000 : 1);
  // Microseconds or nanoseconds, as tracing tools write them.
  if (/^\d{16}(\d{3})?$/.test(text)) return Number(text.slice(0, 13));
  const parts = /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d?:[\d:.]+) ?(?:Z|UTC|([-+]\d\d):?(\d\d)?)?)?$/i.exec(text);
  if (!parts) return undefined;
  const [, year, month, day, clock = "00:00", hours = "+00", minutes = "00"] = parts;
  const time = Date.parse(`${year}-${month}-${day}T${clock.replace(/^\d:/, "0$&")}${hours}:${minutes}`);
  return Number.isNaN(time) ? undefined : time;
}

/** In milliseconds: an interval as PostgreSQL or ISO 8601 writes it, such as `1 day 02:00:00.5` or `PT1.5S`. */
export function readInterval(cell: unknown): number | undefined {
  const text = typeof cell === "string" && cell.length <= MAX_NUMBER_LENGTH ? cell.trim() : "";
  const parts = /\d/.test(text) ? (CLOCK_INTERVAL.exec(text) ?? ISO_INTERVAL.exec(text))?.groups : undefined;
  if (!parts) return undefined;
  const amount = (name: string): number => Number(parts[name] ?? 0);
  const days = 365.25 * amount("years") + 30 * amount("months") + amount("days");
  const clockMs = 3_600_000 * amount("hours") + 60_000 * amount("minutes") + Number(`${parts.seconds ?? 0}e3`);
  return 86_400_000 * days + (parts.sign === "-" ? -clockMs : clockMs);
}

/** The unit of time that a name ends with, as `timeout_ms` and `timeoutMs` do. */
export function unitMsOf(name: string): number | undefined {
  const word = /([A-Z]?[a-z]+|[A-Z]+)\W*$/.exec(name)?.[1]?.toLowerCase() ?? "";
  return TIME_UNITS.find(([pattern]) => pattern.test(word))?.[1];
}

function parseNumber(cell: string, mark: DecimalMark): number | undefined {
  if (cell.length > MAX_NUMBER_LENGTH && cell.trim().length > MAX_NUMBER_LENGTH) return undefined;
  if (mark !== "," && PLAIN_NUMBER.test(cell)) return Number(cell);
  const bare = cell
    .normalize("NFKC")
    .replace(/[$€£]/, "")
    .trim()
    .replace(/^'/, "")
    .replace("−", "-")
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, "");
  const digits = bare.replace(/\s?%$/, "");
  const isAmbiguous = AMBIGUOUS_NUMBER.test(digits);
  if (isAmbiguous && mark === null && digits.includes(",")) return undefined;
  const isGrouped = (decimal: "." | ","): boolean =>
    GROUPED[decimal].test(digits) && (!isAmbiguous || mark === decimal);
  const ungrouped = isGrouped(".") ? digits.replaceAll(",", "") : isGrouped(",") ? digits.replaceAll(".", "") : digits;
  const plain = ungrouped.replace(",", ".");
  if (!PLAIN_NUMBER.test(plain)) return undefined;
  // Moving the point gives the same double as writing the share out, which dividing would not.
  return digits === bare ? Number(plain) : Number(`${plain}e-2`);
}
