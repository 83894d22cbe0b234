// Two measurements compare only in the same units and over the same cases.

import { caseOf, type Failure } from "../../contract";
import { namePaths } from "../../present";
import { type Measurement, type Metrics, metricOf } from "../../search";
import { quote } from "./output";
import { convert, geometricMean, tidy } from "./quantities";

/** What a measurement is to be compared with: the root's, from the same command. */
export type Yardstick = Pick<Measurement, "metrics" | "units">;

export function casesOf(metrics: Metrics): string[] {
  return Object.keys(metrics).filter((name) => caseOf(name) !== null);
}

/** `bench_ms`. Undefined unless each of the cases has a time above zero. */
export function meanOfCases(metrics: Metrics, cases: readonly string[]): number | undefined {
  const times = cases.map((name) => metricOf(metrics, name) ?? 0);
  return times.length > 0 && times.every((time) => time > 0) ? tidy(geometricMean(times)) : undefined;
}

/** Converts to the yardstick's units. A metric that cannot be converted is dropped, or fails if it is `wanted`. */
export function inUnitsOf(
  yardstick: Yardstick,
  measurement: Measurement,
  wanted: readonly string[],
): Measurement | Failure {
  const [rootUnits, units] = [new Map(Object.entries(yardstick.units)), new Map(Object.entries(measurement.units))];
  const metrics = new Map(Object.entries(measurement.metrics));
  for (const [name, value] of metrics) {
    if (metricOf(yardstick.metrics, name) === undefined) continue;
    const [unit = "", rootUnit = ""] = [units.get(name), rootUnits.get(name)];
    // Where one side names no unit, only a multiplier such as the k of 1.5k says anything.
    const converted = convert({ value, unit }, rootUnit) ?? (unit === "" || rootUnit === "" ? value : undefined);
    if (converted === undefined && wanted.includes(name)) {
      const detail = `The metric ${quote(name)} is in ${quote(unit)}, which cannot be converted to the root's ${quote(rootUnit)}. Report it in one unit.`;
      return { reason: "evaluator-failed", detail };
    }
    if (converted === undefined) metrics.delete(name);
    else metrics.set(name, converted);
    if (converted === undefined || rootUnit === "") units.delete(name);
    else units.set(name, rootUnit);
  }
  return { ...measurement, metrics: Object.fromEntries(metrics), units: Object.fromEntries(units) };
}

/** A mean over fewer cases would reward losing the slowest, by a crash or on purpose. */
export function findLostCases(yardstick: Yardstick, metrics: Metrics): Failure | null {
  const lost = casesOf(yardstick.metrics).filter((name) => metricOf(metrics, name) === undefined);
  if (lost.length === 0) return null;
  const names = namePaths(lost.map((name) => quote(caseOf(name) ?? "")));
  return {
    reason: "missing-metric",
    detail: `The evaluator gave no time for cases that the root has: ${names}.`,
  };
}
