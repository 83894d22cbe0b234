import { format } from "d3";
import type { VerifyVerdict } from "../src/contract";
import { type Measure, type Model, merit, ROOT, type Scored, valueFor } from "./model";

export const count: (value: number) => string = format(",d");
export const share: (value: number) => string = format(".0%");

const grouped = format(",.5~r");
const fiveDigits = format(",.5r");
const whole = format(",.0f");
const exponential = format(".4~e");
const twoDigits = format(".2~r");

export function number(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e12 || (size < 1e-4 && size > 0)) return exponential(value);
  return size >= 1e5 ? whole(value) : grouped(value);
}

/** Like `number`, but with its trailing zeros, so that the digits of a column line up. */
export function padded(value: number): string {
  const size = Math.abs(value);
  return size >= 1e-4 && size < 1e5 ? fiveDigits(value) : number(value);
}

export function quantity(value: number, unit: string): string {
  return unit ? `${number(value)} ${unit}` : number(value);
}

export function plural(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A difference as a percentage of the baseline, rounded as in the tree; itself where the baseline is zero. */
export function magnitude(difference: number, baseline: number): string {
  if (baseline === 0) return number(Math.abs(difference));
  const percent = Math.abs((100 * difference) / baseline);
  if (percent > 0 && percent < 0.001) return "<0.001%";
  return `${percent < 1 ? twoDigits(percent) : percent < 100 ? percent.toFixed(1) : number(Math.round(percent))}%`;
}

export function signed(difference: number, baseline: number): string {
  return `${difference > 0 ? "+" : difference < 0 ? "−" : ""}${magnitude(difference, baseline)}`;
}

export function judge(difference: number, objective: Pick<Measure, "direction">): "better" | "worse" | "same" {
  if (difference === 0) return "same";
  return merit(difference, objective) > 0 ? "better" : "worse";
}

export function axisTitle({ name, unit, direction }: Measure): string {
  return `${name}${unit ? ` (${unit})` : ""}, ${direction === "max" ? "higher" : "lower"} is better`;
}

export function shortHash(commit: string): string {
  return commit.slice(0, 8);
}

export function nameOf(ordinal: number): string {
  return ordinal === ROOT ? "Baseline" : `Job ${ordinal}`;
}

export const VERDICTS: Readonly<Record<VerifyVerdict, string>> = {
  improved: "verified gain",
  "trade-off": "verified trade-off",
  "no-difference": "no difference",
  worse: "verified worse",
  failed: "verification failed",
};

export function valueWithChange(scored: Scored, objective: Measure): string {
  const value = valueFor(scored, objective);
  const { baseline, unit } = objective;
  if (scored.ordinal === ROOT || baseline === undefined) return quantity(value, unit);
  return `${quantity(value, unit)} (${signed(value - baseline, baseline)})`;
}

/** The lines of a candidate's tooltip, and what a screen reader says of it. */
export function describe(model: Model, scored: Scored): string[] {
  const row = model.rows.get(scored.ordinal);
  return [
    row ? `${nameOf(row.ordinal)} · ${row.operator} · ${row.island}` : nameOf(scored.ordinal),
    ...model.objectives.map((objective) => `${objective.name} ${valueWithChange(scored, objective)}`),
    ...(row?.verdict ? [VERDICTS[row.verdict]] : []),
    ...(row?.flagged ? ["flagged: implausible jump"] : []),
  ];
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, Math.max(1, length - 1))}…` : text;
}
