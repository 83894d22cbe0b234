import { expect, test } from "vitest";
import { Trials } from "../../src/proof/shrink/trials";
import { mean, sum } from "../../src/search/arrays";
import { Random } from "../../src/search/random";
import { minimize } from "../../src/search/statistics/delta-debugging";

/** Shrinks parts that add `worths` to a root of 100, on a simulated machine with drift and noise. */
async function shrinkSimulated(worths, { seed, noise, maxEvaluations = 300 }) {
  const random = new Random(seed, "noise");
  const parts = worths.map((_, part) => part);
  const trueValue = (some) => 100 + sum(some.map((part) => worths[part]));
  let measured = 0;
  const checkout = () => {
    let loaded = [];
    return {
      prepare: async (commit) => {
        loaded = JSON.parse(commit);
      },

      async measure() {
        const speed = trueValue(loaded) + 0.05 * measured++ + noise * random.normal();
        return { metrics: { speed }, nonFinite: [], directions: {} };
      },
    };
  };
  const trials = await Trials.start({
    search: { seed, objectives: [{ name: "speed", direction: "max" }], constraints: [], archive: { epsilon: 1e-9 } },
    isNoisy: true,
    maxEvaluations,
    root: "[]",
    whole: JSON.stringify(parts),
    wholeCheckout: checkout(),
    trialCheckout: checkout(),
  });
  const result = await minimize([parts], (some) => trials.isAsGood(JSON.stringify(some)));
  return { ...result, value: trueValue(result.kept), measured };
}

const overSeeds = (run) => Promise.all(Array.from({ length: 50 }, (_, seed) => run(seed)));
const THREE_OF_TWELVE = [0, 10, 0, 0, 0, 0, 10, 0, 0, 0, 10, 0];

test("under noise and drift, the parts that matter stay and the others nearly always go", async () => {
  const results = await overSeeds((seed) => shrinkSimulated(THREE_OF_TWELVE, { seed, noise: 2 }));
  expect(results.map(({ value }) => value)).toEqual(results.map(() => 130));
  expect(mean(results.map(({ kept }) => +(kept.length === 3)))).toBeGreaterThanOrEqual(0.9);
});

test("many losses that are each within the noise do not add up to a large one", async () => {
  const results = await overSeeds((seed) => shrinkSimulated(Array(20).fill(1), { seed, noise: 1 }));
  expect(Math.min(...results.map(({ value }) => value))).toBeGreaterThanOrEqual(115);
});

test("the budget counts both sides' measurements", async () => {
  const result = await shrinkSimulated(THREE_OF_TWELVE, { seed: 0, noise: 2, maxEvaluations: 25 });
  expect(result).toMatchObject({ measured: 24, isMinimal: false, value: 130 });
});
