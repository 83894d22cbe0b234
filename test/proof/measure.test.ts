import { expect, test } from "vitest";
import { measureCandidate } from "../../src/worker/measure";
import { CONFIG } from "./project";

test("a fresh measurement counts, but cannot make an objective better than it first was", async () => {
  const runs = [
    { speed: 120, size: 9, other: 1 },
    { speed: 110, size: 2, other: 2 },
  ];
  const measure = async () => ({ measurement: { metrics: runs.shift(), nonFinite: [] }, failure: null });
  const search = { objectives: CONFIG.objectives, constraints: [], archive: { epsilon: 0 } };
  const bench = { checkout: { measure }, experiment: { config: { search } } };
  const { measurement } = await measureCandidate(bench, { rounds: 1, remeasureAgainst: [[100, -10]] }, {});
  expect(measurement.metrics).toEqual({ speed: 110, size: 9, other: 2 });
});
