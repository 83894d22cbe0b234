// The search over edits, with the real scheduler. The agent is scripted and the library simulated.

import { describe, expect, test } from "vitest";
import { Library } from "../bench/noise/library";
import { noisyMachine, objectivesOf } from "../bench/noise/machine";
import { runSimulatedAgent } from "../bench/policy/agent";

/** Call n makes the nth edit: an effect in logs, and what it needs, breaks, overlaps or overwrites. */
async function search(script, { noise = 0.02, drift = "steady", objectives = 1, seed = 0, agentsAtOnce } = {}) {
  const library = new Library(seed, { calls: script.length, objectives, isTangled: false });
  const machine = noisyMachine(seed, noise, drift, 6 * script.length);
  const world = Object.assign(library, {
    measure: (program) => machine(library.gainsOf(program)),
    call(base, call) {
      if (!script[call]) return { program: null, durationMs: 1000 };
      const { place = call, ...rest } = script[call];
      const over = base.findLast((other) => library.edits.get(other).place === place) ?? null;
      library.edits.set(call, { place, over, needs: null, breaks: null, source: call, objective: 0, ...rest });
      return { program: [...base, call], durationMs: 1000 };
    },
  });
  const config = { seed, objectives: objectivesOf(objectives), agentsAtOnce, budget: { agentCalls: script.length } };
  const { views, programs, store, fleet } = await runSimulatedAgent(world, config, { processes: 4 });
  const { commit } = views.front()[0];
  return { best: programs.get(commit), commit, store, views, measurements: fleet.measurements };
}

const effects = (...all) => all.map((effect) => ({ effect }));
const MIXED = effects(0.1, -0.15, 0.08, 0.12, -0.2, 0.07, 0.1, 0.09);
const GOOD = [0, 2, 3, 5, 6, 7];

describe.for([0, 0.02])("with a noise of %d, best", (noise) => {
  test("holds every gain and no loss", async () => {
    expect((await search(MIXED, { noise })).best).toEqual(GOOD);
  });

  test("holds the larger of two gains in the same lines", async () => {
    const script = [{ effect: 0.1 }, { effect: 0.25, place: 0 }, ...effects(0.1, 0.1, 0.1, 0.1)];
    expect((await search(script, { noise })).best).toEqual([1, 2, 3, 4, 5]);
  });

  test("holds the larger of two gains that break the tests together", async () => {
    const script = [{ effect: 0.1 }, { effect: 0.25, breaks: 0 }, ...effects(0.1, 0.1, 0.1, 0.1)];
    expect((await search(script, { noise })).best).toEqual([1, 2, 3, 4, 5]);
  });

  test("holds the gains in both objectives", async () => {
    const script = MIXED.map((edit, call) => ({ ...edit, objective: call % 2 }));
    expect((await search(script, { noise, objectives: 2 })).best).toEqual(GOOD);
  });
});

test("a run's only gain is not lost to one unlucky pair", async () => {
  const script = [{ effect: 0.2 }, null, null, null];
  const kept = [];
  for (let seed = 0; seed < 30; seed++) kept.push(...(await search(script, { noise: 0.15, seed })).best);
  expect(kept.length).toBeGreaterThanOrEqual(29);
});

test("edits that each rewrite the last are compared again, since they cannot be mixed", async () => {
  const script = [0.1, 0.1, 0.1, -0.1].map((effect) => ({ effect, place: 0 }));
  const { store } = await search(script, { noise: 0.1, agentsAtOnce: 1 });
  const again = store.state.jobs.filter(({ plan }) => plan.operator === "mix" && plan.variation.kind === "remeasure");
  expect(again.length).toBeGreaterThanOrEqual(3);
  for (const { plan } of again) expect(plan.reference).not.toBe(plan.base);
});

test("the root is never the candidate of such a comparison", async () => {
  const script = [0.02, 0.02, 0.02].map((effect) => ({ effect, place: 0 }));
  for (let seed = 0; seed < 8; seed++) {
    const { jobs } = (await search(script, { noise: 0.1, agentsAtOnce: 1, seed })).store.state;
    const again = jobs.filter(({ plan }) => plan.variation.kind === "remeasure");
    expect(again.map(({ plan }) => plan.base)).not.toContain(jobs[0].plan.base);
  }
});

test("a gain that two edits both buy is counted once", async () => {
  const { views } = await search([{ effect: 0.4 }, { effect: 0.35, source: 0 }, ...effects(0.1, 0.1, 0.1, 0.1)]);
  const standings = views.standings();
  const { low, high } = standings.model().rangesOf(standings.front()[0].commit).ms0;
  const [least, most] = [high, low].map((value) => Math.log(standings.root.metrics.ms0 / value));
  // The true gain is 0.8, and the effects add up to 1.15.
  expect([least < 0.8, most > 0.8, most < 1.15]).toEqual([true, true, true]);
});

test.for(["trend", "step", "swell"])("a machine that slows in a %s changes nothing", async (drift) => {
  expect((await search(MIXED, { drift })).best).toEqual(GOOD);
});

test("under noise a call costs at most six measurements, and the best has been measured beside the root", async () => {
  const { commit, store, views, measurements } = await search(MIXED, { noise: 0.05 });
  expect(measurements).toBeLessThanOrEqual(6 * MIXED.length);
  const references = store.state.facts.measurements.filter((one) => one.commit === commit);
  expect(references.map(({ reference }) => reference.commit)).toContain(views.status().root);
});

test("an exact evaluator measures each commit once", async () => {
  const { store } = await search(MIXED, { noise: 0 });
  const measured = store.state.facts.measurements.filter(({ job }) => job !== null);
  expect(measured.map(({ reference }) => reference)).toEqual(measured.map(() => null));
  expect(new Set(measured.map(({ commit }) => commit)).size).toBe(measured.length);
});
