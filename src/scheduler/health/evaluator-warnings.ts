import type { JobResult } from "../../contract";
import { type Standings, varies } from "../../search";

/** So many candidates that all score as the root does are rarely a plateau. */
const TIES = 10;

/** What an ingested result suggests is wrong with the evaluator. */
export function findEvaluatorWarnings(standings: Standings, { facts }: JobResult): string[] {
  const { settings, measurements } = standings;
  const isFlaky = facts?.checks.some(({ name, result }) => name === "tests" && result === "warning");
  const isTied = (): boolean =>
    new Set(measurements.map(({ commit }) => commit)).size > TIES &&
    measurements.every(({ evidence }) => !evidence) &&
    settings.objectives.every(({ name }) => !varies(settings, measurements, name));
  return [
    ...(isFlaky ? ["The check failed and then passed on the same commit. Mend or skip the flaky tests."] : []),
    ...(measurements.length <= 4 * TIES && isTied()
      ? [
          "Every candidate so far scores exactly as the root. `loreley doctor` tests whether the evaluator sees changes.",
        ]
      : []),
  ];
}
