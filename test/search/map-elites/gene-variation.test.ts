import { expect, test } from "vitest";
import { parseConfig } from "../../../src/contract/config/parse";
import { median } from "../../../src/search/arrays";
import { genomeKey } from "../../../src/search/genes/encode";
import { GeneVariation } from "../../../src/search/operators/gene-variation";
import { nonDominated } from "../../../src/search/pareto";
import { Random } from "../../../src/search/random";

const UNIT = { type: "float", min: 0, max: 1 };

/** A search over `genes`, driven by hand. `score` gives the two objectives of a genome. */
function searchOver(genes, rootGenome, score) {
  const objectives = ["a", "b"].map((name) => ({ name, direction: "max" }));
  const file = { objectives, genes: { "p.json": genes }, evaluator: { command: "unused" } };
  const settings = parseConfig(JSON.stringify(file), "loreley.json").search;
  const candidateOf = (ordinal, genome, bonus = 0) => {
    const [a, b] = score(genome).map((value) => value + bonus);
    return { ordinal, commit: `c${ordinal}`, scores: [a, b], metrics: { a, b }, genome, change: bonus ? [1] : null };
  };
  const root = candidateOf(-1, rootGenome);
  const fresh = () => new GeneVariation(settings, root, false);
  const variation = fresh();
  const trials = [];
  const request = (operator, base) => {
    const known = [root, ...trials.flatMap(({ outcome }) => outcome?.candidate ?? [])];
    const front = nonDominated(known, ({ scores }) => scores, 0);
    const random = new Random(trials.length);
    return { operator, base: base ?? random.pick(front), inspirations: [random.pick(known)], front, random };
  };
  const plan = (base, step) => {
    trials.push({ plan: { base: base.commit, variation: step }, outcome: null });
    variation.notePlanned(trials.length - 1, trials.at(-1).plan);
    return trials.length - 1;
  };
  const ask = (operator, base?) => {
    const asked = request(operator, base);
    const genome = variation.vary(asked);
    if (genome) plan(asked.base, { kind: "genes", genome });
    return genome;
  };
  const tell = (ordinal, bonus = 0) => {
    const genome = trials[ordinal].plan.variation.genome ?? rootGenome;
    trials[ordinal].outcome = { valid: true, candidate: candidateOf(ordinal, genome, bonus) };
    variation.noteOutcome(ordinal, trials[ordinal].outcome);
    return trials[ordinal].outcome.candidate;
  };
  const run = (jobs, operator = "surrogate") =>
    Array.from({ length: jobs }, () => {
      const genome = ask(operator);
      if (genome) tell(trials.length - 1);
      return genome;
    });
  return { root, variation, trials, fresh, request, plan, ask, tell, run };
}

const bowl = ([x, y]) => [x, 1 - x - 4 * (y - 0.3) ** 2];

const warmUpOf = ({ variation }, island = "east", first = 0) =>
  Array.from({ length: 16 }, (_, i) => variation.warmUp(island, first + i, new Random(i)));
const numbered = (count, gene) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`g${i}`, gene]));

test("warm-up covers the whole range of two numbers, differently on each island", () => {
  const search = searchOver({ x: UNIT, y: UNIT }, [0.5, 0.5], bowl);
  for (const gene of [0, 1]) expect(new Set(warmUpOf(search).map((row) => Math.floor(16 * row[gene]))).size).toBe(16);
  expect(warmUpOf(search, "west")).not.toEqual(warmUpOf(search));
});

test("with many numbers warm-up stays near the root, until a whole round has found nothing", () => {
  const search = searchOver(numbered(20, UNIT), new Array(20).fill(0.4), bowl);
  const farthest = (rows) => Math.max(...rows.flat().map((value) => Math.abs(value - 0.4)));
  expect(farthest(warmUpOf(search))).toBeCloseTo(0.3, 1);
  expect(farthest(warmUpOf(search, "east", 16))).toBeCloseTo(0.6, 1);
});

