import { expect, test } from "vitest";
import { nextPool, toOffer } from "../../src/live/elites";
import { configOf } from "../records/read";

const config = configOf({ x: { type: "int", min: 0, max: 99 } });
const candidate = (x) => ({ commit: `commit-${x}`, genome: [x] });
const resultOf = (x, quality) => ({
  candidate: candidate(x),
  measurement: { metrics: { quality }, nonFinite: [], directions: {} },
});
const arm = (x, successes = 0, failures = 0) => ({
  ...toOffer(config.search.genes, candidate(x)),
  successes,
  failures,
});

/** The root is 0. `qualities` are those of 1, 2 and so on; null breaks a constraint. */
function poolOf(qualities, arms, { size = 4, front = [] } = {}) {
  const jobs = qualities.map((quality, ordinal) => ({
    ordinal,
    result: resultOf(ordinal + 1, quality ?? 99),
    verdict: { failure: quality === null ? { reason: "constraint" } : null },
  }));
  const state = { header: { experiment: { config, root: "commit-0", baseline: resultOf(0, 0) } }, jobs };
  return nextPool(
    state,
    front.map((x) => `commit-${x}`),
    arms,
    size,
  ).map(({ genes }) => genes["config.json"].x);
}

test("the first pool is the elites and the root, and the front leads", () => {
  expect(poolOf([1, 5, 3], [])).toEqual([2, 3, 0]);
  expect(poolOf([1, 5, 3], [], { front: [2, 1] })).toEqual([2, 1, 0]);
});

test("new elites replace the arms that have proved least", () => {
  const arms = [arm(0, 10, 90), arm(1, 1, 0), arm(2, 900, 100), arm(3)];
  expect(poolOf([1, 2, 3, 8, 9], arms)).toEqual([5, 4, 2, 1]);
});

test("an arm that breaks a constraint leaves, however well it did", () => {
  expect(poolOf([null, 2, 3], [arm(0), arm(1, 900, 0)])).toEqual([3, 2, 0]);
});

test("of equal scores the one in service stays, and the others wait for a free place", () => {
  expect(poolOf([5, 5, 5, 4], [arm(3)])).toEqual([3, 4]);
  expect(poolOf([0, 0], [arm(0)])).toEqual([0, 1]);
});
