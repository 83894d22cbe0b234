import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { genomeKey } from "../../src/search/genes/encode";
import { settingsOf, startSearch } from "../support/search-run";

const GENES = {
  codec: { type: "choice", values: ["a", "b", "c"] },
  level: { type: "int", min: 0, max: 20 },
  order: { type: "list", values: [1, 2, 3], unique: true },
  rate: { type: "float", min: 0.01, max: 1, log: true },
  weights: { type: "map", keys: ["p", "q"], of: { type: "bool" } },
};
const ROOT = ["a", 10, [1], 0.5, { p: false, q: false }];

function evaluate([codec, level, order, rate, weights]) {
  if (level % 7 === 6) return null;
  return { speed: level * rate + order[0] + Number(weights.p), size: level + (codec === "b" ? 0 : 3), rate };
}

describe.each(["map-elites", "generational"])("the %s strategy", (strategy) => {
  const configOf = (config) => ({
    strategy,
    objectives: [
      { name: "speed", direction: "max" },
      { name: "size", direction: "min" },
    ],
    constraints: [{ name: "rate", max: 0.9 }],
    genes: { "params.json": GENES },
    islands: ["east", "west"],
    migrationIntervalJobs: 5,
    archive: { warmupJobs: 4, refitIntervalJobs: 10 },
    generational: { population: 6, mutationRate: 0.4 },
    ...config,
  });
  const start = (config = {}) => startSearch(settingsOf(configOf(config)), ROOT, evaluate);
  const plansOf = (search) => search.history.trials.map(({ plan }) => plan);

  test("is decided by its seed", () => {
    const plans = (seed) => plansOf(start({ seed }).run({ jobs: 30 }));
    expect(plans(1)).toEqual(plans(1));
    expect(plans(1)).not.toEqual(plans(2));
  });

  test("goes on identically when restored from JSON before every step, in any order of results", () => {
    fc.assert(
      fc.property(fc.nat(), fc.array(fc.nat(9), { minLength: 70, maxLength: 70 }), (seed, moves) => {
        const step = (search, move) => {
          const mustTell = search.open.length > 0 && (move >= 5 || search.open.length >= 6);
          if (!mustTell && search.ask() !== "wait") return null;
          return search.tell(search.open[move % search.open.length]);
        };
        const unbroken = start({ seed });
        let broken = start({ seed });
        for (const move of moves) {
          broken = broken.restored();
          expect(step(broken, move)).toEqual(step(unbroken, move));
        }
        expect(broken.history).toEqual(unbroken.history);
      }),
      { numRuns: 4, seed: 1 },
    );
  });

  test("is not changed by a question that it answers with wait", () => {
    const [pestered, calm] = [start(), start()];
    for (const search of [pestered, calm]) while (search.history.trials.length < 40 && search.ask() !== "wait");
    for (let again = 0; again < 3; again++) expect(pestered.ask()).toBe("wait");
    expect(pestered.run({ jobs: 40 }).history).toEqual(calm.run({ jobs: 40 }).history);
  });

  test("never says wait while no job is open, even when every job fails", () => {
    const failing = startSearch(settingsOf(configOf({})), ROOT, (genome) => (genome === ROOT ? evaluate(ROOT) : null));
    for (let job = 0; job < 30; job++) {
      expect(failing.ask()).toHaveProperty("base", failing.history.root.commit);
      failing.tell();
    }
  });

  test("plans no genome twice, nor the root's, and starts only from valid commits", () => {
    const { trials, root } = start().run({ jobs: 60 }).history;
    const keys = [ROOT, ...trials.map(({ plan }) => plan.variation.genome)].map(genomeKey);
    expect(new Set(keys).size).toBe(61);
    const valid = [root, ...trials.flatMap(({ outcome }) => outcome.candidate ?? [])].map(({ commit }) => commit);
    for (const { plan } of trials) expect(valid).toEqual(expect.arrayContaining([plan.base, ...plan.inspirations]));
  });

  test("lets the islands take turns, and records where a migrant came from", () => {
    const search = start().run({ jobs: 60 });
    const plans = plansOf(search);
    expect(plans.slice(0, 4).map(({ island }) => island)).toEqual(["east", "west", "east", "west"]);
    const migrations = plans.filter(({ migrant }) => migrant !== null);
    expect(new Set(migrations.map(({ island, donorIsland }) => `${donorIsland} to ${island}`))).toEqual(
      new Set(["east to west", "west to east"]),
    );
    for (const { inspirations, migrant } of migrations) expect(inspirations).toContain(migrant);
    const unmixed = plansOf(start({ migrationIntervalJobs: 0 }).run({ jobs: 60 }));
    expect(unmixed.filter(({ donorIsland }) => donorIsland !== null)).toEqual([]);
  });

  test("admits the user's own commit to the archive", () => {
    const search = start().run({ jobs: 20 });
    const ordinal = search.adopt("f".repeat(40));
    const outcome = search.measure(ordinal, ["b", 0, [3], 0.9, { p: true, q: true }]);
    const unbeaten = { valid: true, candidate: { ...outcome.candidate, scores: [100, 0] } };
    expect(search.tell(ordinal, unbeaten)).toMatchObject({ admitted: true, improved: true });
    const east = search.history.islands.find(({ state }) => state.id === "east");
    expect(east.elites.map((elite) => elite.ordinal)).toContain(ordinal);
  });

  test("is done when a small space is spent, and leaves elites though warm-up never ended", () => {
    const config = configOf({
      genes: { "params.json": { a: { type: "bool" }, b: { type: "bool" } } },
      islands: ["main"],
      constraints: [],
      archive: {},
    });
    const search = startSearch(settingsOf(config), [false, false], ([a, b]) => ({ speed: +a, size: +b })).run();
    expect(search.ask()).toBe("done");
    expect(search.history.trials).toHaveLength(3);
    expect(search.history.islands[0].elites.map(({ scores }) => scores)).toContainEqual([1, 0]);
  });

  test("goes on from the trials of the other strategy", () => {
    const other = start({ strategy: strategy === "generational" ? "map-elites" : "generational" }).run({ jobs: 30 });
    const plans = plansOf(other.restored(settingsOf(configOf({}))).run({ jobs: 45 }));
    expect(new Set(plans.map(({ variation }) => genomeKey(variation.genome))).size).toBe(45);
    const earlier = other.history.trials.map(({ outcome }) => outcome.candidate?.commit);
    expect(plans.slice(30).filter(({ base }) => earlier.includes(base)).length).toBeGreaterThan(0);
  });
});
