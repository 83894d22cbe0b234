import fc from "fast-check";
import { expect, test } from "vitest";
import { compatibilityDistance, diversity } from "../../../src/search/generational/distance";
import { improvementRate } from "../../../src/search/generational/improvement";
import { rank } from "../../../src/search/generational/ranking";
import { sharedFitness, speciate, survivors } from "../../../src/search/generational/species";
import { dominates } from "../../../src/search/pareto";

const LINE = [{ file: "f", key: "x", gene: { type: "float", min: 0, max: 10 } }];
const scored = (scores, x = 0, violation = scores ? 0 : Infinity) => ({
  member: { genome: [x] },
  result: { scores, violation },
});

test("members rank by front, then by crowding; failures come last, the nearest miss first", () => {
  const [crashed, far, near] = [scored(null), scored(null, 0, 5), scored(null, 0, 1)];
  const [left, crowded, lonely, right, beaten] = [
    [0, 10],
    [1, 9],
    [2, 8],
    [10, 0],
    [1, 1],
  ].map((s) => scored(s));
  const ranked = rank([crashed, near, far, beaten, crowded, right, lonely, left]);
  const expected = [right, left, lonely, crowded, beaten, near, far, crashed];
  expect(ranked.map(({ result }) => result)).toEqual(expected.map(({ result }) => result));
  expect(ranked.map(({ fitness }) => fitness)).toEqual([1, 1, 1, 1, 0.5, 0, 0, 0]);
});

test("no member ranks behind one that it dominates", () => {
  const vectors = fc.array(fc.tuple(fc.nat(4), fc.nat(4), fc.nat(4)), { minLength: 1, maxLength: 30, size: "max" });
  fc.assert(
    fc.property(vectors, (all) => {
      const ranked = rank(all.map((scores) => scored(scores)));
      expect(ranked).toHaveLength(all.length);
      for (const a of ranked) {
        const betters = ranked.filter((b) => dominates(b.result.scores, a.result.scores, 0));
        expect(a.fitness === 1).toBe(betters.length === 0);
        expect(betters.every((b) => b.fitness > a.fitness)).toBe(true);
      }
    }),
    { seed: 1 },
  );
});

test("species part at the threshold, and numbers earn a species nothing", () => {
  const ranked = rank([scored([5], 0), scored([5], 1), scored([5], 2), scored([5], 9)]);
  const groups = speciate(ranked, [], LINE, 3);
  expect(groups.map(({ members }) => members.map(({ member }) => member.genome[0]))).toEqual([[9], [2, 1, 0]]);
  expect(groups.map(sharedFitness)).toEqual([1, 1]);
});

test("stale species are culled, but for the two fittest; one that improves lives, and one that failed dies", () => {
  const known = [0, 2, 4, 6, 8].map((x) => ({ representative: [x], peak: [10 - x], staleGenerations: 2 }));
  const ranked = rank([scored([10], 0), scored([8], 2), scored([6], 4), scored([5], 6), scored(null, 8)]);
  const living = survivors(speciate(ranked, known, LINE, 1), { staleGenerations: 3 });
  expect(living.map(({ species }) => [species.representative[0], species.staleGenerations])).toEqual([
    [0, 3],
    [2, 3],
    [6, 0],
  ]);
});

test("graphs are as far apart as their unmatched connections and their weights", () => {
  const space = [{ gene: { type: "graph", inputs: 1, outputs: 1 } }];
  const graph = (weights) => [
    { connections: Object.entries(weights).map(([innovation, weight]) => ({ innovation: +innovation, weight })) },
  ];
  expect(compatibilityDistance(space, graph({ 0: 1, 1: 1, 2: 0 }), graph({ 0: 1, 1: 6, 3: 0 }))).toBe(2 + 0.4 * 2.5);
});

test("diversity is the mean difference of two members", () => {
  expect(diversity(LINE, [[3], [3], [3]])).toBe(0);
  expect(diversity(LINE, [[0], [5], [10]])).toBeCloseTo(2 / 3);
});

test("an improvement is seen on a large offset, near zero and in the middle of a front", () => {
  expect(improvementRate([[100]], [[101]], [-1000])).toBeCloseTo(1 / 101);
  expect(improvementRate([[1_000_001]], [[1_000_002]], [1_000_000])).toBe(0.5);
  expect(improvementRate([[-0.2]], [[-0.1]], [-1000])).toBe(0.5);
  expect(improvementRate([[0]], [[1]], [0])).toBe(1);
  const ends = [
    [0, 10],
    [10, 0],
  ];
  expect(improvementRate(ends, [...ends, [3, 3]], [0, 0])).toBe(0.3);
  expect(improvementRate(ends, ends, [0, 0])).toBe(0);
});
