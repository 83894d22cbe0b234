import type { Measurement } from "../contract/job";
import { at, median } from "../search/arrays";
import { metricOf } from "../search/objectives";

/** The medians of several runs. A metric that any run lacks, or gave as non-finite, has no median. */
export function combineMeasurements(runs: readonly Measurement[]): Measurement {
  const last = at(runs, runs.length - 1);
  const medians = Object.keys(last.metrics).flatMap((name) => {
    const values = runs.flatMap(({ metrics }) => metricOf(metrics, name) ?? []);
    return values.length === runs.length ? [[name, median(values)] as const] : [];
  });
  return {
    ...last,
    metrics: Object.fromEntries(medians),
    nonFinite: [...new Set(runs.flatMap(({ nonFinite }) => nonFinite))],
  };
}
