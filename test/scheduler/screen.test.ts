import { expect, test } from "vitest";
import { runAgent, runTuning, SCREENS } from "../bench/screen/runs";
import { RUN_MS, simulate } from "../support/simulation";

const reasonsOf = ({ views }) => views.jobs().map(({ reason }) => reason);
const countOf = (run) => reasonsOf(run).filter((reason) => reason === "screened-out").length;

/** One gene whose best value is 70. `metricsOf` gets the true time, and whether it is asked for a screen. */
function tune(metricsOf, { evaluator = {}, processes = 4, ...config } = {}) {
  return simulate({
    processes,
    config: {
      objectives: [{ name: "ms", direction: "min" }],
      evaluator: { command: "full", screen: "cheap", ...evaluator },
      genes: { "p.json": { x: { type: "int", min: 0, max: 100 } } },
      budget: { jobs: 30 },
      ...config,
    },
    work({ plan }) {
      const genome = plan.variation.genome ?? [50];
      const metrics = (isScreen) => metricsOf(100 + Math.abs(genome[0] - 70), isScreen, genome[0]);
      return { content: genome, genome, metrics, durationMs: 1 + ((genome[0] * 37) % 50) };
    },
  });
}

const faithful = (ms, isScreen) => ({ ms: isScreen ? ms / 10 : ms });

test("losers stop at the screen, count as skipped, and the best is still found", async () => {
  const run = await tune(faithful);
  expect(run.views.front()[0].objectives.ms).toBe(100);
  expect(countOf(run)).toBeGreaterThan(8);
  expect(run.views.status().jobs.skipped).toBe(countOf(run));
  const stopped = run.views.jobs().find(({ reason }) => reason === "screened-out");
  expect(stopped.detail).toMatch(/The screen gave ms [\d.]+ \(the root: 12\)/);
  expect(stopped.metrics).toBeNull();
});

test("without noise the seed decides who is screened out, not the number of workers", async () => {
  const [one, many] = [await tune(faithful, { processes: 1 }), await tune(faithful, { processes: 5 })];
  const listed = ({ views }) => views.jobs().map(({ commit, reason }) => [commit, reason]);
  expect(listed(many)).toEqual(listed(one));
});

test("a screen that points the wrong way is found out, and the best is still found", async () => {
  const run = await tune((ms, isScreen) => ({ ms: isScreen ? 1000 / ms : ms }), { budget: { jobs: 40 } });
  expect(run.views.front()[0].objectives.ms).toBeLessThan(102);
  expect(reasonsOf(run).slice(-15)).not.toContain("screened-out");
});

test("a candidate that is slower but better in another objective passes the screen", async () => {
  const objectives = ["ms", "bytes"].map((name) => ({ name, direction: "min" }));
  const run = await tune((_, __, x) => ({ ms: 100 + x, bytes: 200 - x }), { objectives });
  expect(countOf(run)).toBe(0);
});

test("repeats end after two for a candidate that has lost, and never for the best", async () => {
  const runs = new Map();
  const counted = (ms, _, x) => runs.set(x, (runs.get(x) ?? 0) + 1) && { ms };
  await tune(counted, { evaluator: { screen: undefined, repeats: 7 } });
  expect(runs.get(70)).toBe(7);
  expect([...runs.values()].filter((count) => count === 2).length).toBeGreaterThan(15);
});

test("under noise a screen saves runs of the full benchmark", async () => {
  const plain = await runTuning("ripples", {}, 0, 40);
  const screened = await runTuning("ripples", { screen: "good" }, 0, 40);
  expect(screened.time).toBeLessThan(0.75 * plain.time);
  expect(screened.gain).toBeGreaterThan(0);
});

test("an agent's edit that gains more than the screen's noise is not screened out", async () => {
  const { views, programs, library } = await runAgent({ screen: "good" }, 1, 16);
  const gainOf = (commit) => library.gainsOf(programs.get(commit))[0];
  const stopped = views.jobs().filter(({ reason }) => reason === "screened-out");
  expect(stopped.length).toBeGreaterThan(0);
  for (const { commit, base } of stopped) expect(gainOf(commit) - gainOf(base)).toBeLessThan(SCREENS.good.noise);
});

const min = (name) => ({ name, direction: "min" });

test.each([
  ["a time that makes up the run", { objectives: [min("run_ms")] }, 10 * RUN_MS.full],
  ["such a time in seconds", { objectives: [min("runSeconds")] }, 10 * RUN_MS.full],
  ["a tool's time", { objectives: [min("bench_ms")] }, 60_000],
  ["a time that is a small part of the run", { objectives: [min("step_ms")] }, null],
  ["a size", { objectives: [min("bytes")] }, null],
  ["a time beside a size", { objectives: [min("run_ms"), min("bytes")] }, null],
  ["a root that breaks a constraint", { objectives: [min("run_ms")], constraints: [{ name: "bytes", max: 1 }] }, null],
])("the time limit for %s", async (_, config, expected) => {
  let limitMs: number | null | undefined;
  await simulate({
    config: { ...config, genes: { "p.json": { x: { type: "int", min: 0, max: 9 } } }, budget: { jobs: 4 } },
    work({ ordinal, plan, shortcuts }) {
      if (plan.variation.kind === "genes") limitMs = shortcuts.limitMs;
      const metrics = {
        run_ms: 0.9 * RUN_MS.full,
        runSeconds: 0.0009 * RUN_MS.full,
        step_ms: 1,
        bench_ms: 1,
        bytes: 900,
      };
      return { content: ordinal, genome: plan.variation.genome ?? [0], metrics };
    },
  });
  expect(limitMs).toBe(expected);
});
