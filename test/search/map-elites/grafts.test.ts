import { expect, test } from "vitest";
import { StoredSearch, TWO_OBJECTIVES } from "../archive/stored-search";

const start = (file) => new StoredSearch({ archive: { warmupJobs: 0 }, ...file });
const summary = (job) => (typeof job === "string" ? job : `${job.variation.to} onto ${job.base}`);

/** The champion c0 and the lesser gain c1, both made from the root. */
function twoGains() {
  const search = start();
  search.add([5]);
  search.add([2]);
  return search;
}

test("a step that improves on its base is replayed onto the front, ahead of any agent's job", () => {
  const search = twoGains();
  const graft = search.ask();
  expect(graft).toMatchObject({
    operator: "graft",
    base: "c0",
    variation: { kind: "graft", step: 1, from: "root", to: "c1" },
  });
  expect(search.ask(true)).toBe("wait");
  search.tell(graft, [7]);
  expect(search.ask(true)).toBe("done");
});

test("a step that gains nothing, or that the front holds, is not", () => {
  const search = start();
  search.add([5]);
  search.add([-1]);
  search.add([1e-10]);
  search.add([6], {}, { base: "c0" });
  expect(search.ask(true)).toBe("done");
});

test("a step whose child takes the front is replayed onto the front as it stood before", () => {
  const search = start();
  search.add([2]);
  search.add([5]);
  search.restore();
  const graft = search.ask();
  expect(summary(graft)).toBe("c1 onto c0");
  search.tell(graft, [7]);
  expect(search.ask(true)).toBe("done");
});

test("a step is grafted again when the front has moved meanwhile", () => {
  const search = twoGains();
  const graft = search.ask();
  search.add([9], {}, { base: "c0" });
  search.tell(graft, [7]);
  const again = search.ask(true);
  expect(summary(again)).toBe("c1 onto c3");
  search.tell(again, [11]);
  expect(search.ask(true)).toBe("done");
});

test.each([
  ["conflicted", null],
  ["gained nothing", [4]],
])("a step that %s on a member is not tried on it or its descendants", (_, scores) => {
  const search = twoGains();
  search.tell(search.ask(), scores);
  search.add([6], {}, { base: "c0" });
  expect(search.ask(true)).toBe("done");
});

test("a displaced champion's steps follow the new one when the new step would not go onto it", () => {
  const search = start();
  search.add([2]);
  search.add([5]);
  const graft = search.ask();
  expect(search.ask(true)).toBe("wait");
  search.tell(graft, null);
  expect(summary(search.ask(true))).toBe("c0 onto c1");
});

test("every member of the front that lacks a step gets it", () => {
  const search = start({ objectives: TWO_OBJECTIVES });
  const byUser = { operator: "user", variation: { kind: "commit", commit: "any" } };
  for (const scores of [
    [9, -9],
    [-9, 9],
  ])
    search.add(scores, {}, byUser);
  search.add([1, 1]);
  expect([search.ask(true), search.ask(true), search.ask(true)].map(summary).sort()).toEqual([
    "c2 onto c0",
    "c2 onto c1",
    "wait",
  ]);
});

test("a trade-off is grafted only where it would push the front outwards", () => {
  const search = start({ objectives: TWO_OBJECTIVES });
  search.add([4, -5]);
  search.add([-5, 4]);
  expect(search.ask(true)).toBe("done");
  search.add([9, -1]);
  expect(summary(search.ask(true))).toBe("c2 onto c1");
});

test("steps stay on their island, and the last calls' grafts do not wait for warm-up", () => {
  const search = start({ islands: ["x", "y"], archive: { warmupJobs: 4 } });
  search.add([5], {}, { island: "x" });
  search.add([4], {}, { island: "y" });
  expect(search.ask(true)).toBe("done");
  search.add([3], {}, { island: "x" });
  expect(search.ask(true)).toMatchObject({ island: "x", base: "c0", variation: { to: "c2" } });
});
