import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { crowdingDistances, dominates, nonDominated } from "../../src/search/pareto";

const beats = (a, b, epsilon) => a.every((x, i) => x >= b[i] - epsilon) && a.some((x, i) => x > b[i] + epsilon);
const equals = (a, b, epsilon) => a.every((x, i) => Math.abs(x - b[i]) <= epsilon);
const scoresOf = (item) => item.scores;

const items = (objectives) =>
  fc.uniqueArray(
    fc.record({
      commit: fc.nat(9999).map(String),
      scores: fc.array(fc.integer({ min: -9, max: 9 }), { minLength: objectives, maxLength: objectives }),
    }),
    { selector: ({ commit }) => commit, minLength: 1, maxLength: 120, size: "max" },
  );

describe("dominance", () => {
  test("needs no loss and one gain, each beyond epsilon", () => {
    expect(dominates([2, 1], [1, 1], 0)).toBe(true);
    expect(dominates([1, 1], [1, 1], 0)).toBe(false);
    expect(dominates([2, 0], [1, 1], 0)).toBe(false);
    expect(dominates([1.05, 1], [1, 1], 0.1)).toBe(false);
    expect(dominates([2, 0.95], [1, 1], 0.1)).toBe(true);
  });
});

describe("the non-dominated set", () => {
  test("is that of comparing every pair", () => {
    // Beyond two objectives an epsilon lets dominance run in circles, where this reference has no answer.
    const cases = fc
      .constantFrom([1, 0], [2, 0], [3, 0], [5, 0], [1, 2], [2, 1])
      .chain(([objectives, epsilon]) => fc.tuple(items(objectives), fc.constant(epsilon)));
    fc.assert(
      fc.property(cases, ([all, epsilon]) => {
        const kept = [];
        for (const item of all.toSorted((a, b) => (a.commit < b.commit ? -1 : 1))) {
          const beaten = all.some((other) => beats(other.scores, item.scores, epsilon));
          if (!beaten && !kept.some((other) => equals(other.scores, item.scores, epsilon))) kept.push(item);
        }
        expect(nonDominated(all, scoresOf, epsilon)).toEqual(all.filter((item) => kept.includes(item)));
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("is not empty when dominance runs in a circle", () => {
    const circle = [
      [2, 1, 0],
      [0, 2, 1],
      [1, 0, 2],
    ];
    expect(circle.every((a) => circle.some((b) => dominates(b, a, 1)))).toBe(true);
    expect(nonDominated(circle, (scores) => scores, 1)).toHaveLength(1);
  });

  test("keeps the first of equal items that have no commit", () => {
    const all = Array.from({ length: 50 }, (_, id) => ({ id, scores: [1, 2] }));
    expect(nonDominated(all, scoresOf, 0)).toEqual([all[0]]);
  });
});

describe("crowding distance", () => {
  test("is infinite at the ends and the scaled gap between neighbours inside", () => {
    const distances = crowdingDistances(
      [
        [0, 40],
        [1, 30],
        [3, 20],
        [4, 0],
      ],
      0,
    );
    expect(distances).toEqual([Infinity, 3 / 4 + 20 / 40, 3 / 4 + 30 / 40, Infinity]);
  });

  test("gets neither ends nor distance from an objective whose span is within epsilon", () => {
    expect(
      crowdingDistances(
        [
          [1, 0],
          [0, 0.01],
          [4, 0.02],
          [2, 0.03],
        ],
        0.1,
      ),
    ).toEqual([0.5, Infinity, Infinity, 0.75]);
  });
});
