import fc from "fast-check";
import { expect, test } from "vitest";
import { layoutOf } from "../../src/records/layout";
import { createScorer } from "../../src/records/score";
import { Tally } from "../../src/records/tally";
import { assuredScore } from "../../src/search/standings/judge";
import { configOf } from "./read";

const X = { x: { type: "int", min: 0, max: 100 } };

function layoutFor(genes, records = {}, rest = {}) {
  const config = configOf(genes, records, rest);
  return layoutOf(config, config.evaluator.records);
}

/** Each row is [leaves, metrics, how many such records, their time]. */
function scorerOf(layout, rows) {
  const tally = new Tally(layout);
  for (const [leaves, metrics, times = 1, timeMs] of rows)
    for (let n = 0; n < times; n++) tally.add({ leaves, metrics, timeMs });
  return createScorer({ layout, snapshot: tally.snapshot() });
}

test("metrics are the means of the nearest records, and support is their number", () => {
  const rows = [
    [[10], [1], 3],
    [[20], [2], 2],
    [[90], [9], 50],
  ];
  const score = scorerOf(layoutFor(X), rows);
  expect(score([12]).measurement.metrics).toEqual({ quality: 1.4, support: 5 });
  expect(score([50])).toEqual({
    measurement: null,
    failure: { reason: "no-evidence", detail: expect.stringContaining('0 records within the "radius" of 0.2') },
  });
  expect(score([35]).failure.detail).toContain("2 records");
});

test("a much-used neighbour does not drown a configuration's own records, and yields to them when they clearly differ", () => {
  const scoreWith = (noise) =>
    scorerOf(
      layoutFor(X),
      [-noise, noise].flatMap((offset) => [
        [[10], [offset], 10],
        [[11], [1 + offset], 2500],
      ]),
    );
  expect(scoreWith(1)([10]).measurement.metrics.quality).toBeCloseTo(10 / 30);
  expect(scoreWith(1)([11]).measurement.metrics).toEqual({ quality: 1, support: 5000 });
  expect(scoreWith(0.1)([10]).measurement.metrics.quality).toBeCloseTo(0);
});

test("a score says how sure it is, and whether that very configuration has run and is allowed", () => {
  const genes = { x: { type: "int", min: 0, max: 100, step: 10 } };
  const rows = [
    [11, 8],
    [50, 200],
    [110, 8],
  ].flatMap(([x, half]) => [
    [[x], [0], half],
    [[x], [2], half],
  ]);
  const evidenceOf = (x) => scorerOf(layoutFor(genes), rows)([x]).measurement.evidence;
  expect(evidenceOf(10)).toEqual({ hasRun: true, error: expect.closeTo(1 / 4, 2) });
  expect(evidenceOf(50)).toEqual({ hasRun: true, error: expect.closeTo(1 / 20, 2) });
  expect([evidenceOf(60).hasRun, evidenceOf(110).hasRun]).toEqual([false, false]);
});

test("after a change, newer records replace older ones, and a neighbour's old score is doubted", () => {
  const rows = [
    [[52], [0.85], 40, 1],
    [[50], [0.86], 3000, 2],
    [[50], [0.54], 20, 3],
  ];
  for (const order of [rows, rows.toReversed()]) {
    const score = scorerOf(layoutFor(X, { neighbors: 20 }), order);
    expect(score([50]).measurement).toMatchObject({ metrics: { quality: 0.54, support: 20 }, evidence: { error: 0 } });
    const { metrics, evidence } = score([52]).measurement;
    expect(metrics.quality).toBe(0.85);
    expect(assuredScore(metrics.quality, evidence)).toBeLessThan(0.54);
  }
});

test("a change is noticed after records without a time, after an earlier change, and past the records that are kept one by one", () => {
  const latest = (rows) => scorerOf(layoutFor(X), rows)([50]).measurement.metrics.quality;
  expect(
    latest([
      [[50], [0.9], 500],
      [[50], [0.5], 10, 1],
    ]),
  ).toBe(0.5);
  expect(
    latest([
      [[50], [0.9], 500, 1],
      [[50], [0.2], 500, 2],
      [[50], [0.4], 10, 3],
    ]),
  ).toBe(0.4);
  expect(
    latest([
      [[50], [0.9], 70_000, 1],
      [[50], [0.5], 40_000, 2],
    ]),
  ).toBe(0.5);
});

