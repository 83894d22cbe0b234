import { describe, expect, test } from "vitest";
import { describeChange } from "../../../src/agents/change-vector";
import { locate } from "../../../src/search/archive/locate";
import { rebuildIslands } from "../../../src/search/archive/rebuild";
import { fingerprint } from "../../../src/search/objectives";
import { Random } from "../../../src/search/random";
import { ONE_OBJECTIVE, StoredSearch, settingsOf, TWO_OBJECTIVES } from "./stored-search";

const kinds = (told) => told.changes.map(({ kind }) => kind);
const MEASURED = { behavior: { measures: [{ name: "size", min: 0, max: 80 }] } };

describe("the first fit", () => {
  test("comes when warm-up's attempts are told, failed ones too, and takes in the root", () => {
    const search = new StoredSearch({ archive: { warmupJobs: 3 } });
    expect(search.add([-1], { change: [1, 0] }).admitted).toBe(false);
    search.add(null);
    expect(search.island()).toMatchObject({ state: { fitted: false }, elites: [] });
    expect(search.add([-2], { change: [0, 1] }).admitted).toBe(true);
    expect(search.island().state).toMatchObject({ fitted: true, fittedAtJobs: 3 });
    expect(search.commits()).toEqual(["c0", "c2", "root"]);
  });

  test("leaves out a root that breaks a constraint", () => {
    const search = new StoredSearch({ archive: { warmupJobs: 1 } }, { rootIsValid: false });
    expect(search.add([-5], { change: [1] }).improved).toBe(true);
    expect(search.commits()).toEqual(["c0"]);
  });

  test("is each island's own, and one commit can be an elite of both", () => {
    const search = new StoredSearch({ islands: ["x", "y"], archive: { warmupJobs: 1 } });
    search.add([1], { change: [1, 0] }, { island: "x" });
    search.add([2], { change: [0, 1] }, { island: "y" });
    expect(search.island("x").state.projection.components[0]).toEqual([1, 0]);
    expect(search.island("y").state.projection.components[0]).toEqual([0, 1]);
    expect([search.commits("x"), search.commits("y")]).toEqual([
      ["c0", "root"],
      ["c1", "root"],
    ]);
  });
});

describe("a refit", () => {
  const REFITTING = { archive: { warmupJobs: 1, refitIntervalJobs: 3, dimensions: 1 } };

  test("replaces the island at its interval, where other jobs replace one cell or nothing", () => {
    const search = new StoredSearch(REFITTING);
    const told = [[1], [2], [-1], [3], [4], null, null].map((scores) => search.add(scores, { change: [1] }));
    expect(told.map(kinds)).toEqual([["island"], ["cell"], [], ["island"], ["cell"], [], ["island"]]);
  });

  test("never comes with an interval of 0", () => {
    const search = new StoredSearch({ archive: { warmupJobs: 1, refitIntervalJobs: 0 } });
    for (let job = 0; job < 60; job++) search.add([job], { change: [job] });
    expect(search.island().state.fittedAtJobs).toBe(1);
  });

  test("reconsiders a candidate that the old axes had crowded out", () => {
    const search = new StoredSearch(REFITTING);
    search.add([1], { change: [1, 0] });
    expect(search.add([-1], { change: [0, 9] }).admitted).toBe(false);
    search.add(null);
    search.add(null);
    expect(search.commits()).toContain("c1");
  });

  test("reconsiders elites and the island's front however old they are", () => {
    const archive = { warmupJobs: 2, refitIntervalJobs: 400, dimensions: 1, frontMaxSize: 1 };
    const search = new StoredSearch({ objectives: TWO_OBJECTIVES, archive });
    search.add([-1, -1], { change: [-9, 0] });
    search.add([5, 0], { change: [1, 0] });
    expect(search.add([0, 5], { change: [1, 9] }).admitted).toBe(false);
    for (let job = 3; job < 402; job++) search.add([-9, -9], { change: [job % 2, job % 2] });
    expect(search.island().state.fittedAtJobs).toBe(402);
    expect(search.commits()).toEqual(expect.arrayContaining(["c0", "c1", "c2"]));
  });

  test.each([
    ["has a vector of another length", (trial) => Object.assign(trial.outcome.candidate, { change: [1, 2, 3] })],
    ["has a vector with a hole", (trial) => Object.assign(trial.outcome.candidate, { change: [1, null] })],
    ["has no result", (trial) => Object.assign(trial, { outcome: { valid: false, reason: "timeout", metrics: null } })],
  ])("leaves axes and elites as they were when an elite %s", (_, damage) => {
    const search = new StoredSearch({ archive: { warmupJobs: 3, refitIntervalJobs: 1 } });
    for (const change of [
      [1, 0],
      [0, 1],
      [1, 1],
    ])
      search.add([1], { change });
    damage(search.history.trials[0]);
    search.restore();
    expect(search.add(null).changes).toEqual([]);
    // The old axes still place a newcomer.
    const [change] = search.add([9], { change: [0, 1] }).changes;
    expect(change.cell).toBe(
      locate(search.settings, search.island().state, search.history.trials[1].outcome.candidate).cell,
    );
    expect(search.commits()).toEqual(["c0", "c2", "c4", "root"]);
  });

  test("is not held up by a newcomer of another length, which gets no cell", () => {
    const search = new StoredSearch({ archive: { warmupJobs: 1, refitIntervalJobs: 2 } });
    search.add([1], { change: [1, 0] });
    expect(search.add([2], { change: [1, 0, 0] })).toEqual({ admitted: false, improved: true, changes: [] });
    expect(kinds(search.add(null))).toEqual(["island"]);
  });
});