test("warm-up tries every switch and every value of a choice, a few at a time", () => {
  const genes = { ...numbered(30, { type: "bool" }), z: { type: "choice", values: ["a", "b", "c", "d"] } };
  const root = [...new Array(30).fill(false), "a"];
  const rows = warmUpOf(searchOver(genes, root, () => [0, 0]));
  expect(root.map((_, gene) => new Set(rows.map((row) => row[gene])).size)).toEqual([...new Array(30).fill(2), 4]);
  for (const row of rows) expect(row.filter((value, gene) => value !== root[gene]).length).toBeLessThan(5);
});

test.each(["surrogate", "crossover"])("%s tries each genome of a small space once, and then gives up", (operator) => {
  const genes = {
    chain: { type: "list", values: ["a", "b"], unique: true },
    level: { type: "int", min: 0, max: 4 },
    on: { type: "map", keys: ["p", "q"], of: { type: "bool" } },
  };
  const rootGenome = [["a"], 0, { p: false, q: false }];
  const genomes = searchOver(genes, rootGenome, ([chain, level]) => [level, chain.length - level]).run(80, operator);
  expect(genomes.pop()).toBeNull();
  expect(new Set([rootGenome, ...genomes].map(genomeKey)).size).toBe(4 * 5 * 4);
});

test.each(["surrogate", "crossover"])("%s keeps within the ranges though the root is outside them", (operator) => {
  const genomes = searchOver({ x: UNIT, y: UNIT }, [7, 0.3], bowl).run(20, operator);
  expect(genomes.flat().every((value) => value >= 0 && value <= 1)).toBe(true);
});

test("objectives that never change still give new genomes", () => {
  const genomes = searchOver({ x: UNIT, y: UNIT }, [0, 0], () => [0, 5]).run(20);
  expect(new Set(genomes.map(genomeKey)).size).toBe(20);
  expect(genomes.flat().every(Number.isFinite)).toBe(true);
});

test("jobs in flight spread along the front", () => {
  const search = searchOver({ x: UNIT, y: UNIT }, [0, 0], bowl);
  search.run(16);
  const places = Array.from({ length: 6 }, () => search.ask("surrogate")[0]);
  expect(new Set(places.map((x) => Math.round(20 * x))).size).toBeGreaterThanOrEqual(5);
});

test("a genome is new again on an agent's code, and what was learnt of the genes carries over", () => {
  const tiny = searchOver({ on: { type: "bool" } }, [false], ([on]) => [Number(on), 0]);
  expect(tiny.run(2)).toEqual([[true], null]);
  expect(tiny.ask("crossover", tiny.tell(tiny.plan(tiny.root, { kind: "agent" }), 1))).toEqual([true]);

  const search = searchOver({ x: UNIT, y: UNIT }, [0, 0], bowl);
  search.run(24);
  const edited = search.tell(search.plan(search.root, { kind: "agent" }), 100);
  const misses = Array.from({ length: 7 }, () => {
    const [, y] = search.ask("surrogate", edited);
    search.tell(search.trials.length - 1, 100);
    return Math.abs(y - 0.3);
  });
  expect(median(misses)).toBeLessThan(0.03);
});

test("one restored in job order proposes the same as one told out of order", () => {
  const search = searchOver({ x: UNIT, y: UNIT }, [0, 0], bowl);
  const random = new Random(3);
  const open = [];
  for (let ordinal = 0; ordinal < 110; ordinal++) {
    if (ordinal % 12 === 1) {
      const restored = search.fresh();
      search.trials.forEach(({ plan, outcome }, index) => {
        restored.notePlanned(index, plan);
        if (outcome) restored.noteOutcome(index, outcome);
      });
      expect(restored.vary(search.request("surrogate"))).toEqual(search.variation.vary(search.request("surrogate")));
    }
    search.ask("surrogate");
    if (open.push(ordinal) === 6) search.tell(open.splice(random.int(0, 5), 1)[0]);
  }
});

test("warm-up tries two switches in all four combinations, so that their effects can be told apart", () => {
  const rows = warmUpOf(searchOver({ ...numbered(2, { type: "bool" }), x: UNIT }, [false, false, 0.5], () => [0, 0]));
  expect(new Set(rows.map(([a, b]) => `${a} ${b}`)).size).toBe(4);
});
