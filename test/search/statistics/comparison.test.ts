import fc from "fast-check";
import { expect, test } from "vitest";
import { mean } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";
import { detectableGain, fewestRounds, planLooks } from "../../../src/search/statistics/comparison";
import { estimateChange } from "../../../src/search/statistics/paired-change";
import { criticalRankSum, estimateShift, fewestPairs } from "../../../src/search/statistics/signed-rank";
import { claimsGain, simulateFlaky, simulateVerify, verifySides } from "../../bench/verify/verdicts";

const SPEED = { name: "speed", direction: "max" };
const SIZE = { name: "size", direction: "min" };

async function compare(root, candidate, { objectives = [SPEED], seed = 0, isNoisy = true } = {}) {
  const setting = { objectives, random: new Random(seed), isKnownToVary: () => isNoisy };
  return (await verifySides(root, [candidate], setting)).results[0];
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
    { objectives: [SPEED, SIZE], isNoisy: false },
  );
  const change = values[0] - 10;
  expect(result).toMatchObject({ verdict, rounds: 3, isExact: true });
  expect(result.intervals[0]).toEqual({ baseline: 10, value: values[0], change, low: change, high: change });
});

test("equal rounds are not exact when the evaluator is known to vary", async () => {
  const [ten, eleven] = [() => [10], () => [11]];
  expect(await compare(ten, eleven)).toMatchObject({ verdict: "improved", rounds: 10, isExact: false });
  expect(await compare(ten, ten)).toMatchObject({ verdict: "no-difference", rounds: 40, isExact: false });
});

test("a pass rate that falls to 70% is found, with an interval that holds the fall", async () => {
  const results = await overSeeds(100, simulateFlaky);
  expect(mean(results.map(({ verdict }) => +(verdict === "trade-off")))).toBeGreaterThanOrEqual(0.85);
  const holds = results.map(({ intervals: [, { low, high }] }) => +(low <= -0.3 && high >= -0.3));
  expect(mean(holds)).toBeGreaterThanOrEqual(0.93);
});

test("a metric that is mostly equal on both sides gives no false finding", async () => {
  const results = await overSeeds(300, (seed) => {
    const random = new Random(seed, "noise");
    const side = () => [Number(random.chance(0.7))];
    return compare(side, side, { seed });
  });
  expect(mean(results.map(({ verdict }) => +(verdict !== "no-difference")))).toBeLessThanOrEqual(0.05);
});

test("a positive metric never falls by all of itself, and its values are the measured medians", () => {
  const roots = [300, 310, 320, 330, 333, 334, 700, 800, 900, 950];
  const { baseline, value, change, low, high } = estimateChange(
    roots,
    roots.map((time, round) => time / (10 + (round % 3))),
    { alpha: 0.05, epsilon: 0 },
  );
  expect([baseline, Math.round(value)]).toEqual([333.5, 32]);
  for (const end of [change, low, high]) expect(end / baseline).toBeCloseTo(-0.91, 1);
});

test("candidates share the root's measurements, and one that has its verdict is measured no more", async () => {
  const random = new Random(1);
  const side = (truth) => () => [truth * (1 + 0.05 * random.normal())];
  const { results, measurements } = await verifySides(side(100), [side(200), side(100)], {
    objectives: [SPEED],
    random,
  });
  expect([results.map(({ rounds }) => rounds), measurements]).toEqual([[10, 40], 10 + 40 + 40]);
});

test("noise that the root's first rounds did not show is still tested as noise", async () => {
  const random = new Random(5);
  const result = await compare(
    () => [10],
    () => [10 + random.normal()],
    { isNoisy: false },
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
  expect(mean(idle.map(({ results }) => +results.some(claimsGain)))).toBeLessThanOrEqual(0.05);
  expect(mean(gaining.map(({ results: [first] }) => +(first.verdict === "improved")))).toBeGreaterThanOrEqual(0.9);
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