test("a value that no near record has tried gets no score, however wide the radius", () => {
  const genes = {
    chain: { type: "list", values: ["a", "b", "c"] },
    model: { type: "choice", values: ["old", "new"] },
    ...X,
  };
  const score = scorerOf(layoutFor(genes, { radius: 0.6 }), [[[["a", "b"], "old", 0], [1], 40]]);
  expect(score([["b", "a"], "old", 30]).measurement.metrics.support).toBe(40);
  expect(score([["a", "b"], "new", 0]).failure.detail).toContain('0 have "model" set to "new"');
  expect(score([["a", "c"], "old", 0]).failure.detail).toContain('0 have "c" in "chain"');
  expect(score([["a", "b"], "old", 90]).failure.detail).toContain('0 have "x" near 90');
});

test("records far outside a range say nothing of its end, and a rare metric needs support of its own", () => {
  expect(scorerOf(layoutFor(X), [[[500], [1], 9]])([100]).failure.reason).toBe("no-evidence");
  const sparse = scorerOf(layoutFor(X), [
    [[5], [null], 9],
    [[5], [1], 4],
  ]);
  expect(sparse([5]).failure.detail).toContain('4 have the metric "quality"');
});

test("fitness weighs each metric as a share of its stated range, or of the records'", () => {
  const records = {
    weights: { quality: 0.6, cost: -0.4 },
    metrics: { quality: { min: 0, max: 1 } },
    minSupport: 1,
    radius: 0,
  };
  const layout = layoutFor(X, records, { objectives: [{ name: "fitness", direction: "max" }] });
  const score = scorerOf(layout, [
    [[1], [10, 0.5]],
    [[2], [15, 0.8]],
    [[3], [30, 0.9]],
  ]);
  expect(score([2]).measurement.metrics).toEqual({ cost: 15, quality: 0.8, fitness: 0.38, support: 1 });
  const inPerCent = scorerOf(layout, [
    [[1], [30, 90]],
    [[2], [10, 20]],
  ]);
  expect([1, 2].map((x) => inPerCent([x]).measurement.metrics.fitness)).toEqual([53.6, 12]);
});

test("a score rests on exactly the records that a plain search finds, in any order", () => {
  const layout = layoutFor(X, { neighbors: 7, minSupport: 2 });
  const records = fc.array(fc.tuple(fc.nat(100), fc.nat(9)), { maxLength: 120, size: "max" });
  const property = fc.property(records, fc.nat(100), (pairs, own) => {
    const rows = pairs.map(([x, quality]) => [[x], [quality]]);
    const gaps = pairs.map(([x]) => Math.abs(x - own)).sort((a, b) => a - b);
    const near = pairs.filter(([x]) => Math.abs(x - own) <= Math.min(20, gaps[6] ?? 20)).map(([, quality]) => quality);
    const { measurement } = scorerOf(layout, rows)([own]);
    expect(scorerOf(layout, rows.toReversed())([own]).measurement).toEqual(measurement);
    if (near.length < 2) return void expect(measurement).toBeNull();
    expect(measurement.metrics.support).toBe(near.length);
    expect(measurement.metrics.quality).toBeGreaterThanOrEqual(Math.min(...near));
    expect(measurement.metrics.quality).toBeLessThanOrEqual(Math.max(...near));
  });
  fc.assert(property, { seed: 1 });
});

test("past its capacity a tally samples evenly, keeps what is much used, and counts only what it kept", () => {
  const tally = new Tally(layoutFor(X), 1000);
  for (let row = 0; row < 50_000; row++) tally.add({ leaves: [row % 10 === 0 ? -1 : row], metrics: [row] });
  const { points, ranges } = tally.snapshot();
  const [common, rare] = [points.find(({ leaves }) => leaves[0] === -1), points.filter(({ leaves }) => leaves[0] >= 0)];
  expect(points.length).toBeLessThanOrEqual(1000);
  expect(points.length).toBeGreaterThan(700);
  expect(common.records).toBe(5000);
  expect(rare.every(({ records, leaves, means }) => records === 1 && means[0] === leaves[0])).toBe(true);
  expect(rare.filter(({ leaves }) => leaves[0] < 25_000).length / rare.length).toBeCloseTo(0.5, 1);
  expect(ranges).toEqual([[0, 49_999]]);
});

test("a config that records cannot judge is refused", () => {
  expect(() => layoutFor(X, {}, { agents: [{ type: "codex" }] })).toThrow(/cannot judge an agent/);
  expect(() => layoutFor({ Quality: X.x })).toThrow(/"Quality" and "quality" would be the same column/);
  expect(() => layoutFor(X, { diversity: { spread: { gene: "x" } } })).toThrow(/not a list gene/);
  expect(() => configOf(X, {}, { evaluator: {} })).toThrow(/"evaluator.command" is missing/);
  expect(() => configOf(X, {}, { evaluator: { command: "true", records: {} } })).toThrow(/keep one of them/);
});
