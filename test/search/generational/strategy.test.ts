import fc from "fast-check";
import { expect, test } from "vitest";
import { readPopulation } from "../../../src/search/generational/population";
import { readProgress } from "../../../src/search/generational/progress";
import { fitsGraphGene } from "../../../src/search/genes/graph";
import { settingsOf, startSearch } from "../../support/search-run";
import { solveXor, startXor } from "../../support/xor";

const AXIS = { type: "float", min: -5, max: 5 };
const bowl = (genome) => ({ loss: 1 + genome.reduce((total, x) => total + x * x, 0) });
const settingsWith = (generational = {}, config = {}) =>
  settingsOf({
    strategy: "generational",
    objectives: [{ name: "loss", direction: "min" }],
    genes: { "f.json": { x: AXIS, y: AXIS, z: AXIS } },
    generational,
    ...config,
  });
const start = (generational, config, evaluate = bowl) =>
  startSearch(settingsWith(generational, config), [4, 4, 4], evaluate);
const progressOf = ({ history, settings }, island = 0) => readProgress(history.saved, settings)[island];
const populationOf = ({ history, settings }) => readPopulation(history, settings, settings.islands[0]);
const reach = (search, generation) => search.run({ until: () => progressOf(search)?.generation >= generation });
const bestOf = ({ history }) =>
  history.trials.flatMap(({ outcome }) => outcome?.candidate ?? []).sort((a, b) => b.scores[0] - a.scores[0])[0];

test("descends a bowl, stops on its plateau and reports each generation in the objective's own sign", () => {
  const search = start().run();
  const { history, converged, diversityCollapsed, generation } = progressOf(search);
  expect({ converged, diversityCollapsed }).toEqual({ converged: true, diversityCollapsed: true });
  expect(history.map((report) => report.generation)).toEqual([...Array(generation + 1).keys()]);
  expect(history[0]).toMatchObject({ eliteCount: 0, improvementRate: 0, species: 1 });
  expect(history[0].diversity).toBeGreaterThan(0.25);
  expect(history.at(-1)).toMatchObject({ best: bestOf(search).metrics.loss, eliteCount: 2 });
  expect(history.at(-1).best).toBeLessThan(1.1);
  for (const [i, { best, mean }] of history.entries()) {
    expect(best).toBeLessThanOrEqual(Math.min(mean + 1e-9, history[i - 1]?.best ?? Infinity));
  }
  expect(readProgress(search.history.saved, { ...search.settings, strategy: "map-elites" })).toEqual([]);
});

test("an objective's scale changes nothing, and its offset does not end the search sooner", () => {
  const genomes = (transform) =>
    start({}, {}, (genome) => ({ loss: transform(bowl(genome).loss) }))
      .run()
      .history.trials.map(({ plan }) => plan.variation.genome);
  const plain = genomes((loss) => loss);
  expect(genomes((loss) => loss * 2 ** -40)).toEqual(plain);
  expect(genomes((loss) => loss * 2 ** 40)).toEqual(plain);
  const offset = start({}, {}, (genome) => ({ loss: 1e6 + bowl(genome).loss })).run();
  expect(bestOf(offset).metrics.loss - 1e6).toBeLessThan(1.2);
  expect(progressOf(offset).generation).toBeGreaterThan(10);
});

test("a flat objective converges after ten generations without a gain", () => {
  expect(progressOf(start({}, {}, () => ({ loss: 0 })).run())).toMatchObject({ generation: 10, converged: true });
});

test("stops in the generation that reaches the target", () => {
  const { history, converged } = progressOf(start({ target: 1.2 }).run());
  expect(converged).toBe(true);
  expect(history.filter(({ best }) => best <= 1.2)).toEqual([history.at(-1)]);
});

test("elites keep their commit and generation, and children record their parents", () => {
  const search = reach(start(), 1);
  const best = bestOf(search);
  const population = populationOf(search);
  expect(population[0]).toMatchObject({ commit: best.commit, generation: 0, parents: [] });
  expect(population.filter(({ generation }) => generation === 1)).toHaveLength(22);
  const crossed = reach(search, 2).history.trials.filter(({ plan }) => plan.inspirations.length > 0);
  expect(crossed.length).toBeGreaterThan(5);
  for (const { plan } of crossed) {
    expect(plan).toMatchObject({ generation: 1, operator: "crossover", parents: [plan.base, ...plan.inspirations] });
  }
});

