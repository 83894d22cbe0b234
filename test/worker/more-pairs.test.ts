import { expect, test } from "vitest";
import { measureMorePairs } from "../../src/worker/more-pairs";

const first = {
  commit: "edit",
  purpose: "search",
  metrics: { ms: 1 },
  reference: { commit: "base", metrics: { ms: 2 } },
};

async function measureWithin(spareMs, { own = first, failsAt = 0 } = {}) {
  const order = [];
  let held = "base";
  const measurer = {
    now: () => 0,
    async switchTo(commit) {
      held = commit;
      return null;
    },
    async measure() {
      order.push(held);
      return { measurement: order.length === failsAt ? null : { metrics: { ms: held === "edit" ? 10 : 20 } } };
    },
  };
  const pairs = await measureMorePairs({ measurements: [own] }, {}, { pairMs: 100, spareMs }, measurer);
  return { order: order.join(" "), pairs: pairs.map(({ metrics, reference }) => [metrics.ms, reference.metrics.ms]) };
}

test("more pairs alternate their order, and keep each value with its side", async () => {
  expect(await measureWithin(350)).toEqual({
    order: "base edit edit base base edit",
    pairs: Array(3).fill([10, 20]),
  });
});

test("they end with the spare time, at four, at a failure, and never begin without noise", async () => {
  const results = [
    await measureWithin(99),
    await measureWithin(1e6),
    await measureWithin(1e6, { failsAt: 4 }),
    await measureWithin(1e6, { own: { ...first, reference: null } }),
  ];
  expect(results.map(({ pairs }) => pairs.length)).toEqual([0, 4, 1, 0]);
});
