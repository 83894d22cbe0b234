import fc from "fast-check";
import { expect, test } from "vitest";
import { minimize } from "../../../src/search/statistics/delta-debugging";

const range = (count) => Array.from({ length: count }, (_, index) => index);
const inGroups = (parts, size) =>
  range(Math.ceil(parts.length / size)).map((i) => parts.slice(i * size, (i + 1) * size));

test("exactly the needed parts stay, however they are grouped", async () => {
  await fc.assert(
    fc.asyncProperty(fc.subarray(range(30)), fc.integer({ min: 1, max: 30 }), async (needed, size) => {
      const suffices = async (parts) => needed.every((part) => parts.includes(part));
      expect(await minimize(inGroups(range(30), size), suffices)).toEqual({ kept: needed, isMinimal: true });
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("under any test, the result suffices and no single part can go", async () => {
  await fc.assert(
    fc.asyncProperty(fc.func(fc.boolean()), fc.integer({ min: 1, max: 9 }), async (arbitrary, size) => {
      const suffices = (parts) => parts.length === 9 || arbitrary(parts.join());
      const { kept } = await minimize(inGroups(range(9), size), async (parts) => suffices(parts));
      expect(suffices(kept)).toBe(true);
      expect(kept.filter((part) => suffices(kept.filter((other) => other !== part)))).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test("two useless parts that break without each other go together", async () => {
  const suffices = async (parts) => parts.includes(3) && parts.includes(0) === parts.includes(7);
  expect((await minimize([range(8)], suffices)).kept).toEqual([3]);
});

test("one needed part among 256 takes few tests", async () => {
  const tested = new Set();
  await minimize([range(256)], async (parts) => tested.add(parts.join()) && parts.includes(100));
  expect(tested.size).toBeLessThanOrEqual(17);
});

test("when the tests run out, what has been removed so far stays removed", async () => {
  let left = 3;
  const result = await minimize([range(16)], async (parts) => (left-- > 0 ? parts.includes(15) : null));
  expect(result).toEqual({ kept: range(16).slice(8), isMinimal: false });
});
