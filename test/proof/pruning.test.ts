import { expect, test } from "vitest";
import { resultValues } from "../../src/proof/shrink/findings";
import { mean } from "../../src/search/arrays";
import { Random } from "../../src/search/random";
import { drawPatch, simulateShrink } from "../bench/verify/shrinking";

const SETTING = { machine: "drift", noise: 0.02, objectives: 1, isKnown: true };
const overSeeds = (count, run) => Promise.all(Array.from({ length: count }, (_, seed) => run(seed)));
const patchOf = (gains) => ({ hunks: gains.map((gain, edit) => ({ edit, axis: 0, gain })), uselessEdits: [] });

test("under noise and drift, the edits that matter stay and most others go", async () => {
  const results = await overSeeds(6, (seed) =>
    simulateShrink(drawPatch(new Random(seed), { objectives: 1, isTangled: true }), { ...SETTING, seed }),
  );
  expect(mean(results.map(({ shareKept }) => shareKept))).toBeGreaterThanOrEqual(0.95);
  expect(mean(results.map(({ shareDropped }) => shareDropped))).toBeGreaterThanOrEqual(0.8);
});

test("many losses that are each within the noise do not add up to a large one", async () => {
  const results = await overSeeds(3, (seed) => simulateShrink(patchOf(Array(12).fill(0.015)), { ...SETTING, seed }));
  expect(Math.min(...results.map(({ shareKept }) => shareKept))).toBeGreaterThanOrEqual(0.8);
});

test("beside a fivefold gain, an edit that gains 6% still stays", async () => {
  const setting = { ...SETTING, machine: "normal", noise: 0.03 };
  const results = await overSeeds(20, (seed) => simulateShrink(patchOf([1.6, 0.06]), { ...setting, seed }));
  expect(results.filter(({ kept }) => kept.length === 2).length).toBeGreaterThanOrEqual(19);
});

test("the budget counts both sides' measurements, and what it leaves untested stays", async () => {
  const result = await simulateShrink(patchOf([0.1, 0, 0.1, 0, 0]), { ...SETTING, seed: 0, maxEvaluations: 19 });
  expect(result).toMatchObject({ measurements: 18, kept: [0, 1, 2, 3, 4] });
});

test("the result's 95% interval holds its true value about that often", async () => {
  const hits = await overSeeds(200, async (seed) => {
    const { judge, ratios } = await simulateShrink(patchOf([0.3]), { ...SETTING, machine: "normal", seed });
    const { baseline, intervals } = resultValues(judge);
    const truth = ratios[0] * baseline.time0;
    return Number(intervals.time0.low <= truth && truth <= intervals.time0.high);
  });
  expect(mean(hits)).toBeGreaterThanOrEqual(0.92);
  expect(mean(hits)).toBeLessThan(1);
});
