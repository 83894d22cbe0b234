import { expect, test } from "vitest";
import { Arms } from "../../src/live/arms";
import { Random } from "../../src/search/random";
import { ArmsJournal } from "../../src/store/outcomes/journal";
import { memoryDisk } from "../support/simulation";

const metric = (name, factor = 1) => ({ offset: 0, terms: [{ metric: name, factor }] });
const offer = (id) => ({ id, commit: id, genes: {} });

/** `serve` sends requests to a service that gives each arm's outcome, and counts how many each arm got. */
async function open(established, trials = [], { goal = {}, ...rest } = {}, disk = memoryDisk()) {
  const policy = {
    goal: { merit: metric("quality"), limits: [], ...goal },
    root: "root",
    maxArms: 8,
    trialShare: 0.2,
    knownMetrics: () => ({}),
    ...rest,
  };
  const random = new Random(1);
  const arms = await Arms.open("default", await ArmsJournal.open(disk), policy, new Random(2));
  await arms.adopt(policy, established && { source: "", arms: established.map(offer), waiting: trials.map(offer) });
  const serve = async (count, service) => {
    const got = new Proxy({}, { get: (counts, id) => counts[id] ?? 0 });
    for (let request = 0; request < count; request++) {
      const { arm, decision } = arms.select();
      got[arm.id]++;
      const outcome = service(arm.id, random);
      if (outcome) await arms.record(decision, { success: true, metrics: {}, timeMs: 0, ...outcome });
    }
    return got;
  };
  const roles = () =>
    Object.fromEntries(arms.list("max").map(({ id, isTrial }) => [id, isTrial ? "trial" : "established"]));
  return { arms, serve, roles, disk };
}

const qualities = (means) => (id, random) => ({
  metrics: { quality: (means[id] ?? means.other) + 0.05 * random.normal() },
});
const rates = (means) => (id, random) => ({ success: random.chance(means[id]) });
const many = Array.from({ length: 30 }, (_, index) => `trial-${index}`);

test.each([0.2, 0.05, 0])("trials never get more than a share of %d, with outcomes or without", async (trialShare) => {
  for (const service of [() => null, qualities({ other: 0.5 })]) {
    const { arms, serve } = await open(["root"], many, { trialShare });
    let toTrials = 0;
    for (let request = 1; request <= 500; request++) {
      toTrials += 1 - (await serve(1, service)).root;
      expect(toTrials).toBeLessThanOrEqual(trialShare * request + 1e-9);
      expect(arms.journal.pool.active.length).toBeLessThanOrEqual(8);
    }
    expect(toTrials).toBeGreaterThanOrEqual(trialShare * 450);
  }
});

test("a clearly worse trial leaves at once, a waiting one takes its place, and a better one takes over", async () => {
  const { serve, roles, disk } = await open(["root"], ["bad", "worse", "good"], { maxArms: 3 });
  expect(roles()).toEqual({ root: "established", bad: "trial", worse: "trial" });
  const service = qualities({ root: 0.6, bad: 0.45, worse: 0.3, good: 0.8 });
  const first = await serve(200, service);
  expect(Math.max(first.bad, first.worse)).toBeLessThanOrEqual(4);
  expect(roles()).toEqual({ root: "established", good: "established" });
  expect((await serve(200, service)).good).toBe(200);

  const restarted = await open(null, [], { maxArms: 3 }, disk);
  expect((await restarted.serve(100, service)).good).toBe(100);
});

test("a trial that breaks a constraint leaves however good it is, and one that keeps it replaces a leader that does not", async () => {
  const goal = { limits: [{ formula: metric("cost"), max: 1 }] };
  const serviceOf = (costs) => (id, random) => ({
    metrics: { quality: { root: 0.5, dear: 0.9, plain: 0.3 }[id], cost: costs[id] + 0.1 * random.normal() },
  });
  const first = await open(["root"], ["dear"], { goal });
  expect((await first.serve(300, serviceOf({ root: 0.5, dear: 1.5 }))).dear).toBeLessThanOrEqual(4);
  const second = await open(["root"], ["plain"], { goal });
  await second.serve(200, serviceOf({ root: 1.5, plain: 0.5 }));
  expect((await second.serve(100, serviceOf({ root: 1.5, plain: 0.5 }))).plain).toBe(100);
});

test("ruinous trials are spread out, so that the traffic stays near the root's", async () => {
  const { serve } = await open(["root"], many);
  await serve(100, qualities({ root: 0.8, other: 0 }));
  const { root } = await serve(1000, qualities({ root: 0.8, other: 0 }));
  expect(root).toBeGreaterThan(950);
  expect(root).toBeLessThan(1000);
});

test("the objective decides where outcomes carry it, in its direction, and success where they do not", async () => {
  const service = (id, random) => ({
    success: random.chance(id === "root" ? 0.95 : 0.7),
    metrics: { ms: id === "root" ? 90 : 40 },
  });
  const fast = await open(["root", "b"], [], { goal: { merit: metric("ms", -1) } });
  expect((await fast.serve(600, service)).b).toBeGreaterThan(520);
  expect((await (await open(["b", "root"])).serve(600, service)).root).toBeGreaterThan(520);
  // Where all succeed, the search's order stands.
  expect((await (await open(["b", "root"])).serve(600, () => ({}))).b).toBeGreaterThan(520);
});

test("failures that come without the objective count against an arm", async () => {
  const service = (id, random) =>
    id === "flaky" && random.chance(0.5) ? { success: false } : { metrics: { quality: id === "flaky" ? 0.9 : 0.7 } };
  const { serve } = await open(["flaky", "root"]);
  await serve(500, service);
  expect((await serve(500, service)).root).toBeGreaterThan(450);
});

const good = qualities({ a: 0.9, root: 0.6 });
test.each([
  ["fails, and outcomes carry only success", rates({ a: 0.9, root: 0.6 }), rates({ a: 0, root: 0.6 })],
  ["fails without metrics", good, (id, random) => (id === "a" ? { success: false } : good(id, random))],
  ["fails with metrics that look fine", good, (id, random) => ({ ...good(id, random), success: id !== "a" })],
  ["only gets worse", good, qualities({ a: 0.5, root: 0.6 })],
])("an old favourite that %s soon loses its traffic, and wins it back when it recovers", async (_, before, after) => {
  const { serve } = await open(["a", "root"]);
  expect((await serve(3000, before)).a).toBeGreaterThan(2800);
  expect((await serve(300, after)).a).toBeLessThan(30);
  await serve(4000, before);
  expect((await serve(300, before)).a).toBeGreaterThan(250);
});

test("a decision takes each metric once, whenever it comes, also after a restart", async () => {
  const { arms, disk } = await open(["root"]);
  const decisions = [1, 2, 3].map(() => arms.select().decision);
  for (const id of decisions) await arms.record(id, { success: true, metrics: { cost: 1 }, timeMs: 0 });
  const again = (await open(null, [], {}, disk)).arms;
  for (const id of decisions) {
    expect(await again.record(id, { success: false, metrics: { cost: 9 }, timeMs: 0 })).toBe("duplicate");
    expect(await again.record(id, { success: false, metrics: { cost: 9, quality: 0.5 }, timeMs: 0 })).toBe("recorded");
    expect(await again.record(id, { metrics: { quality: 0.9 }, timeMs: 0 })).toBe("duplicate");
  }
  expect(again.list("max")).toMatchObject([{ successes: 3, failures: 0, objective: { mean: 0.5 } }]);
});
