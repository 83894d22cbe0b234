import fc from "fast-check";
import { expect, test } from "vitest";
import { hashText } from "../../../src/search/hash";
import { Random } from "../../../src/search/random";
import { agentsNamed, ONE_OBJECTIVE, StoredSearch, TWO_OBJECTIVES } from "../archive/stored-search";

const GENES = { "p.json": { x: { type: "float", min: 0, max: 1 }, n: { type: "int", min: 0, max: 9 } } };

const files = fc
  .tuple(
    fc.constantFrom({ genes: GENES, agents: [] }, { agents: agentsNamed("one", "two") }, { genes: GENES }),
    fc.record({
      seed: fc.nat(),
      objectives: fc.constantFrom(ONE_OBJECTIVE, TWO_OBJECTIVES),
      islands: fc.constantFrom(["x"], ["x", "y"]),
      migrationIntervalJobs: fc.constant(3),
      behavior: fc.constantFrom({}, {}, { measures: [{ name: "size", min: 0, max: 9 }] }),
      archive: fc.record({
        warmupJobs: fc.nat(4),
        refitIntervalJobs: fc.nat(7),
        frontMaxSize: fc.integer({ min: 1, max: 3 }),
        cellsPerDimension: fc.constantFrom(2, 8),
        epsilon: fc.constantFrom(0, 1),
      }),
    }),
  )
  .map(([operators, rest]) => ({ ...operators, ...rest }));

/** Runs with up to four jobs open, told in a random order, and gives all that the strategy said. */
function transcript(file, rootIsValid, betweenSteps) {
  const root = { genome: file.genes ? [0.5, 5] : [], metrics: { size: 0 } };
  const search = new StoredSearch(file, { root, rootIsValid });
  const random = new Random(file.seed, "world");
  const candidates = new Map([["root", search.history.root]]);
  const open = [];
  const said = [];
  for (let step = 0; step < 70; step++) {
    betweenSteps(search);
    const answer = open.length < 4 ? search.ask(step > 60) : "wait";
    said.push(answer);
    if (typeof answer !== "string") open.push(answer);
    else if (open.length === 0) expect([answer, step > 60]).toEqual(["done", true]);
    else {
      const [job] = open.splice(random.int(0, open.length - 1), 1);
      const base = candidates.get(job.base);
      const scores = base.scores.map((score) => score + random.int(-2, 3));
      const rest = {
        commit: hashText(`${job.ordinal}`).toString(16),
        metrics: { size: random.int(0, 9) },
        genome: job.variation.genome ?? base.genome,
        change: job.variation.kind === "genes" ? base.change : [random.normal(), random.normal(), random.normal()],
      };
      candidates.set(rest.commit, { ...rest, scores });
      said.push(search.tell(job, random.chance(0.2) ? null : scores, rest));
    }
    said.push(search.strategy.save());
  }
  return said;
}

test("a search that is restored before every step goes on exactly as one that never stopped", () => {
  fc.assert(
    fc.property(files, fc.boolean(), (file, rootIsValid) => {
      const restored = transcript(file, rootIsValid, (search) => search.restore());
      expect(restored).toEqual(transcript(file, rootIsValid, () => {}));
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("the seed decides the plans", () => {
  const plansOf = (seed) => {
    const search = new StoredSearch({ seed, genes: GENES, agents: [] }, { root: { genome: [0.5, 5] } });
    return [search.ask(), search.ask()];
  };
  expect(plansOf(1)).toEqual(plansOf(1));
  expect(plansOf(1)).not.toEqual(plansOf(2));
});