test("no child inherits a value of the root that lies outside its range", () => {
  const search = startSearch(settingsWith({ generations: 4 }), [99, 99, 99], ([x, y, z]) => ({ loss: -x - y - z }));
  const values = search.run().history.trials.flatMap(({ plan }) => plan.variation.genome);
  expect(Math.max(...values)).toBe(5);
});

test("the population keeps its size through any settings and failures", () => {
  const species = fc.record({
    threshold: fc.constantFrom(0.01, 1, 3),
    minSize: fc.integer({ min: 1, max: 9 }),
    staleGenerations: fc.integer({ min: 1, max: 3 }),
  });
  const settings = fc.record({
    population: fc.integer({ min: 2, max: 17 }),
    elitism: fc.constantFrom(0, 0.1, 0.5, 1),
    species: fc.oneof(species, fc.constant(false)),
  });
  fc.assert(
    fc.property(settings, fc.nat(), fc.integer({ min: -5, max: 4 }), (generational, seed, cliff) => {
      const search = start({ ...generational, mutationRate: 0.6, generations: 6 }, { seed }, (genome) =>
        genome[0] < cliff ? null : bowl(genome),
      );
      for (let generation = 1; generation < 6; generation++) {
        expect(populationOf(reach(search, generation))).toHaveLength(generational.population);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("total extinction reseeds from the best ever seen", () => {
  fc.assert(
    fc.property(fc.nat(), fc.boolean(), (seed, species) => {
      let isPlague = false;
      const generational = { population: 8, elitism: 0, mutationRate: 1, species };
      const search = reach(
        start(generational, { seed }, (genome) => (isPlague ? null : bowl(genome))),
        2,
      );
      const best = [bestOf(search), search.history.root].sort((a, b) => b.scores[0] - a.scores[0])[0];
      isPlague = true;
      reach(search, 3);
      expect(progressOf(search).history[2]).toMatchObject({ best: null, mean: null });
      expect(populationOf(search).map(({ parents }) => parents)).toEqual(Array(8).fill([best.commit]));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test("finds its way into a constraint that the whole first generation breaks", () => {
  const search = start({ mutationRate: 0.5 }, { constraints: [{ name: "loss", max: 1.2 }] }).run();
  expect(progressOf(search).history[0].best).toBeNull();
  expect(progressOf(search).history.at(-1).best).toBeLessThan(1.2);
});

test("a duplicate counts with its twin's metrics, unless they break a constraint", () => {
  const firstBest = (loss, reason) => {
    const search = start({ population: 2 }, { constraints: [{ name: "loss", min: 2 }] });
    search.ask();
    search.tell(0, { valid: false, reason, metrics: { loss } });
    return progressOf(search).history[0].best;
  };
  expect([firstBest(3, "duplicate"), firstBest(3, "no-change")]).toEqual([3, 3]);
  expect([firstBest(1, "duplicate"), firstBest(3, "direction-conflict")]).toEqual([49, 49]);
});

test("generations with nothing new pass without jobs, and not for ever", () => {
  const endless = { generations: 100_000, plateau: { generations: 100_000 }, mutationRate: 0, crossoverRate: 0 };
  const search = start(endless).run();
  expect(search.history.trials).toHaveLength(23);
  expect(progressOf(search)).toMatchObject({ generation: 100, converged: true });
  expect(search.ask()).toBe("done");
});

test("islands share a genome that is in flight, and one that has converged is skipped", () => {
  const flags = { genes: { "f.json": { a: { type: "bool" }, b: { type: "bool" } } }, islands: ["east", "west"] };
  const small = startSearch(settingsWith({}, flags), [false, false], bowl).run();
  expect(small.history.trials).toHaveLength(3);
  expect([progressOf(small, 0).converged, progressOf(small, 1).converged]).toEqual([true, true]);

  const search = start({}, { islands: ["east", "west"], migrationIntervalJobs: 0 });
  const firstDone = () => readProgress(search.history.saved, search.settings).find(({ converged }) => converged);
  const jobs = search.run({ until: firstDone }).history.trials.length;
  const goesOn = firstDone().island === "east" ? "west" : "east";
  expect(
    new Set(
      search
        .run()
        .history.trials.slice(jobs)
        .map(({ plan }) => plan.island),
    ),
  ).toEqual(new Set([goesOn]));
});

test.each([
  ["generations", { generations: 4 }, { generations: 8 }],
  ["the plateau", { plateau: { generations: 2 } }, { plateau: { generations: 12 } }],
])("raising %s lets a finished run go on as if it had been so from the start", (_, low, high) => {
  const finished = start(low).run();
  expect(finished.restored().ask()).toBe("done");
  const resumed = finished.restored(settingsWith(high)).run();
  expect(resumed.history.trials.length).toBeGreaterThan(finished.history.trials.length);
  expect(resumed.history.trials).toEqual(start(high).run().history.trials);
});

test("without saved state it starts from the best stored candidates", () => {
  const search = start({ generations: 5 }).run();
  const rebuilt = search.restored(search.settings, { saved: {} });
  expect(rebuilt.ask()).toMatchObject({ generation: 1 });
  expect(progressOf(rebuilt).history[0].best).toBe(bestOf(search).metrics.loss);
  expect(progressOf(rebuilt).history[0].mean).toBeLessThan(progressOf(search).history[0].mean);
});

test("the user's own commit becomes a parent", () => {
  const search = reach(start(), 1);
  const ordinal = search.adopt("f".repeat(40));
  const outcome = search.measure(ordinal, [0, 0, 0]);
  search.tell(ordinal, outcome);
  expect(populationOf(reach(search, 2))[0]).toMatchObject({ commit: outcome.candidate.commit });
  expect(reach(search, 4).history.trials.map(({ plan }) => plan.base)).toContain(outcome.candidate.commit);
});

test("what is saved changes once in a generation, and only a population is ever replaced", () => {
  const search = startXor(0, { population: 20, generations: 12 });
  const versions = new Map();
  search.run({
    until() {
      for (const [key, value] of Object.entries(search.strategy.save())) {
        versions.set(key, (versions.get(key) ?? new Set()).add(value));
      }
    },
  });
  const replaced = [...versions].filter(([, values]) => values.size > 1).map(([key, values]) => [key, values.size]);
  expect(replaced).toEqual([["generational/population/main", 12]]);
});

test("species and the innovation registry survive a restore at any job", () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 9 }), (seed, interval) => {
      const small = {
        population: 10,
        generations: 8,
        species: { threshold: 2, minSize: 2, staleGenerations: 2 },
        graph: { addNodeRate: 0.5, addConnectionRate: 1, weightStep: 1 },
      };
      let broken = startXor(seed, small);
      for (let steps = 0; broken.open.length > 0 || broken.restored().ask() !== "done"; steps = 0) {
        broken = broken.run({ until: () => steps++ === interval }).restored();
      }
      expect(broken.history).toEqual(startXor(seed, small).run().history);
    }),
    { seed: 1, numRuns: 5 },
  );
});

test("solves XOR, and goes on from the stored networks when the registry is lost", () => {
  const search = startXor(0);
  const { solution } = solveXor(search);
  expect(solution.metrics.hidden_nodes).toBeGreaterThan(0);
  const jobs = search.history.trials.length;
  const rebuilt = search.restored(search.settings, { saved: {} }).run({ jobs: jobs + 150 });
  const later = rebuilt.history.trials.slice(jobs);
  expect(later).toHaveLength(150);
  expect(later.every(({ plan }) => fitsGraphGene(plan.variation.genome[0], search.settings.genes[0].gene))).toBe(true);
  expect(progressOf(rebuilt).history[0].best).toBeCloseTo(bestOf(search).metrics.fitness, 7);
});
