import { combineMeasurements, judgeMeasurement, metricOf } from "../../../search";
import type { ProofCheck } from "./check";

/** Judges the medians of the rounds. A constrained metric that the holdout lacks comes from `evaluator.command`. */
export const constraintsCheck: ProofCheck = {
  name: "constraints",
  async run({ experiment, candidate, rounds }) {
    const { search, evaluator } = experiment.config;
    if (search.constraints.length === 0) return null;
    const medians = combineMeasurements(rounds.map((round) => round.candidate));
    const isComplete = search.constraints.every(({ name }) => metricOf(medians.metrics, name) !== undefined);
    const others = isComplete || evaluator.holdout === undefined ? {} : (await candidate.checkout.measure()).metrics;
    const metrics = { ...others, ...medians.metrics };
    const rejection = judgeMeasurement({ ...search, measures: null }, { ...medians, metrics });
    return rejection
      ? { result: "failed", detail: rejection.detail }
      : { result: "passed", detail: "The medians are within their limits." };
  },
};
