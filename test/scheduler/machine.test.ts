import { expect, test } from "vitest";
import { TAKING_TURNS } from "../../src/host";
import { memoryDisk, prepareSimulation, simulate } from "../support/simulation";

const CONFIG = {
  goal: "Raise s.",
  objectives: [{ name: "s", direction: "max" }],
  agents: [{ type: "command", command: "edit" }],
  budget: { agentCalls: 12, jobs: 12 },
};
const FAILURE = { reason: "check-failed", detail: "No space left on device" };
const usage = { inputTokens: 0, outputTokens: 0, usd: 1 };
const edit = ({ ordinal }) => ({ content: ordinal, metrics: { s: ordinal + 2 }, change: [ordinal], usage });

test.for([1, 4])("with %i processes, a broken machine stops the run and no job is blamed", async (processes) => {
  const disk = memoryDisk();
  let started = 0;
  const work = (job) => ({ ...edit(job), ...(started++ > 2 && { failure: FAILURE }) });
  const broken = await prepareSimulation({ config: CONFIG, work, processes, disk });
  await expect(broken.run()).rejects.toThrow(/The root fails now too.*No space left/s);
  const paid = broken.fleet.evaluated.filter((ordinal) => ordinal >= 0).length;
  expect(paid).toBeLessThanOrEqual(2 + 2 + processes);
  expect(broken.views.status().spend.usd).toBe(paid);

  const { views } = await simulate({ config: CONFIG, work: edit, processes, disk });
  expect(views.jobs().map(({ state }) => state)).toEqual(Array(12).fill("succeeded"));
});

test("failures stand when the root passes, even if it fails by chance", async () => {
  let trials = 0;
  const work = (job) => ({ ...edit(job), ...((job.ordinal >= 0 || trials++ % 3 > 0) && { failure: FAILURE }) });
  const { views } = await simulate({ config: CONFIG, work });
  expect(views.jobs().map(({ reason }) => reason)).toEqual(Array(12).fill("check-failed"));
  expect(views.status().state).toBe("finished");
});

test("a lone failure of gene values costs no trial of the root", async () => {
  const genes = { "p.json": { x: { type: "int", min: 0, max: 1000 } } };
  const config = { objectives: CONFIG.objectives, genes, budget: { jobs: 12 } };
  const work = ({ ordinal, plan }) => ({
    content: ordinal,
    genome: plan.variation.genome ?? [500],
    metrics: { s: ordinal + 2 },
    ...(ordinal % 4 === 1 && { failure: FAILURE }),
  });
  const { fleet } = await simulate({ config, work, processes: 1 });
  expect(fleet.evaluated.slice(1, -1)).not.toContain(-1);
});

test("a root that measures otherwise than it did ends the run, and no later run starts a job", async () => {
  const disk = memoryDisk();
  let data = 1000;
  const work = (job) => {
    if (job.ordinal === 5) data = 2000;
    return { ...edit(job), metrics: () => ({ s: data - job.ordinal - 1 }) };
  };
  const problem = /The root's "s" was 1,?000 and is now 2,?000/;
  await expect(simulate({ config: CONFIG, work, disk })).rejects.toThrow(problem);
  const resumed = await prepareSimulation({ config: { ...CONFIG, budget: { agentCalls: 20 } }, work, disk });
  await expect(resumed.run()).rejects.toThrow(problem);
  expect(resumed.fleet.evaluated).toEqual([-1, -1, -1]);
});

test("noise that the root's first measurements hid is noticed at its next trial, and the lead is measured again", async () => {
  let runsOfRoot = 0;
  let isLucky = true;
  const work = ({ ordinal, plan }) => {
    if (ordinal < 0) return { content: "root", metrics: () => ({ s: runsOfRoot++ === 3 ? 101 : 100 }) };
    if (plan.variation.kind !== "agent") return { failure: { reason: "conflict", detail: "" } };
    const metrics = () => {
      const s = isLucky ? 101 : 100;
      isLucky = false;
      return { s };
    };
    return { content: ordinal, metrics, change: [ordinal] };
  };
  const { views } = await simulate({ config: { ...CONFIG, budget: { agentCalls: 2 } }, work, processes: 1 });
  const { state, noisy, best } = views.status();
  expect([state, noisy]).toEqual(["finished", true]);
  expect(views.jobs().map(({ operator }) => operator)).toContain("remeasure");
  expect(best.intervals.s.low).toBeLessThan(100);
});

test("a run that has ended no longer names a process that it waited for", async () => {
  const work = (job) => {
    if (job.ordinal === 3) simulation.scheduler.warn(`${TAKING_TURNS} with process 7.`);
    return edit(job);
  };
  const simulation = await prepareSimulation({ config: CONFIG, work });
  const { notices, views } = await simulation.run();
  expect(JSON.stringify(notices)).toContain("process 7");
  expect(views.status().warnings.join()).not.toContain("process 7");
});
