// A mean can hide one case that became much slower, so each case of a benchmark is compared by itself too.

import { type Comparison, caseOf } from "../../../contract";
import { countOf, slowerCasesText } from "../../../present";
import { estimateChange, metricOf } from "../../../search";
import type { Round } from "../rounds";
import type { ProofCheck } from "./check";

const FAMILY_ALPHA = 0.05;

/** A slower case is only a warning: the objective that the user chose is the mean. */
export const casesCheck: ProofCheck = {
  name: "cases",
  async run({ experiment, rounds }) {
    const cases = compareCases(rounds, experiment.config.search.archive.epsilon);
    const count = Object.keys(cases).length;
    if (count < 2) return null;
    const slower = slowerCasesText(cases);
    return slower
      ? { result: "warning", detail: slower }
      : { result: "passed", detail: `None of the ${countOf(count, "case")} is clearly slower.` };
  },
};

/** The cases that both sides reported in every round. */
export function compareCases(rounds: readonly Round[], epsilon: number): Record<string, Comparison> {
  const sides = Object.keys(rounds[0]?.root ?? {}).flatMap((metric) => {
    const name = caseOf(metric);
    if (name === null) return [];
    const before = rounds.flatMap(({ root }) => metricOf(root, metric) ?? []);
    const after = rounds.flatMap(({ candidate }) => metricOf(candidate.metrics, metric) ?? []);
    return before.length === rounds.length && after.length === rounds.length ? [{ name, before, after }] : [];
  });
  // Bonferroni's correction, as far as the rounds allow: below this level no result at all could be significant.
  const lowestAlpha = 2 / 2 ** rounds.length;
  const alpha = Math.min(FAMILY_ALPHA, Math.max(FAMILY_ALPHA / sides.length, lowestAlpha));
  return Object.fromEntries(
    sides.map(({ name, before, after }) => [name, estimateChange(before, after, { alpha, epsilon })]),
  );
}
