import { expect, test } from "vitest";
import { Grid } from "../../../src/search/archive/grid";
import { sampleBase, sampleInspirations } from "../../../src/search/map-elites/sampling";
import { Random } from "../../../src/search/random";
import { settingsOf } from "../archive/stored-search";

const { archive } = settingsOf();
const elite = (commit, cell, scores = [0, 0]) => ({ cell, commit, ordinal: 0, scores, measures: [] });

function expectShares(elites, exploit, shares) {
  const [grid, random] = [new Grid(archive, elites), new Random(1)];
  const draws = Array.from({ length: 10_000 }, () => sampleBase(grid, { ...archive, exploit }, random));
  const seen = elites.map((one) => draws.filter((draw) => draw === one).length / draws.length);
  expect(seen).toEqual(shares.map((share) => expect.closeTo(share, 1.5)));
}

test("a cell with a larger front is not drawn more often", () => {
  const crowded = [0, 1, 2, 3].map((x) => elite(`b${x}`, 1, [x, -x]));
  expectShares([elite("a", 0, [-9, -9]), ...crowded], 0, [1 / 2, 1 / 8, 1 / 8, 1 / 8, 1 / 8]);
});

test("exploit favours the cells on the island's front, whichever objective they lead in", () => {
  const elites = [elite("a", 0, [9, 0]), elite("b", 1, [0, 9]), elite("c", 2, [8, 0]), elite("d", 3, [0, 0])];
  expectShares(elites, 0.8, [0.45, 0.45, 0.05, 0.05]);
});

test("inspirations come from a growing neighbourhood, without replacement", () => {
  // Cell 8 follows cell 7 in number, but lies across the grid.
  const grid = new Grid(archive, [
    elite("base", 7),
    elite("mate", 7),
    elite("near", 14),
    elite("mid", 31),
    elite("far", 8),
  ]);
  const draw = (count, seed = 0) =>
    sampleInspirations(grid, archive, { cell: 7, count, taken: ["base"] }, new Random(seed))
      .map(({ commit }) => commit)
      .sort()
      .join();
  expect([0, 2, 3, 9].map((count) => draw(count))).toEqual(["", "mate,near", "mate,mid,near", "far,mate,mid,near"]);
  expect(new Set(Array.from({ length: 20 }, (_, seed) => draw(1, seed)))).toEqual(new Set(["mate", "near"]));
});
