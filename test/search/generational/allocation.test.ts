import fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "../../../src/search/arrays";
import { allocate, eliteAllowance } from "../../../src/search/generational/allocation";

const share = fc.double({ min: 0, max: 1, noNaN: true });
const shares = fc.array(share, { minLength: 1, maxLength: 30 });
const seeded = { seed: 1, numRuns: 500 };

test("rounding is corrected in both directions", () => {
  expect(allocate([1, 1, 1], 10, 1)).toEqual([4, 3, 3]);
  expect(sum(allocate([1, 1, 1, 1], 10, 1))).toBe(10);
  expect(allocate([98, 1, 1], 10, 2)).toEqual([6, 2, 2]);
  expect(allocate([3, 2, 1], 5, 2)).toEqual([3, 2, 0]);
});

test("the places sum to the population, and as many species as fit get their minimum", () => {
  fc.assert(
    fc.property(shares, fc.integer({ min: 2, max: 200 }), fc.integer({ min: 1, max: 12 }), (all, total, minSize) => {
      const sizes = allocate(all, total, minSize);
      expect(sum(sizes)).toBe(total);
      const fitting = Math.max(1, Math.floor(total / minSize));
      for (const size of sizes.slice(0, fitting)) expect(size).toBeGreaterThanOrEqual(Math.min(minSize, total));
      for (const size of sizes.slice(fitting)) expect(size).toBe(0);
    }),
    seeded,
  );
});

test("where no minimum binds, each species is within one place of its proportion", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 10 }), fc.nat(99), (all, extra) => {
      const total = 100 + extra;
      for (const [index, size] of allocate(all, total, 1).entries()) {
        expect(Math.abs(size - (total * all[index]) / sum(all))).toBeLessThan(1);
      }
    }),
    seeded,
  );
});

test("elites keep the best but never take a whole allowance of more than one", () => {
  expect([eliteAllowance(24, 0.1), eliteAllowance(24, 0.5), eliteAllowance(24, 0)]).toEqual([2, 12, 0]);
  expect([eliteAllowance(2, 1), eliteAllowance(1, 0.1)]).toEqual([1, 1]);
  fc.assert(
    fc.property(fc.integer({ min: 2, max: 500 }), share, (allowance, elitism) => {
      expect(eliteAllowance(allowance, elitism)).toBeLessThan(allowance);
      expect(eliteAllowance(allowance, elitism) > 0).toBe(elitism > 0);
    }),
    seeded,
  );
});

test("elitism from 2 is a count for each species, which still leaves a place for a child", () => {
  expect([1, 2, 3, 40].map((places) => eliteAllowance(places, 2))).toEqual([1, 1, 2, 2]);
});
