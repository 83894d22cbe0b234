// The last report of a metric wins, so code under test that prints one could set its own score.

import type { MetricRule } from "../../contract";
import { type Measurement, metricOf, sum } from "../../search";
import { metricLines } from "../readers/own-reports";

/** How often the texts give a value for the metric: as a METRIC line, in JSON, or by the config's pattern. */
export function countReports(name: string, texts: readonly string[], rule: MetricRule | undefined): number {
  const count = (text: string): number =>
    rule?.pattern === undefined
      ? metricLines(text).filter(([reported]) => reported === name).length + text.split(JSON.stringify(name)).length - 1
      : [...text.matchAll(new RegExp(rule.pattern, "gm"))].length;
  return sum(texts.map(count));
}

/** A root that reports a metric several times, as a training does, may do so more or less often. That proves nothing. */
export function findExtraReport(root: Measurement["reports"], candidate: Measurement["reports"]): string | null {
  for (const [name, usual] of Object.entries(root ?? {})) {
    const count = metricOf(candidate ?? {}, name) ?? 0;
    if (usual > 1 || count <= usual) continue;
    const seen =
      usual === 0
        ? "is printed by the command, which on the root leaves it to Loreley"
        : `is reported ${count} times, and on the root once`;
    return `The metric "${name}" ${seen}. The edited code reports it itself.`;
  }
  return null;
}
