import { expect, test } from "vitest";
import { runCycles, startLoreley } from "../bench/live/cycles";
import { createService } from "../bench/live/service";

test("from the root alone, traffic finds the optimum of a synthetic service, and follows it when it moves", async () => {
  const result = await runCycles(createService("rag-retrieval", "template", 1), startLoreley, 1, {
    before: 3,
    after: 3,
  });
  expect(result.gainAtEnd).toBeGreaterThan(0.75);
  expect(result.gainAfterMove).toBeGreaterThan(0.7);
  expect(result.worstCycle).toBeGreaterThan(-0.05);
  expect(result.deadShare).toBeLessThan(0.1);
});
