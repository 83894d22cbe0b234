import { PEAK_RSS_MB } from "../../../contract";
import { formatValue } from "../../../present";
import { at, metricOf } from "../../../search";
import type { ProofCheck } from "./check";

/** A small program triples its memory with one table, so both must hold. */
const GROWN = { factor: 3, mebibytes: 32 };

/** The first round has measured it. Where the config names the metric, the user has said what it may be. */
export const memoryCheck: ProofCheck = {
  name: "memory",
  async run({ experiment, rounds, editsCode }) {
    const { objectives, constraints } = experiment.config.search;
    if (!editsCode || [...objectives, ...constraints].some(({ name }) => name === PEAK_RSS_MB)) return null;
    const { root, candidate } = at(rounds, 0);
    const [before, after] = [root, candidate.metrics].map((metrics) => metricOf(metrics, PEAK_RSS_MB));
    if (before === undefined || after === undefined) {
      return { result: "not-run", detail: "Measuring it needs perl, on 64-bit Linux or macOS." };
    }
    const figures = `${formatValue(Math.round(after))} MiB, and on the root ${formatValue(Math.round(before))} MiB.`;
    return after >= GROWN.factor * before && after - before >= GROWN.mebibytes
      ? { result: "warning", detail: `It has grown severalfold: the peak is ${figures}` }
      : { result: "passed", detail: `The peak is ${figures}` };
  },
};