test("named measures are the axes from the first job on, with no PCA and no refit", () => {
  const search = new StoredSearch(
    { ...MEASURED, archive: { refitIntervalJobs: 1 } },
    { root: { metrics: { size: 5 } } },
  );
  search.add([1], { metrics: { size: 35 } });
  expect(kinds(search.add([1], { metrics: { size: 900 } }))).toEqual(["cell"]);
  expect(search.island().state.projection).toBeNull();
  expect(
    search
      .island()
      .elites.map(({ cell, measures }) => [cell, ...measures])
      .sort(),
  ).toEqual([
    [0, 5],
    [3, 35],
    [7, 900],
  ]);
});

test("a candidate improves only if no earlier one of its island is as good, even one that no cell kept", () => {
  const search = new StoredSearch({
    objectives: TWO_OBJECTIVES,
    islands: ["x", "y"],
    archive: { warmupJobs: 0, frontMaxSize: 1 },
  });
  const improved = [
    [9, 1],
    [1, 9],
    [1, 8],
    [1, 9],
    [2, 2],
  ].map((scores) => search.add(scores).improved);
  expect(improved).toEqual([true, true, false, false, true]);
  expect(search.add([1, 1], {}, { island: "y" }).improved).toBe(true);
});

test("four families of small edits mostly fall into different cells", async () => {
  let mixed = 0;
  for (let seed = 0; seed < 30; seed++) {
    const random = new Random(seed);
    const families = [0, 1, 2, 3].map(() => `part${random.int(0, 1e6)}`);
    const search = new StoredSearch({ archive: { warmupJobs: 16 } });
    for (let job = 0; job < 16; job++) {
      const [name, path] = [families[job % 4], `src/${families[job % 4]}/index.js`];
      const diff = `diff --git a/${path} b/${path}\n@@\n+const ${name} = fast_${name}(${job});\n`;
      search.add([1], { change: await describeChange(diff, { embedding: null }) });
    }
    const cells = search.history.trials.map(
      ({ outcome }) => locate(search.settings, search.island().state, outcome.candidate).cell,
    );
    expect(new Set(cells).size, `seed ${seed}`).toBeGreaterThanOrEqual(3);
    if (cells.some((cell, job) => cells.indexOf(cell) % 4 !== job % 4)) mixed++;
  }
  // Unrelated edits are all about equally far apart, so two axes now and then hide one family behind another.
  expect(mixed).toBeLessThanOrEqual(10);
});

describe("the objective contract", () => {
  test.each([
    ["order", TWO_OBJECTIVES.toReversed()],
    ["direction", [TWO_OBJECTIVES[0], { name: "b", direction: "min" }]],
    ["name", [TWO_OBJECTIVES[0], { name: "c", direction: "max" }]],
  ])("is stored with every island, and another %s is refused at the start", (_, objectives) => {
    const search = new StoredSearch({ objectives: TWO_OBJECTIVES, islands: ["x", "y"] });
    search.add([1, 2], {}, { island: "y" });
    expect(search.island("y").state).toMatchObject({
      objectives: TWO_OBJECTIVES,
      fingerprint: fingerprint(TWO_OBJECTIVES),
    });
    expect(() => search.restore({ objectives, islands: ["x", "y"] })).toThrow(/loreley rebuild/);
  });
});

describe("a rebuild", () => {
  test("draws on every valid candidate, not on the former elites or the latest jobs", () => {
    const search = new StoredSearch({ archive: { warmupJobs: 0, cellsPerDimension: 1 } });
    for (let job = 0; job < 400; job++) search.add([job], { metrics: { size: job === 1 ? 15 : 75 } });
    search.add([-1]);
    const [{ elites }] = rebuildIslands(settingsOf(MEASURED), search.history);
    expect(elites.map(({ commit }) => commit)).toEqual(["c1", "c399"]);
  });

  test("gives elites to an island in mid warm-up, and none to one that has not begun", () => {
    const search = new StoredSearch({ objectives: ONE_OBJECTIVE, islands: ["x", "y"] });
    search.add([1], { change: [1] });
    const [begun, waiting] = rebuildIslands(search.settings, search.history);
    expect([begun.elites.length, waiting.elites.length, waiting.state.fitted]).toEqual([2, 0, false]);
  });

  test("with no warm-up starts an island from the root alone", () => {
    const search = new StoredSearch({ archive: { warmupJobs: 0 } });
    expect(rebuildIslands(search.settings, search.history)[0].elites).toEqual([
      { cell: 36, commit: "root", ordinal: -1, scores: [0], measures: [0, 0] },
    ]);
  });
});
