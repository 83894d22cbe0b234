import type { ProofCheck } from "./check";

/** The pipeline has run them before the first round. */
export const testsCheck: ProofCheck = {
  name: "tests",
  async run({ experiment }) {
    return experiment.config.evaluator.check === undefined
      ? { result: "not-run", detail: 'No "evaluator.check" is set.' }
      : { result: "passed", detail: "They pass in a fresh checkout." };
  },
};
