import { expect, test } from "vitest";
import { randomValue } from "../../../src/search/genes/operators";
import { Random } from "../../../src/search/random";
import { weighLeaves } from "../../../src/search/surrogate/importance";

const UNIT = { type: "float", min: 0, max: 1 };

function weigh(named, root, score, { count = 60, seed = 0, adjust = (genome, _index) => genome } = {}) {
  const genes = Object.entries(named).map(([key, gene]) => ({ file: "p.json", key, gene }));
  const random = new Random(seed);
  const evaluated = Array.from({ length: count }, (_, index) => {
    const genome = adjust(
      genes.map(({ gene }) => randomValue(gene, random)),
      index,
    );
    return { genome, score: score(genome, random) };
  });
  return weighLeaves({ genes }, root, evaluated, false);
}

test.each([0, 1, 2])("shares and effects are those of the true function (seed %i)", (seed) => {
  const genes = { a: UNIT, b: UNIT, idle: UNIT };
  const { leaves, explained } = weigh(genes, [0.5, 0.5, 0.5], ([a, b]) => 3 * a - b, { seed });
  // Variances of 9 to 1 to 0.
  expect(leaves.map(({ share }) => share)).toEqual([0.9, 0.1, 0].map((share) => expect.closeTo(share, 1)));
  for (const { value, gain } of leaves[0].gains) expect(gain).toBeCloseTo(3 * (value - 0.5), 1);
  expect(explained).toBeGreaterThan(0.95);
});

test("a gene on which the search has settled still comes first", () => {
  const adjust = ([a, b], index) => [index < 12 ? a : 0.3, b];
  const score = ([a, b]) => -10 * (a - 0.3) ** 2 + b;
  const { leaves } = weigh({ a: UNIT, b: UNIT }, [0.9, 0.5], score, { count: 400, adjust });
  expect(leaves[0].share).toBeGreaterThan(0.75);
});

test("genes that matter only together are found, and each flag counts alone", () => {
  const genes = { F: { type: "flags", options: ["-a", "-b", "-c"] } };
  const { leaves } = weigh(genes, [[]], ([on]) => Number(on.includes("-a") !== on.includes("-b")));
  expect(leaves.filter(({ share }) => share > 0.4).map(({ part }) => part)).toEqual(["-a", "-b"]);
});

test("pure noise is not explained, and equal scores or too few give no answer", () => {
  const genes = Object.fromEntries([..."abcdefgh"].map((key) => [key, UNIT]));
  const root = new Array(8).fill(0.5);
  for (const seed of [0, 1, 2])
    expect(weigh(genes, root, (_, random) => random.normal(), { seed }).explained).toBeLessThan(0.3);
  expect(weigh(genes, root, () => 7)).toBeNull();
  expect(weigh(genes, root, ([a]) => a, { count: 7 })).toBeNull();
});

test("a poor value that the search soon left is charged in full", () => {
  const adjust = ([, x], index) => [index >= 3, index < 6 ? x : 1 - x / 50];
  const score = ([on, x]) => 100 + 20 * on + 8 * x;
  const { leaves } = weigh({ on: { type: "bool" }, x: UNIT }, [false, 0], score, { count: 20, adjust });
  expect(leaves[0].gains[1].gain / 20).toBeCloseTo(1, 1);
});
