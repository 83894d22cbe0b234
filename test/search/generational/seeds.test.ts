import { expect, test, vi } from "vitest";
import { breedSlot, growStructure } from "../../../src/search/generational/offspring";
import { settingsOf, startSearch } from "../../support/search-run";

// The real functions run; the spies only record the slots that a real search hands them.
vi.mock("../../../src/search/generational/offspring", { spy: true });

const settings = settingsOf({
  strategy: "generational",
  objectives: [{ name: "score", direction: "max" }],
  genes: { "f.json": { net: { type: "graph", inputs: 2, outputs: 1 }, x: { type: "float", min: 0, max: 1 } } },
  generational: { population: 12, generations: 4, mutationRate: 0.8, graph: { addNodeRate: 0.9 } },
});

function bredGenerations() {
  growStructure.mockClear();
  startSearch(settings, [{ nodes: [], connections: [] }, 0.5], ([, x]) => ({ score: x })).run();
  return growStructure.mock.calls.map(([slots, children, , registry]) => ({ slots, children, registry }));
}

test("no two passes, places or generations share a seed", () => {
  const slots = bredGenerations().flatMap(({ slots }) => slots);
  const seeds = slots.flatMap(({ breedSeed, structureSeed }) => [breedSeed, structureSeed]);
  expect(slots.length).toBeGreaterThan(30);
  expect(new Set(seeds).size).toBe(seeds.length);
});

test("each pass draws from its own seed and not from the other's", () => {
  const [{ slots, children, registry }] = bredGenerations();
  const withNew = (seed) => slots.map((slot) => ({ ...slot, [seed]: slot[seed] - 1 }));
  const first = (all) => all.map((slot) => breedSlot(slot, settings).genome);
  const second = (all) => growStructure(all, children, settings, registry).map(({ genome }) => genome);
  expect(first(withNew("structureSeed"))).toEqual(first(slots));
  expect(first(withNew("breedSeed"))).not.toEqual(first(slots));
  expect(second(withNew("breedSeed"))).toEqual(second(slots));
  expect(second(withNew("structureSeed"))).not.toEqual(second(slots));
});
