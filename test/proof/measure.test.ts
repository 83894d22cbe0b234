import { expect, test } from "vitest";
import { measureCandidate } from "../../src/worker/measure";
import { CONFIG } from "./project";

test.for([
  [
    "a lucky first run gives way to the fresh one",
    [
      [900, 9],
      [110, 9],
    ],
    [110, 9],
  ],
  [
    "a lucky fresh run gives way to a second, objective by objective",
    [
      [110, 9],
      [900, 9],
      [112, 2],
    ],
    [112, 9],
  ],
  [
    "a fresh run that is better and still beaten needs no second",
    [
      [110, 12],
      [99, 11],
    ],
    [99, 11],
  ],
])("%s", async ([, values, [speed, size]]) => {
  const runs = values.map(([speed, size]) => ({ speed, size }));
  const measure = async () => ({ measurement: { metrics: runs.shift(), nonFinite: [] }, failure: null });
  const search = { objectives: CONFIG.objectives, constraints: [], archive: { epsilon: 0 } };
  const bench = { checkout: { measure }, experiment: { config: { search } } };
  const { measurement } = await measureCandidate(bench, { rounds: 1, remeasureAgainst: [[100, -10]] }, {});
  expect([measurement.metrics, runs]).toEqual([{ speed, size }, []]);
});
