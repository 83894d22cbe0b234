import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cellDistance, cellOf } from "../../../src/search/archive/cells";
import { Grid } from "../../../src/search/archive/grid";
import { settingsOf } from "./stored-search";

const archive = (fields) => settingsOf({ archive: fields }).archive;
const entry = (commit, scores, cell = 0) => ({ cell, commit, ordinal: 0, scores, measures: [] });
const commitsOf = (elites) => elites.map(({ commit }) => commit);

function gridAfter(fields, ...entries) {
  const grid = new Grid(archive(fields), []);
  for (const one of entries) grid.offer(one);
  return grid;
}

/** The rules of admission, written out for one cell with no thought of speed. */
function admit(front, newcomer, { epsilon, frontMaxSize }) {
  const beats = (a, b) =>
    a.scores.every((x, i) => x >= b.scores[i] - epsilon) && a.scores.some((x, i) => x > b.scores[i] + epsilon);
  const equals = (a, b) => a.scores.every((x, i) => Math.abs(x - b.scores[i]) <= epsilon);
  if (front.some((member) => beats(member, newcomer) || (equals(member, newcomer) && member.commit < newcomer.commit)))
    return front;
  const next = [...front.filter((member) => !beats(newcomer, member) && !equals(newcomer, member)), newcomer];
  next.sort((a, b) => (a.commit < b.commit ? -1 : 1));
  if (next.length <= frontMaxSize) return next;
  const room = (member) =>
    member.scores.reduce((total, _, axis) => {
      const line = next.toSorted((a, b) => a.scores[axis] - b.scores[axis]);
      const span = line.at(-1).scores[axis] - line[0].scores[axis];
      const [before, after] = [line[line.indexOf(member) - 1], line[line.indexOf(member) + 1]];
      if (span <= epsilon) return total;
      return total + (before && after ? (after.scores[axis] - before.scores[axis]) / span : Infinity);
    }, 0);
  const least = Math.min(...next.map(room));
  const dropped = next.findLast((member) => room(member) === least);
  return next.filter((member) => member !== dropped);
}

const entries = fc.integer({ min: 1, max: 3 }).chain((objectives) =>
  fc.uniqueArray(
    fc
      .tuple(fc.nat(9999), fc.array(fc.nat(12), { minLength: objectives, maxLength: objectives }), fc.nat(2))
      .map(([id, scores, cell]) => entry(`c${id}`, scores, cell)),
    { selector: ({ commit }) => commit, maxLength: 60, size: "max" },
  ),
);

describe("a cell", () => {
  test("follows the rules of admission after every offer", () => {
    fc.assert(
      fc.property(entries, fc.integer({ min: 1, max: 5 }), fc.constantFrom(0, 1), (all, frontMaxSize, epsilon) => {
        const grid = gridAfter({ frontMaxSize, epsilon });
        const fronts = [[], [], []];
        for (const one of all) {
          fronts[one.cell] = admit(fronts[one.cell], one, { frontMaxSize, epsilon });
          expect(grid.offer(one)).toBe(fronts[one.cell].includes(one));
          expect(commitsOf(grid.elites())).toEqual(commitsOf(fronts.flat()));
        }
      }),
      { seed: 1 },
    );
  });

  test("with room for all holds the same front whether filled at once or one by one", () => {
    fc.assert(
      fc.property(entries, (all) => {
        const fields = { frontMaxSize: 100, epsilon: 0 };
        expect(Grid.of(archive(fields), all).elites()).toEqual(gridAfter(fields, ...all).elites());
      }),
      { seed: 1 },
    );
  });

  test("keeps a trade-off that no weighted sum would", () => {
    const grid = gridAfter({}, entry("a", [10, 0]), entry("b", [0, 10]), entry("c", [2, 2]), entry("d", [1, 1]));
    expect(commitsOf(grid.elites())).toEqual(["a", "b", "c"]);
  });

  test("keeps the lowest commit of equal vectors, whichever came first", () => {
    const twins = [entry("a", [1, 1]), entry("b", [1.001, 1])];
    expect(commitsOf(gridAfter({ epsilon: 0.01 }, ...twins).elites())).toEqual(["a"]);
    expect(commitsOf(gridAfter({ epsilon: 0.01 }, ...twins.toReversed()).elites())).toEqual(["a"]);
  });

  test("that overflows keeps both ends and the most isolated point", () => {
    const line = [0, 1, 2, 50, 98, 99, 100].map((x) => entry(`x${x}`, [x, -x]));
    expect(commitsOf(gridAfter({ frontMaxSize: 3 }, ...line).elites())).toEqual(["x0", "x100", "x50"]);
    expect(commitsOf(Grid.of(archive({ frontMaxSize: 3 }), line).elites())).toEqual(["x0", "x100", "x50"]);
  });
});

describe("a grid", () => {
  test("holds a commit once", () => {
    expect(gridAfter({}, entry("a", [1], 0), entry("a", [2], 1)).elites()).toHaveLength(1);
  });

  test("keeps a dominated elite in another cell, which does not lead", () => {
    const grid = gridAfter({}, entry("a", [5, 0], 7), entry("b", [1, 1], 3), entry("c", [0, 0], 5));
    expect([grid.cells, grid.leadingCells]).toEqual([
      [3, 5, 7],
      [3, 7],
    ]);
    grid.offer(entry("d", [2, 2], 5));
    expect(grid.leadingCells).toEqual([5, 7]);
  });

  test("numbers cells by the first axis first, and puts outliers at its edge", () => {
    const ranges = [
      { min: 0, max: 80 },
      { min: -4, max: 4 },
    ];
    expect(
      [
        [25, -2.5],
        [80, 4],
        [-1e9, 1e9],
      ].map((position) => cellOf(position, ranges, 8)),
    ).toEqual([17, 63, 7]);
    expect([cellDistance(7, 8, archive({})), cellDistance(0, 9, archive({}))]).toEqual([7, 1]);
  });
});
