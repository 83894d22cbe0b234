import { expect, test } from "vitest";
import { describeAxes } from "../../../src/search/archive/axes";
import { StoredSearch } from "./stored-search";

function axesOf(search, filesOf = () => []) {
  const samples = search.history.trials.map(({ ordinal, outcome }) => ({
    candidate: outcome.candidate,
    files: filesOf(ordinal),
  }));
  return describeAxes(search.settings, search.island().state, samples);
}

const labelsOf = (...given) => axesOf(...given).map(({ label }) => label);

test("named measures keep their names and ranges", () => {
  const search = new StoredSearch({ behavior: { measures: [{ name: "size_kb", min: 0, max: 500 }] } });
  search.add([1]);
  expect(axesOf(search)).toEqual([{ label: "size_kb", min: 0, max: 500 }]);
});

test("an axis of genes names those that weigh most, with their signs", () => {
  const gene = { type: "float", min: 0, max: 1 };
  const genes = { "p.json": { idle: gene, level: gene, rate: gene } };
  const search = new StoredSearch({ genes, archive: { warmupJobs: 2 } }, { root: { genome: [0.5, 0, 1] } });
  search.add([1], { genome: [0.5, 0.5, 0.6] });
  expect(labelsOf(search)).toEqual(["warming up", "warming up"]);
  search.add([1], { genome: [0.5, 1, 0.2] });
  expect(labelsOf(search)).toEqual(["higher level, lower rate", "no variation"]);
});

test.for([
  [{ type: "bool" }, [false, true], /^mode (on|off)$/],
  [{ type: "choice", values: ["grid", "ring"] }, ["grid", "ring"], /^mode is (grid|ring)$/],
  [{ type: "choice", values: ["grid", "ring", "random"] }, ["grid", "random"], /^mode is .*, mode is (not )?\w+$/],
])("an axis of a switch or a choice says which value (%#)", ([mode, [first, second], label]) => {
  const search = new StoredSearch(
    { genes: { "p.json": { mode } }, archive: { warmupJobs: 2 } },
    { root: { genome: [first] } },
  );
  search.add([1], { genome: [second] });
  search.add([1], { genome: [first] });
  expect(labelsOf(search)[0]).toMatch(label);
});

test("an axis of changes names the file or folder that goes with each end", () => {
  const search = new StoredSearch({ archive: { warmupJobs: 6, dimensions: 1 } });
  for (let job = 0; job < 6; job++) search.add([1], { change: [job < 3 ? 1 : -1] });
  const filesOf = (job) => ["CHANGES", job < 3 ? `src/parser/rule${job}.js` : "packages/storage/source/cache/index.js"];
  expect(labelsOf(search, filesOf)).toEqual(["edits to src/parser/, no edits to …orage/source/cache/index.js"]);
  expect(labelsOf(search, () => ["main.js"])).toEqual(["code changes 1"]);
});
