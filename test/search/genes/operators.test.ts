import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeGenome, featureNames, genomeKey } from "../../../src/search/genes/encode";
import { everyCombination, toLeaves } from "../../../src/search/genes/leaves";
import { crossover, mutateGenome, mutateValue, randomValue } from "../../../src/search/genes/operators";
import { Random } from "../../../src/search/random";

const LETTERS = ["a", "b", "c", "d"];
const spaceOf = (...genes) => genes.map((gene, index) => ({ file: "p.json", key: `g${index}`, gene }));
const draws = (count, draw) => Array.from({ length: count }, (_, index) => draw(new Random(index)));
const shareOf = (items, holds) => items.filter(holds).length / items.length;

const numberGene = fc
  .record({
    type: fc.constantFrom("int", "float"),
    low: fc.integer({ min: -500, max: 500 }),
    width: fc.integer({ min: 7, max: 100_000 }),
    step: fc.constantFrom(undefined, 1, 3, 7),
    log: fc.boolean(),
    power: fc.integer({ min: -30, max: 12 }),
  })
  .map(({ type, low, width, step, log, power }) => {
    const scaled = (whole) => (type === "int" ? whole : Number(`${whole}e${power}`));
    const min = log ? Math.abs(low) + 1 : low;
    return { type, log, min: scaled(min), max: scaled(min + width), step: step && scaled(step) };
  });
const scalarGene = fc.oneof(
  numberGene,
  fc.constantFrom({ type: "bool" }, { type: "choice", values: LETTERS }, { type: "choice", values: [8, 64, 16] }),
  fc.constant({ type: "choice", values: Array.from({ length: 40 }, (_, index) => `v${index}`) }),
);
const anyGene = fc.oneof(
  scalarGene,
  scalarGene.map((of) => ({ type: "map", keys: ["x", "__proto__"], of })),
  fc.record({ minLength: fc.nat(4), extra: fc.nat(3), unique: fc.boolean() }).map(({ minLength, extra, unique }) => {
    return { type: "list", values: LETTERS, minLength, maxLength: Math.min(4, minLength + extra) || 1, unique };
  }),
);

function isAllowed(gene, value) {
  if (gene.type === "bool") return typeof value === "boolean";
  if (gene.type === "choice") return gene.values.includes(value);
  if (gene.type === "map") return gene.keys.every((key) => isAllowed(gene.of, value[key]));
  if (gene.type === "list") {
    const fits = value.length >= gene.minLength && value.length <= gene.maxLength;
    const repeats = gene.unique && new Set(value).size < value.length;
    return fits && !repeats && value.every((item) => gene.values.includes(item));
  }
  const steps = (value - gene.min) / (gene.step ?? 1);
  const isOnStep = (gene.type === "float" && !gene.step) || Math.abs(steps - Math.round(steps)) < 1e-6;
  const isShort = Number(value.toPrecision(9)) === value;
  return value >= gene.min && value <= gene.max && isOnStep && isShort;
}

test("draws and mutations are allowed values with few digits, and a mutation always changes the value", () => {
  const property = fc.property(anyGene, fc.nat(), (gene, seed) => {
    const random = new Random(seed);
    let value = randomValue(gene, random);
    for (let round = 0; round < 8; round++) {
      expect(isAllowed(gene, value), JSON.stringify(value)).toBe(true);
      const next = mutateValue(gene, Object.freeze(value), random);
      expect(JSON.stringify(next)).not.toBe(JSON.stringify(value));
      value = next;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a value of any shape is encoded from 0 to 1, and can be brought into range", () => {
  const stray = fc.oneof(fc.double(), fc.string(), fc.boolean(), fc.array(fc.constantFrom("a", "z")), fc.constant({}));
  const property = fc.property(anyGene, stray, (gene, value) => {
    const space = spaceOf(gene);
    const features = encodeGenome(space, [value]);
    expect(features).toHaveLength(new Set(featureNames(space)).size);
    expect(features.every((feature) => feature >= 0 && feature <= 1)).toBe(true);
    if (gene.type === "float" || gene.of?.type === "float") return;
    expect(toLeaves(space, [value]).every((leaf) => isAllowed(gene.of ?? gene, leaf))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

describe("numbers", () => {
  test("the ends of an int range are drawn as often as the middle", () => {
    const values = draws(1500, (random) => randomValue({ type: "int", min: 1, max: 3 }, random));
    for (const level of [1, 2, 3]) expect(shareOf(values, (value) => value === level)).toBeCloseTo(1 / 3, 1);
  });

  test("a log scale gives each decade an equal share", () => {
    const gene = { type: "float", min: 1e-4, max: 1, log: true };
    const values = draws(1000, (random) => randomValue(gene, random));
    expect(shareOf(values, (value) => value < 1e-3)).toBeCloseTo(0.25, 1);
    expect(encodeGenome(spaceOf(gene), [0.01])[0]).toBeCloseTo(0.5);
  });

  test("a mutation takes a bounded step", () => {
    const values = draws(500, (random) => mutateValue({ type: "float", min: 0, max: 100 }, 50, random));
    expect([Math.min(...values), Math.max(...values)]).toEqual([20, 80]);
  });
});

test("each gene, and each key of a map, mutates alone at the given rate", () => {
  const space = spaceOf({ type: "bool" }, { type: "map", keys: ["a", "b"], of: { type: "bool" } });
  const children = draws(2000, (random) => mutateGenome(space, [false, { a: false, b: false }], 0.3, random));
  expect(shareOf(children, ([flag]) => flag)).toBeCloseTo(0.3, 1);
  expect(shareOf(children, ([, map]) => map.a)).toBeCloseTo(0.3, 1);
  expect(shareOf(children, ([, map]) => map.a && map.b)).toBeCloseTo(0.09, 1);
});

test("crossover tosses a fair coin for each gene, and leaves a graph with the first parent", () => {
  const space = spaceOf({ type: "bool" }, { type: "bool" }, { type: "graph", inputs: 1, outputs: 1 });
  const [first, second] = [0, 1].map(() => ({ nodes: [], connections: [] }));
  const children = draws(1000, (random) => crossover(space, [true, true, first], [false, false, second], random));
  expect(shareOf(children, ([a]) => a)).toBeCloseTo(0.5, 1);
  expect(shareOf(children, ([a, b]) => a && !b)).toBeCloseTo(0.25, 1);
  expect(children.every((child) => child[2] === first)).toBe(true);
});

test("a genome's key ignores the order of a map's keys, but not types or the order of a list", () => {
  expect(genomeKey([{ a: 1, b: 2 }])).toBe(genomeKey([{ b: 2, a: 1 }]));
  expect(genomeKey([1])).not.toBe(genomeKey(["1"]));
  expect(genomeKey([["a", "b"]])).not.toBe(genomeKey([["b", "a"]]));
});

test("every combination is listed once", () => {
  const tenths = { type: "float", min: 0, max: 0.3, step: 0.1 };
  expect([...everyCombination([tenths])].flat()).toEqual([0, 0.1, 0.2, 0.3]);
  const pairs = { type: "list", values: ["a", "b", "c"], minLength: 0, maxLength: 2, unique: true };
  const keys = [...everyCombination([tenths, pairs, { type: "bool" }])].map(genomeKey);
  expect([keys.length, new Set(keys).size]).toEqual([4 * 10 * 2, 4 * 10 * 2]);
});
