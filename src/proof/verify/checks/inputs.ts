import { readBenchmark } from "../../signs/benchmark";
import type { ProofCheck } from "./check";

/** A search also finds what suits only the inputs that it is shown, such as a lucky random seed. */
export const inputsCheck: ProofCheck = {
  name: "fresh-inputs",
  async run({ experiment, root }) {
    if (experiment.config.evaluator.holdout !== undefined) {
      return { result: "passed", detail: "The gain was measured on the holdout, which the search never ran." };
    }
    return (await readBenchmark(experiment, root.commit)).includes("LORELEY_INPUT_SEED")
      ? { result: "passed", detail: "The benchmark reads LORELEY_INPUT_SEED, and each round had a fresh one." }
      : {
          result: "not-run",
          detail: `The inputs were the search's own, so the gain may hold only for them. Draw them from LORELEY_INPUT_SEED, or set "evaluator.holdout".`,
        };
  },
};
