import { expect, test } from "vitest";
import { compose } from "../../../src/search/edits/compose";
import { Obstacles } from "../../../src/search/edits/obstacles";
import { Random } from "../../../src/search/random";
import { Library } from "../../bench/noise/library";

const NOTHING = { clashes: [], mends: [], worked: [], failed: [], ancestorsOf: () => [] };

test("an edit comes with what it needs and without what it excludes, and takes its dependants along when it goes", () => {
  const obstacles = new Obstacles({ ...NOTHING, clashes: [{ edit: 2, needs: [1], excludes: [3] }] });
  expect(obstacles.toggled(new Set([0, 3]), 2)).toEqual(new Set([0, 1, 2]));
  expect(obstacles.toggled(new Set([0, 1, 2]), 1)).toEqual(new Set([0]));
  expect(obstacles.toggled(new Set([1, 2]), 3)).toEqual(new Set([1, 3]));
  expect([[2], [1, 2, 3], [1, 2]].map((edits) => obstacles.chanceOf(new Set(edits)))).toEqual([0, 0, 1]);
});

test("a failed combination is blamed on the pairs that have never worked together", () => {
  const history = { ...NOTHING, failed: [[1, 2, 3]] };
  const chanceOf = (worked, edits) => new Obstacles({ ...history, worked }).chanceOf(new Set(edits));
  expect(chanceOf([], [1, 2, 3, 4])).toBeCloseTo(0);
  expect(chanceOf([], [1, 3])).toBeCloseTo(2 / 3);
  const worked = [
    [1, 2],
    [2, 3],
  ];
  expect([chanceOf(worked, [1, 3]), chanceOf(worked, [2, 3, 4])]).toEqual([0, 1]);
});

test("a detour gives up the cheapest suspect first", () => {
  const obstacles = new Obstacles({ ...NOTHING, worked: [[1, 2]], failed: [[1, 2, 3]] });
  const detours = obstacles.detoursFor(3, new Set([1, 2, 3]), (edit) => (edit === 2 ? 0 : 1));
  expect(detours).toEqual([new Set([1, 3]), new Set([3])]);
});

test("an edit that does not apply is left out, and every cause that is named is a real one", async () => {
  let causes = 0;
  for (let seed = 0; seed < 200; seed++) {
    const random = new Random(seed);
    // Eight calls on six places conflict often. A commit is named by its edits.
    const library = new Library(seed, { calls: 3, objectives: 1, isTangled: true });
    const programs = [[]];
    const known = [];
    for (let job = 0; job < 8; job++) {
      const base = random.pick(programs);
      const { program } = library.call(base, job);
      if (!program) continue;
      programs.push(program);
      known.push({ job, base: JSON.stringify(base), commit: JSON.stringify(program), ancestors: base });
    }
    const replay = async (...commits) => {
      const [from, to, onto] = commits.map((commit) => JSON.parse(commit));
      const merged = library.merge(onto, from, to);
      return merged && JSON.stringify(merged);
    };
    const adding = known.map(({ job }) => job).filter(() => random.chance(0.7));
    const { result, applied, clashes } = await compose({ base: "[]", held: [], adding }, known, replay);

    expect(JSON.parse(result), `seed ${seed}`).toEqual(applied);
    expect([...applied, ...clashes.map(({ edit }) => edit)].sort()).toEqual(adding);
    for (const { edit, needs, excludes } of clashes) {
      const placeOf = (job) => library.edits.get(job).place;
      expect([...needs, ...excludes].map(placeOf), `seed ${seed}`).toContain(placeOf(edit));
      causes++;
    }
  }
  expect(causes).toBeGreaterThan(100);
});
