import { expect, test } from "vitest";
import { PROBLEMS, shareOfFront } from "../../bench/search-problems";
import { runSearch } from "../../bench/search-run";

const named = (name) => PROBLEMS.find((problem) => problem.name === name);

test.each(["ZDT3", "mixed", "noisy"])("120 evaluations reach most of the front of %s", (name) => {
  expect(shareOfFront(named(name), runSearch(named(name), 0, 120).evaluated)).toBeGreaterThan(0.8);
});

test("the search learns where the evaluator crashes and where a constraint breaks", () => {
  const fenced = named("fenced");
  const { evaluated } = runSearch(fenced, 0, 120);
  const late = evaluated.slice(-60);
  expect(late.filter((values) => fenced.objectives(values) === null).length).toBeLessThan(10);
  expect(late.filter((values) => fenced.excess(values) > 0).length).toBeLessThan(25);
  expect(shareOfFront(fenced, evaluated)).toBeGreaterThan(0.85);
});

test("the units of an objective do not matter", () => {
  const plain = named("ZDT1");
  const rescaled = {
    ...plain,
    objectives: (values) => plain.objectives(values).map((f, i) => (i ? 1e9 * (f + 50) : f / 1e4)),
  };
  expect(shareOfFront(plain, runSearch(rescaled, 0, 100).evaluated)).toBeGreaterThan(0.9);
});
