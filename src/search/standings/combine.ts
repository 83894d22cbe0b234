import { at, median } from "../arrays";
import { metricOf } from "../objectives";
import type { Measurement } from "./judge";

/** The medians of several runs. A metric that any run lacks, or gave as non-finite, has no median. */
export function combineMeasurements<Run extends Measurement>(runs: readonly Run[]): Run {
  const last = at(runs, runs.length - 1);
  if (runs.length === 1) return last;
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
