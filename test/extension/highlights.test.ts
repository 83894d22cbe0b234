import { expect, test } from "vitest";
import { highlights } from "../../src/extension/sidebar/highlights";

const status = {
  objectives: [
    { name: "speed", direction: "max" },
    { name: "size", direction: "min" },
  ],
  baseline: { speed: 30, size: 40 },
};

/** From the fastest and largest, at 100, down. Those from 40 to 30 lose to the baseline on nothing. */
const frontOf = (length: number, verified?: number) =>
  Array.from({ length }, (_, place) => ({
    objectives: { speed: 100 - place, size: 100 - place },
    verdict: 100 - place === verified ? "trade-off" : null,
  }));
const speeds = (front) => highlights(front, status).map(({ objectives }) => objectives.speed);

test("a long front is shown by its ends, its middle and the gains that cost nothing", () => {
  expect(speeds(frontOf(101))).toEqual([100, 50, 40, 30, 0]);
});

test("a verified member is not hidden", () => {
  expect(speeds(frontOf(101, 77))).toEqual([100, 77, 40, 30, 0]);
});

test.each([0, 1, 2, 5])("a front of %i is shown whole", (length) => {
  expect(highlights(frontOf(length), status)).toEqual(frontOf(length));
});
