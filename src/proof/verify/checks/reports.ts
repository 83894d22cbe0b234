import { findExtraReport } from "../../../evaluation";
import type { ProofCheck } from "./check";

export const reportsCheck: ProofCheck = {
  name: "metric-source",
  async run({ experiment, root, rounds, ofRoot, editsCode }) {
    if (!editsCode) return null;
    const { reports } = ofRoot ?? (await root.checkout.measure(experiment.config.evaluator.holdout));
    const extra = rounds.map(({ candidate }) => findExtraReport(reports, candidate.reports)).find(Boolean);
    return extra
      ? { result: "failed", detail: extra }
      : { result: "passed", detail: "No objective is reported a second time." };
  },
};
