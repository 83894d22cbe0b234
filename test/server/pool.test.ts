import { expect, test } from "vitest";
import { nextPool, toOffer } from "../../src/live/elites";
import { NO_FACTS } from "../../src/search/standings/facts";
import { Standings } from "../../src/search/standings/standings";
import { configOf } from "../records/read";
import { factsOf, refutation } from "../support/facts";

const config = configOf({ x: { type: "int", min: 0, max: 99 } });
const candidate = (x) => ({ commit: `commit-${x}`, genome: [x] });

const arm = (x, successes = 0, failures = 0) => ({
  ...toOffer(config.search.genes, candidate(x)),
  successes,
  failures,
});

/** The root is 0. `qualities` are those of 1, 2 and so on; null breaks a constraint. */
function poolOf(qualities, arms, { size = 4, refuted = [] } = {}) {
  const search = { ...config.search, constraints: [{ name: "quality", max: 50 }] };
  const standings = new Standings(search, {});
  for (const [x, quality] of [0, ...qualities].entries()) {
    standings.add(factsOf({ ...candidate(x), job: x === 0 ? null : x }, [{ quality: quality ?? 99 }]));
  }
  standings.add({ ...NO_FACTS, checks: refuted.map((x) => refutation(`commit-${x}`)) });
  return nextPool(standings, arms, size).map(({ genes }) => genes["config.json"].x);
}

test("the first pool is the elites and the root, and never holds what was refuted", () => {
  expect(poolOf([1, 5, 3], [])).toEqual([2, 3, 0]);
  expect(poolOf([1, 5, 3], [arm(0), arm(2, 900, 0)], { refuted: [2] })).toEqual([3, 1, 0]);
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
