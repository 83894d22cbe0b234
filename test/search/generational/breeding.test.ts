import fc from "fast-check";
import { expect, test } from "vitest";
import { randomMembers } from "../../../src/search/generational/founders";
import { breedSlot, growStructure } from "../../../src/search/generational/offspring";
import { crossGraphs, fitsGraphGene, minimalGraph, mutateStructure } from "../../../src/search/genes/graph";
import { InnovationRegistry } from "../../../src/search/genes/graph-innovations";
import { GeneRules } from "../../../src/search/genes/rules";
import { Random } from "../../../src/search/random";
import { settingsOf } from "../../support/search-run";

const GRAPH = { type: "graph", inputs: 2, outputs: 2 };
const GROWTH = { addNodeRate: 0.5, addConnectionRate: 1, weightStep: 1 };
const seeded = { seed: 1, numRuns: 30 };

function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

function setUp(seed, generational = {}) {
  const genes = {
    graph: GRAPH,
    list: { type: "list", values: [1, 2, 3] },
    map: { type: "map", keys: ["a", "b"], of: { type: "float", min: 0, max: 1 } },
    number: { type: "float", min: 0, max: 1 },
  };
  const settings = settingsOf({
    strategy: "generational",
    objectives: [{ name: "score", direction: "max" }],
    genes: { "f.json": genes },
    generational: { mutationRate: 0.7, graph: GROWTH, ...generational },
  });
  const registry = new InnovationRegistry([]);
  const random = new Random(seed);
  const rules = new GeneRules(settings, []);
  const pool = randomMembers(10, 0, { settings, registry, rules }, random).map((member, i) => ({
    member,
    fitness: 1 - i / 10,
  }));
  const slots = (count) =>
    Array.from({ length: count }, () => ({
      pool,
      migrant: null,
      breedSeed: random.int(0, 1e9),
      structureSeed: random.int(0, 1e9),
    }));
  return { settings, registry, pool, slots };
}

test("the first pass gives the same generation in any order", () => {
  fc.assert(
    fc.property(fc.nat(), fc.nat(), (seed, shuffleSeed) => {
      const breed = (order) => {
        const { settings, registry, slots } = setUp(seed);
        const all = slots(16);
        const children = [];
        // Through JSON, as if each slot were bred in another process.
        for (const i of order([...all.keys()])) children[i] = breedSlot(JSON.parse(JSON.stringify(all[i])), settings);
        return [growStructure(all, children, settings, registry), registry.takeFresh()];
      };
      expect(breed((places) => new Random(shuffleSeed).shuffled(places))).toEqual(breed((places) => places));
    }),
    seeded,
  );
});

test("a parent is never changed through its child", () => {
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(0, 0.85, 1), (seed, crossoverRate) => {
      const { settings, registry, pool, slots } = setUp(seed, { crossoverRate });
      const before = JSON.stringify(deepFreeze(pool));
      const all = slots(16);
      const firstPass = deepFreeze(all.map((slot) => breedSlot(slot, settings)));
      const children = growStructure(all, firstPass, settings, registry);
      expect(children.some(({ genome }) => genome[0].nodes.length > 5)).toBe(true);
      expect(JSON.stringify(pool)).toBe(before);
    }),
    seeded,
  );
});

test("by default tournaments are of 3, 85% of children have a mate and 12% of genes mutate", () => {
  const { settings, pool, slots } = setUp(1, { mutationRate: undefined });
  const children = slots(4000).map((slot) => breedSlot(slot, settings));
  const shareOf = (all, holds) => all.filter(holds).length / all.length;
  const clones = children.filter(({ mate }) => mate === null);
  expect(clones.length / children.length).toBeCloseTo(0.15, 1);
  expect(shareOf(clones, ({ parent }) => parent === pool[0])).toBeCloseTo(1 - 0.9 ** 3, 1);
  const isNew = ({ genome }) => !pool.some(({ member }) => member.genome[3] === genome[3]);
  expect(Math.abs(shareOf(children, isNew) - 0.12)).toBeLessThan(0.02);
});

test("growing and crossing graphs makes no cycle, and one innovation number means one connection", () => {
  const reaches = (graph, from, goal) =>
    graph.connections.some((c) => c.from === from && (c.to === goal || reaches(graph, c.to, goal)));
  fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = new Random(seed);
      const innovations = new InnovationRegistry([]).of(0, GRAPH);
      const graphs = [minimalGraph(GRAPH, innovations, random)];
      for (let step = 0; step < 40; step++) {
        const crossed = crossGraphs(random.pick(graphs.slice(-4)), random.pick(graphs), random);
        graphs.push(mutateStructure(crossed, GROWTH, innovations, random));
      }
      for (const graph of graphs) {
        expect(graph.nodes.filter(({ id }) => reaches(graph, id, id))).toEqual([]);
        expect(fitsGraphGene(graph, GRAPH)).toBe(true);
      }
      const count = (keyOf) => new Set(graphs.flatMap(({ connections }) => connections.map(keyOf))).size;
      expect(count((c) => `${c.innovation} ${c.from} ${c.to}`)).toBe(count((c) => c.innovation));
      expect(count((c) => `${c.from} ${c.to}`)).toBe(count((c) => c.innovation));
    }),
    seeded,
  );
});

test("crossover aligns weights by innovation number, not by position", () => {
  const graph = (innovations, sign) => ({
    nodes: [],
    connections: innovations.map((innovation) => ({ innovation, weight: sign * innovation })),
  });
  const weights = Array.from({ length: 40 }, (_, seed) =>
    crossGraphs(graph([1, 2, 3], 1), graph([4, 3, 1], -1), new Random(seed)).connections.map(({ weight }) => weight),
  );
  expect(new Set(weights.map(String))).toEqual(new Set(["1,2,3", "-1,2,3", "1,2,-3", "-1,2,-3"]));
});

test("a graph from a file breeds only if its nodes are the gene's and it has no cycle", () => {
  const graph = minimalGraph(GRAPH, new InnovationRegistry([]).of(0, GRAPH), new Random(0));
  const plus = (...links) => ({
    nodes: [...graph.nodes, { id: 9, kind: "hidden" }],
    connections: [...graph.connections, ...links.map(([from, to]) => ({ from, to, weight: 1, enabled: true }))],
  });
  expect(fitsGraphGene(plus([0, 9], [9, 3]), GRAPH)).toBe(true);
  const unfit = [plus([3, 9], [9, 3]), plus([9, 0]), plus([0, 8]), plus([0, 3]), { nodes: [], connections: [] }, 7];
  expect(unfit.filter((value) => fitsGraphGene(value, GRAPH))).toEqual([]);
  expect(fitsGraphGene(graph, { ...GRAPH, inputs: 3 })).toBe(false);
});
