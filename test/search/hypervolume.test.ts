import fc from "fast-check";
import { expect, test } from "vitest";
import { hypervolume } from "../../src/search/hypervolume";

const SIDE = 6;

const points = (dimensions, min) =>
  fc.array(fc.array(fc.integer({ min, max: SIDE }), { minLength: dimensions, maxLength: dimensions }), {
    maxLength: 12,
  });

function coveredCubes(all, dimensions) {
  let count = 0;
  for (let cube = 0; cube < SIDE ** dimensions; cube++) {
    const corner = Array.from({ length: dimensions }, (_, axis) => (Math.floor(cube / SIDE ** axis) % SIDE) + 1);
    if (all.some((point) => point.every((value, axis) => value >= corner[axis]))) count++;
  }
  return count;
}

test.each([1, 2, 3])("equals the count of covered unit cubes in %i dimensions", (dimensions) => {
  fc.assert(
    fc.property(points(dimensions, -1), fc.integer({ min: -5, max: 5 }), (all, shift) => {
      const shifted = all.map((point) => point.map((value) => value + shift));
      expect(hypervolume(shifted, Array(dimensions).fill(shift))).toBe(coveredCubes(all, dimensions));
    }),
    { seed: 1 },
  );
});

test("is within 5% of that count in four dimensions", () => {
  fc.assert(
    fc.property(points(4, 1), (all) => {
      const exact = coveredCubes(all, 4);
      expect(Math.abs(hypervolume(all, [0, 0, 0, 0]) - exact)).toBeLessThanOrEqual(0.05 * exact);
    }),
    { seed: 1, numRuns: 20 },
  );
});
