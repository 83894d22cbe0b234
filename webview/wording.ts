import { format } from "d3";
import { countOf, formatGain, formatPadded, formatValue, verdictLabel, withThousands } from "../src/present";
import { asScore, type Model, marginFor, type PageObjective, ROOT, type Scored, valueFor } from "./model";

export const share: (value: number) => string = format(".0%");

export function number(value: number): string {
  return withThousands(formatValue(value));
}

export function count(value: number): string {
  return number(Math.round(value));
}

export function padded(value: number): string {
  return withThousands(formatPadded(value));
}

export function quantity(value: number, unit: string): string {
  return unit ? `${number(value)} ${unit}` : number(value);
}

export function plural(amount: number, noun: string): string {
  return withThousands(countOf(amount, noun));
}

export function judge(difference: number, objective: Pick<PageObjective, "direction">): "better" | "worse" | "same" {
  if (difference === 0) return "same";
  return asScore(difference, objective) > 0 ? "better" : "worse";
}

/** Like `judge`, for a difference that is known only to lie from `low` to `high`. */
export function judgeInterval(
  low: number,
  high: number,
  objective: Pick<PageObjective, "direction">,
): ReturnType<typeof judge> {
  return low <= 0 && high >= 0 ? "same" : judge(low, objective);
}

export function axisTitle({ name, unit, direction }: PageObjective): string {
  return `${name}${unit ? ` (${unit})` : ""}, ${direction === "max" ? "higher" : "lower"} is better`;
}

export function nameOf(ordinal: number): string {
  return ordinal === ROOT ? "Baseline" : `Job ${ordinal}`;
}

export function valueWithChange(scored: Scored, objective: PageObjective): string {
  const value = valueFor(scored, objective);
  const { baseline, unit } = objective;
  if (scored.ordinal === ROOT || baseline === undefined) return quantity(value, unit);
  return `${quantity(value, unit)} (${formatGain(value, baseline, marginFor(scored, objective))})`;
}

/** The lines of a candidate's tooltip, and what a screen reader says of it. */
export function describe(model: Model, scored: Scored): string[] {
  const row = model.rows.get(scored.ordinal);
  return [
    row ? `${nameOf(row.ordinal)} · ${row.operator} · ${row.island}` : nameOf(scored.ordinal),
    ...model.objectives.map((objective) => `${objective.name} ${valueWithChange(scored, objective)}`),
    ...(row?.verdict ? [verdictLabel(row.verdict, row.warnings)] : []),
    ...(row?.flagged ? ["flagged: implausible jump"] : []),
  ];
}
