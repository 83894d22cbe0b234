import { SAME_OUTPUT } from "../../../contract";
import { assertRepeats, findDifference, linesIn, type Sample } from "../../../evaluation";
import { sameOutputText } from "../../../present";
import { searchInputSeed } from "../../../search";
import type { PreparedSide, ProofCheck } from "./check";

const FRESH_SEEDS = { fewest: 3, most: 10 };
/** Of the root's runs. Beyond the fewest, seeds are tried only within this time. */
const ENOUGH_MS = 10_000;

/** Runs `evaluator.sameOutput` on both sides, with the search's seed and then with fresh ones. */
export const sameOutputCheck: ProofCheck = {
  name: SAME_OUTPUT,
  async run({ experiment: { config }, root, candidate, editsCode, freshSeed }) {
    const command = config.evaluator.sameOutput;
    if (command === undefined)
      return editsCode ? { result: "not-run", detail: 'No "evaluator.sameOutput" is set.' } : null;
    const { mask } = root.checkout.inner;
    const run = ({ checkout }: PreparedSide, seed: number): Promise<Sample> =>
      checkout.inner.sample({ command, seed }, checkout.step);

    const outputs: string[] = [];
    let [freshLines, spentMs] = [0, 0];
    for (let index = 0; index <= (spentMs < ENOUGH_MS ? FRESH_SEEDS.most : FRESH_SEEDS.fewest); index++) {
      const seed = index === 0 ? searchInputSeed(config.search.seed) : freshSeed(SAME_OUTPUT, index);
      const expected = await run(root, seed);
      const difference = findDifference(expected, await run(candidate, seed), mask);
      if (index === 0 || difference || expected.failure) assertRepeats(expected, await run(root, seed), mask);
      if (difference) {
        return {
          result: "failed",
          detail: `With LORELEY_INPUT_SEED=${seed} the output is not the root's. ${difference}`,
        };
      }
      if (index > 0 && !outputs.includes(expected.output)) freshLines += linesIn(expected);
      if (index === 1 && freshLines === 0) {
        return {
          result: "passed",
          detail: "Same output on the search's own inputs. The command ignores LORELEY_INPUT_SEED.",
        };
      }
      outputs.push(expected.output);
      spentMs += expected.wallMs;
    }
    return { result: "passed", detail: `${sameOutputText(freshLines)}, from "evaluator.sameOutput".` };
  },
};
