import { expect, test } from "vitest";
import { Views } from "../../src/experiment/views/views";
import { JOBS_PER_STEP } from "../../src/search/steps";
import { simulate } from "../support/simulation";

test("a history that is indexed in steps, even with a question in between, gives the views that one look gives", async () => {
  const jobs = 2 * JOBS_PER_STEP + 200;
  const gene = { type: "int", min: 0, max: 1000 };
  const config = {
    objectives: [
      { name: "gain", direction: "max" },
      { name: "cost", direction: "min" },
    ],
    genes: { "p.json": { x: gene, y: gene } },
    archive: { warmupJobs: jobs },
    behavior: { measures: [{ name: "cost", min: 0, max: 2000 }] },
    budget: { jobs },
  };
  const { store, views } = await simulate({
    config,
    work({ plan }) {
      const [x, y] = plan.variation.genome ?? [500, 500];
      return { content: [x, y], genome: [x, y], metrics: { gain: x, cost: x + y } };
    },
  });
  const fresh = () => new Views(store.state.facts.experiment.config, { state: store.state, isLive: false });
  const [undisturbed, interrupted] = [fresh(), fresh()];
  let turns = 0;
  const count = () => setImmediate(() => ++turns < 100 && count());
  count();
  await undisturbed.warmUp();
  expect(turns).toBeGreaterThanOrEqual(4);
  const warming = interrupted.warmUp();
  interrupted.islands();
  await warming;
  for (const warmed of [undisturbed, interrupted]) {
    expect([warmed.front(), warmed.islands()]).toEqual([views.front(), views.islands()]);
  }
});
