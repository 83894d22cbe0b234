import { expect, test } from "vitest";
import { compileCondition } from "../../../src/search/genes/expression";
import { genomeJudge } from "../../../src/search/genes/limits";
import { carriedGenome } from "../../../src/search/genes/starts";
import { settingsOf, startSearch } from "../../support/search-run";

const SIZE = { type: "int", min: 1, max: 64 };
const objectives = [{ name: "gain", direction: "max" }];
const FILES = {
  "a.conf": {
    CFLAGS: { type: "flags", options: [["-O2", "-O3"], "-flto"] },
    "cache.rate": { type: "float", min: 0, max: 1 },
    codec: { type: "choice", values: ["lz4", "zstd"] },
    low: SIZE,
    "max-size": SIZE,
    weights: { type: "map", keys: ["a", "b"], of: SIZE },
  },
  "b.conf": { low: SIZE, on: { type: "bool" } },
};
const GENOME = [["-O3"], 0.5, "zstd", 4, 16, { a: 2, b: 3 }, 8, true];
const { genes } = settingsOf({ objectives, genes: FILES });

test.each([
  ["cache.rate * 2 == 1 && on", true],
  ["gene('a.conf', 'low') >= gene('b.conf', 'low')", false],
  ["gene('max-size') % weights.a == 0 && max(weights.a, weights.b) ** 2 == 9", true],
  ["has(CFLAGS, '-flto') || !has(CFLAGS, '-O3')", false],
  ["codec != 'lz4' && -abs(weights.a - weights.b) < 0", true],
])("%s is %s", (text, holds) => {
  expect(compileCondition(text, genes).holds(GENOME)).toBe(holds);
});

test.each([
  ["low < 3", "several files have"],
  ["max-size < 3", "write gene('max-size')"],
  ["codec == zstd", "single quotes"],
  ["codec == 'zsdt'", "never equal"],
  ["has(CFLAGS, '-ftlo')", "never equal"],
  ["codec = 'zstd'", "write =="],
  ["weights.a + 1", "a number where true or false is needed"],
  ["1 < weights.a < 3", "true or false where a number is needed"],
  ["on and on", "join several with &&"],
  ["constructor.constructor('process.exit()')()", "may call only"],
  ["1 < 2", "names no gene"],
])("the rule %s is refused", (rule, cause) => {
  expect(() => settingsOf({ objectives, genes: FILES, rules: [rule] })).toThrow(cause);
});

test.each([
  [{ "c.conf": {} }, "is no file"],
  [{ "b.conf": { lov: 1 } }, 'did you mean "low"'],
  [{ "b.conf": { low: 65 } }, "a value that its gene allows"],
  [{ "a.conf": { CFLAGS: ["-O2", "-O3"] } }, "at most one of"],
  [{ "a.conf": { weights: { c: 1 } } }, "keys of the map"],
])("the start %j is refused", (start, cause) => {
  expect(() => settingsOf({ objectives, genes: FILES, startFrom: [start] })).toThrow(cause);
});

test.each(["map-elites", "generational"])(
  "%s keeps the rules, and leaves a gene that does not count alone",
  (strategy) => {
    const settings = settingsOf({
      objectives,
      strategy,
      genes: { "p.json": { high: SIZE, level: { ...SIZE, when: "packed" }, low: SIZE, packed: { type: "bool" } } },
      rules: ["4 * low <= high"],
    });
    const search = startSearch(settings, [8, 3, 1, false], ([high, level, low, packed]) => ({
      gain: 8 * low - high + (packed ? level : 0),
    })).run({ jobs: 60 });
    const genomes = search.history.trials.map(({ plan }) => plan.variation.genome);
    expect(new Set(genomes.map(String)).size).toBe(60);
    expect(genomes.filter(([high, level, low, packed]) => 4 * low > high || (!packed && level !== 3))).toEqual([]);
    expect(genomes.some(([, level, low]) => level > 32 && low > 8)).toBe(true);
  },
);

test("a search ends once it has tried all that the rules allow", () => {
  const small = { type: "int", min: 0, max: 9 };
  const settings = settingsOf({ objectives, genes: { "p.json": { a: small, b: small } }, rules: ["a + b == 9"] });
  const search = startSearch(settings, [0, 9], ([a]) => ({ gain: a })).run();
  expect(search.history.trials.map(({ plan }) => plan.variation.genome[0]).sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
});

test("a stored genome is held against narrowed genes by name, and the root's own values pass", () => {
  const judge = (file, key, gene) => genomeJudge(genes, settingsOf({ objectives, genes: { [file]: { [key]: gene } } }));
  const root = [["-O2"], 0.1, "lz4", 1, 1, { a: 1, b: 3 }, 1, false];
  expect(judge("b.conf", "low", { ...SIZE, max: 7 })(GENOME, root)).toContain('"low" is 8');
  expect(judge("a.conf", "low", { ...SIZE, max: 7 })(GENOME, root)).toBeNull();
  expect(judge("a.conf", "codec", { type: "choice", values: ["lz4"] })(GENOME, root)).toContain("zstd");
  expect(
    judge("a.conf", "weights", { type: "map", keys: ["a", "b"], of: { ...SIZE, max: 2 } })(GENOME, root),
  ).toBeNull();
  expect(judge("a.conf", "weights", { type: "map", keys: ["a"], of: { ...SIZE, min: 3 } })(GENOME, root)).toContain(
    "weights.a",
  );
});

test("only what an earlier genome changed is carried over, within the new ranges", () => {
  const space = settingsOf({
    objectives,
    genes: { "b.conf": { added: SIZE, low: { ...SIZE, max: 6 }, on: { type: "bool" } } },
  }).genes;
  const earlier = { space: genes, root: GENOME.with(6, 1), genome: GENOME };
  expect(carriedGenome(space, [9, 2, false], earlier)).toEqual([9, 6, false]);
});
