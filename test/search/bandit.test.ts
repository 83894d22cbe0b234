import { expect, test } from "vitest";
import { mean } from "../../src/search/arrays";
import { drawBeta, thompsonChoice } from "../../src/search/bandit";
import { Random } from "../../src/search/random";

test.each([
  [1, 1],
  [2, 7],
  [0.3, 0.6],
  [5000, 20],
])("Beta(%d, %d) has its mean and variance", (alpha, beta) => {
  const random = new Random(1);
  const draws = Array.from({ length: 20_000 }, () => drawBeta(alpha, beta, random));
  const expected = alpha / (alpha + beta);
  const variance = (expected * (1 - expected)) / (alpha + beta + 1);
  expect(Math.abs(mean(draws) - expected)).toBeLessThan(4 * Math.sqrt(variance / draws.length));
  expect(mean(draws.map((draw) => (draw - expected) ** 2)) / variance).toBeCloseTo(1, 1);
});

test("an arm is chosen as often as it is likely to be the best", () => {
  const random = new Random(1);
  const arms = [
    { successes: 1, failures: 0 },
    { successes: 0, failures: 1 },
  ];
  // A draw from Beta(2, 1) exceeds one from Beta(1, 2) five times in six.
  expect(mean(Array.from({ length: 20_000 }, () => Number(thompsonChoice(arms, random) === arms[0])))).toBeCloseTo(
    5 / 6,
    1.7,
  );
});

test("counts that are no counts are refused and do not hang the draw", () => {
  expect(() => thompsonChoice([{ successes: Number.NaN, failures: 0 }], new Random(1))).toThrow(RangeError);
  expect(() => thompsonChoice([], new Random(1))).toThrow(RangeError);
});
