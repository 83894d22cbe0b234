import fc from "fast-check";
import { expect, test } from "vitest";
import { mean } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";
import { compareInPairs, detectableGain, fewestRounds, planLooks } from "../../../src/search/statistics/comparison";
import { criticalRankSum, estimateShift, fewestPairs } from "../../../src/search/statistics/signed-rank";
import { claimsGain, simulateVerify } from "../../bench/verify/verdicts";

const SPEED = { name: "speed", direction: "max" };
const SIZE = { name: "size", direction: "min" };

function compare(reference, candidate, { objectives = [SPEED], seed = 0, ...rest } = {}) {
  return compareInPairs({
    objectives,
    epsilon: 1e-9,
    design: planLooks(objectives.length, 40),
    exactRounds: null,
    random: new Random(seed),
    reference: async () => reference(),
    candidate: async () => candidate(),
    ...rest,
  });
}

const overSeeds = (count, run) => Promise.all(Array.from({ length: count }, (_, seed) => run(seed)));

test("critical values are those of the printed tables", () => {
  expect([5, 6, 10, 20, 30].map((pairs) => criticalRankSum(pairs, 0.05))).toEqual([-1, 0, 8, 52, 137]);
  expect([7, 8, 10, 20, 30].map((pairs) => criticalRankSum(pairs, 0.01))).toEqual([-1, 0, 3, 37, 109]);
});

test("of all the ways that a coin could have signed the differences, at most 5% exclude zero", () => {
  const sizes = fc.array(fc.integer({ min: 0, max: 20 }), { minLength: 6, maxLength: 8 });
  fc.assert(
    fc.property(sizes, (values) => {
      const signings = Array.from({ length: 2 ** values.length }, (_, bits) =>
        values.map((value, index) => ((bits >> index) & 1 ? value : -value)),
      );
      const misses = signings
        .map((signed) => estimateShift(signed, 0.05))
        .map(({ low, high }) => +(low > 0 || high < 0));
      expect(mean(misses)).toBeLessThanOrEqual(0.05);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("the looks rise to the cap, each can be significant, and their levels add up to 5%", () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), fc.nat(60), (comparisons, extra) => {
      const cap = fewestRounds(comparisons) + extra;
      const { looks, alpha } = planLooks(comparisons, cap);
      expect(looks).toEqual([...new Set(looks)].sort((a, b) => a - b));
      expect(looks.at(-1)).toBe(cap);
      expect(criticalRankSum(looks[0], alpha)).toBeGreaterThanOrEqual(0);
      expect(criticalRankSum(fewestPairs(alpha) - 1, alpha)).toBe(-1);
      expect(alpha * looks.length * comparisons).toBeCloseTo(0.05);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  [[11, 5], "improved"],
  [[10, 4], "improved"],
  [[11, 6], "trade-off"],
  [[10, 5], "no-difference"],
  [[10, 6], "worse"],
])("a deterministic %j against [10, 5] is %s after three rounds", async (values, verdict) => {
  const result = await compare(
    () => [10, 5],
    () => values,
    { objectives: [SPEED, SIZE], exactRounds: 3 },
  );
  const change = values[0] - 10;
  expect(result).toMatchObject({ verdict, rounds: 3, isExact: true });
  expect(result.intervals[0]).toEqual({ baseline: 10, value: values[0], change, low: change, high: change });
});

test("three equal rounds prove nothing when the root is known to be noisy", async () => {
  expect(
    (
      await compare(
        () => [10],
        () => [11],
      )
    ).rounds,
  ).toBe(10);
});

test("noise that the root's first rounds did not show is still tested as noise", async () => {
  const random = new Random(5);
  const result = await compare(
    () => [10],
    () => [10 + random.normal()],
    { exactRounds: 3 },
  );
  expect(result).toMatchObject({ verdict: "no-difference", rounds: 40, isExact: false });
});

test("a machine that speeds up steadily favours neither side", async () => {
  const results = await overSeeds(200, (seed) => {
    let tick = 100;
    return compare(
      () => [tick++],
      () => [tick++],
      { seed },
    );
  });
  expect(mean(results.map((result) => +(result.verdict !== "no-difference")))).toBeLessThanOrEqual(0.05);
});

test("with five candidates, two objectives, drift and stalls, a gain is found and none is invented", async () => {
  const setting = { machine: "drift and stalls", candidates: 5, objectives: 2 };
  const idle = await overSeeds(60, (seed) => simulateVerify({ ...setting, seed, gain: 0 }));
  const gaining = await overSeeds(60, (seed) => simulateVerify({ ...setting, seed, gain: 0.05 }));
  expect(mean(idle.map((results) => +results.some(claimsGain)))).toBeLessThanOrEqual(0.05);
  expect(mean(gaining.map(([first]) => +(first.verdict === "improved")))).toBeGreaterThanOrEqual(0.9);
});

test("the gain that is called detectable is confirmed about nine times in ten", async () => {
  const gain = detectableGain(5, planLooks(1, 40));
  const results = await overSeeds(300, (seed) => {
    const random = new Random(seed, "noise");
    return compare(
      () => [100 + 5 * random.normal()],
      () => [100 + gain + 5 * random.normal()],
      { seed },
    );
  });
  expect(mean(results.map(({ verdict }) => +(verdict === "improved")))).toBeCloseTo(0.9, 1);
});
