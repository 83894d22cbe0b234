import fc from "fast-check";
import { expect, test } from "vitest";
import { formatDifference, formatUsd } from "../../src/present/format";
import { cellOf } from "../../src/search/archive/cells";
import { Progress } from "../../src/views/progress";
import { posterior } from "../../webview/beta";
import { objectiveScale, ticksOf } from "../../webview/chart/scales";
import { columnsOf, matcher, sorted } from "../../webview/listing";
import { project } from "../../webview/projection";
import { number, padded } from "../../webview/wording";
import { follow } from "./page";
import { commitOf, jobView, syntheticResults } from "./synthetic";

const { objectives, baseline } = syntheticResults().data;

function seriesOf(jobs) {
  const progress = new Progress(objectives, baseline);
  for (const job of jobs) progress.add(job);
  for (;;) {
    const series = progress.advance();
    if (series) return series;
  }
}

test("hypervolume is the dominated share of the box around the front and the baseline", () => {
  // Speed runs from 99 to 110 and size from 51 down to 40, so the box is 11 by 11.
  const jobs = [jobView(0, { speed: 110, size: 50 }), jobView(1, null), jobView(2, { speed: 100, size: 40 })];
  const areas = seriesOf(jobs).map(({ hypervolume }) => Math.round(hypervolume * 121));
  expect(areas).toEqual([11, 11, 21]);
});

test("a front of thousands is thinned, and loses next to none of its volume", () => {
  // The front is the diagonal of a square, and the box adds a tenth on two sides.
  const places = Array.from({ length: 3001 }, (_, i) => ((i * 1237) % 3001) / 3000);
  const series = seriesOf(places.map((place, i) => jobView(i, { speed: 100 + 10 * place, size: 40 + 10 * place })));
  expect(series.at(-1).hypervolume).toBeCloseTo((1.21 - 0.5) / 1.21, 2);
});

test("a job counts once, when it has finished, and coverage adds up over the islands", () => {
  const paid = (ordinal, island, occupiedCells) =>
    jobView(ordinal, null, { island, occupiedCells, usage: { usd: 0.5 } });
  const jobs = [
    paid(0, "a", 2),
    paid(0, "a", 2),
    paid(1, "b", 3),
    paid(2, "a", 1),
    { ...paid(3, "a", 9), state: "running" },
  ];
  expect(seriesOf(jobs).map(({ occupiedCells, usd }) => [occupiedCells, usd])).toEqual([
    [2, 0.5],
    [5, 1],
    [4, 1.5],
  ]);
});

test("the series stays short, and reaches the last job", () => {
  const series = seriesOf(Array.from({ length: 5001 }, (_, i) => jobView(i, { speed: 100 + i, size: 50 })));
  expect(series.length).toBeGreaterThan(30);
  expect(series.length).toBeLessThanOrEqual(64);
  expect(series.at(-1)).toMatchObject({ jobs: 5001, hypervolume: expect.closeTo(1) });
});

test("a cell is drawn at the coordinates that the search gave it, along any two axes", () => {
  const coordinates = fc.array(fc.nat(4), { minLength: 3, maxLength: 3 });
  const property = fc.property(
    coordinates,
    fc.shuffledSubarray([0, 1, 2], { minLength: 2, maxLength: 2 }),
    (place, [x, y]) => {
      const cells = [
        {
          cell: cellOf(
            place,
            place.map(() => ({ min: -0.5, max: 4.5 })),
            5,
          ),
          visits: 1,
          elites: [7],
        },
      ];
      expect(project({ axes: place, cellsPerDimension: 5, cells }, x, y)).toMatchObject([{ x: place[x], y: place[y] }]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("cells behind each other share a square", () => {
  const cells = [
    { cell: 0, visits: 2, elites: [1] },
    { cell: 1, visits: 3, elites: [2, 3] },
  ];
  const squares = project({ axes: [0, 0, 0], cellsPerDimension: 2, cells }, 0, 1);
  expect(squares).toEqual([
    {
      x: 0,
      y: 0,
      cells: [0, 1],
      elites: [1, 2, 3],
      visits: 5,
    },
  ]);
});

test.each([0, 1, 9, 1000, 1e6])("the posterior of %d successes and no failure has the known quantiles", (successes) => {
  // Its distribution function is the rate to the power of successes + 1.
  const [low, high] = [0.025, 0.975].map((share) => share ** (1 / (successes + 1)));
  const belief = posterior(successes, 0);
  expect(Math.abs(belief.low - low) / (high - low)).toBeLessThan(0.005);
  expect(Math.abs(belief.high - high) / (high - low)).toBeLessThan(0.005);
  expect(posterior(0, successes).mean).toBeCloseTo(1 - belief.mean, 9);
});

test("an axis holds every point that must be seen, and its labels differ", () => {
  const value = fc.oneof(
    fc.integer({ min: -5, max: 5 }),
    fc.integer().map((n) => n / 1000),
    fc.nat(99).map((n) => 2.63 + n * 1e-7),
  );
  const points = (minLength) =>
    fc.array(
      value.map((v) => ({ values: [v] })),
      { minLength, maxLength: 60, size: "max" },
    );
  const property = fc.property(points(1), points(0), fc.constantFrom("max", "min"), (kept, others, direction) => {
    const scale = objectiveScale({ index: 0, direction }, kept, others);
    for (const { values } of kept) expect(Math.abs(scale(values[0]) - 0.5)).toBeLessThan(0.5);
    const labels = ticksOf(scale, 4).map(({ label }) => label);
    expect(new Set(labels).size).toBe(Math.max(2, labels.length));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("small amounts do not look like nothing, and large ones have commas", () => {
  expect([0, 0.00001, 0.004, 12.5].map(formatUsd)).toEqual(["$0.00", "<$0.0001", "$0.0040", "$12.50"]);
  expect([1e-9, -0.5, 0].map((change) => formatDifference(change, 200))).toEqual(["+<0.001%", "-0.25%", "±0%"]);
  expect([-1234.567, 0.0012345, 1234567.8].map(number)).toEqual(["-1,234.6", "0.0012345", "1,234,568"]);
  expect([1.5, 1234, 99999.7].map(padded)).toEqual(["1.5000", "1,234.0", "100,000"]);
});

test("the table filters by words, columns and whole hashes, and lists jobs without a value last", () => {
  const jobs = [
    jobView(0, { speed: 9, size: 1 }, { subject: "Raise the timeout" }),
    jobView(1, null, { reason: "timeout", operator: "codex" }),
    jobView(2, { speed: 120, size: 1 }, { operator: "codex" }),
  ];
  const model = follow(syntheticResults({ jobs })).model();
  const [columns, rows] = [columnsOf(model), [...model.rows.values()]];
  const found = (filter) => rows.filter(matcher(columns, filter)).map(({ ordinal }) => ordinal);
  expect(found(" TIMEOUT ")).toEqual([0, 1]);
  expect(found("outcome:timeout")).toEqual([1]);
  expect(found("codex front")).toEqual([2]);
  expect(found(commitOf(2))).toEqual([2]);
  expect(found("speed:9")).toEqual([0]);
  expect(found("Speed > 9")).toEqual([2]);
  expect(found("speed<=9 size>=1")).toEqual([0]);
  expect(found("-91.0%")).toEqual([0]);
  expect(sorted(rows, columns[1], true).map(({ ordinal }) => ordinal)).toEqual([2, 0, 1]);
  expect(sorted(rows, columns[1], false).map(({ ordinal }) => ordinal)).toEqual([0, 2, 1]);
});
