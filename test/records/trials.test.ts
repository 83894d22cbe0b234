import { expect, test } from "vitest";
import { layoutOf } from "../../src/records/layout";
import { Tally } from "../../src/records/tally";
import { planTrials } from "../../src/records/trials/plan";
import { fromLeaves } from "../../src/search/genes/leaves";
import { isAllowed } from "../../src/search/serving/allowed";
import { createService, TEMPLATES } from "../bench/live/service";
import { configOf } from "./read";

/** Each row is [leaves, metrics], and stands for 30 records. The first is the root's. */
function plan(config, rows, count = 16) {
  const layout = layoutOf(config, config.evaluator.records);
  const tally = new Tally(layout);
  for (const [leaves, metrics] of rows) for (let n = 0; n < 30; n++) tally.add({ leaves, metrics });
  const root = fromLeaves(config.search.genes, rows[0][0], []);
  return planTrials(config.search, root, { layout, snapshot: tally.snapshot() }, 1, count);
}

const MODEL = { model: { type: "choice", values: ["a", "b", "c"] } };
const X = { x: { type: "int", min: 0, max: 100 } };

test("values that never ran are tried, and nothing is once all are known", () => {
  expect(
    plan(configOf(MODEL), [[["a"], [0.5]]])
      .flat()
      .sort(),
  ).toEqual(["b", "c"]);
  expect(
    plan(configOf(MODEL), [
      [["a"], [0.5]],
      [["b"], [0.9]],
      [["c"], [0.2]],
    ]),
  ).toEqual([]);
});

test("trials follow a slope in the objective's direction, and keep clear of a constraint", () => {
  const rows = [30, 40, 50, 60].map((x) => [[x], [x, x / 100]]);
  const first = (rest) => plan(configOf(X, { metrics: { cost: {} } }, rest), rows)[0][0];
  expect(first({})).toBeGreaterThan(70);
  expect(first({ objectives: [{ name: "quality", direction: "min" }] })).toBeLessThan(20);
  const limited = first({ constraints: [{ name: "cost", max: 55 }] });
  expect(limited).toBeGreaterThan(50);
  expect(limited).toBeLessThanOrEqual(56);
});

test("a best value that the genes no longer allow is not tried", () => {
  expect(
    plan(configOf(MODEL), [
      [["retired"], [0.9]],
      [["b"], [0.5]],
    ])
      .flat()
      .sort(),
  ).toEqual(["a", "c"]);
});

test.each([
  ["x <= y", [10, 20], ([x, y]) => x <= y],
  ["x <= y", [30, 20], ([x, y]) => x <= y],
  ["x + y == 100", [40, 60], ([x, y]) => x + y === 100],
])("trials keep the rule %s, from the root %j", (rule, root, holds) => {
  const trials = plan(configOf({ ...X, y: X.x }, {}, { rules: [rule] }), [[root, [0.5]]], 8);
  expect(trials.length).toBeGreaterThan(2);
  expect(trials.filter((genome) => !holds(genome))).toEqual([]);
});

test("a gene that does not count keeps the root's value in a trial", () => {
  const trials = plan(configOf({ ...MODEL, x: { ...X.x, step: 10, when: "model == 'b'" } }), [[["a", 33], [0.5]]]);
  expect(trials.filter(([model]) => model !== "b")).toEqual([["c", 33]]);
  expect(trials.filter(([model]) => model === "b").length).toBeGreaterThan(1);
});

test.each(TEMPLATES)("%s gets different, allowed trials from its root alone, the same for the same records", (name) => {
  const { config, layout, root } = createService(name, "template", 1);
  const rows = [
    [
      root.flatMap((value) => (value.constructor === Object ? Object.values(value) : [value])),
      layout.metrics.map(() => 0.5),
    ],
  ];
  const trials = plan(config, rows);
  expect(new Set(trials.map((genome) => JSON.stringify(genome))).size).toBe(trials.length);
  expect(trials.length).toBeGreaterThan(8);
  expect(trials.filter((genome) => !isAllowed(config.search.genes, genome))).toEqual([]);
  expect(plan(config, rows)).toEqual(trials);
});
