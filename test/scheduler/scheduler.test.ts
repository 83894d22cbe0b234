import { describe, expect, test } from "vitest";
import { LEASE_MS } from "../../src/scheduler/leases";
import { memoryDisk, prepareSimulation, ROOT, simulate } from "../support/simulation";

const objectives = [{ name: "score", direction: "max" }];
const tuning = {
  objectives,
  genes: { "p.json": { x: { type: "int", min: 0, max: 1000 } } },
  archive: { warmupJobs: 4 },
  budget: { jobs: 10 },
};
const agents = { objectives, agents: [{ type: "command", command: "agent" }], budget: { agentCalls: 12 } };

const xOf = ({ plan }) => plan.variation.genome?.[0] ?? 500;
const tune = (job) => ({ content: xOf(job), genome: [xOf(job)], metrics: { score: 1000 + xOf(job) } });
/** An agent whose edits never improve, so that nothing is grafted. */
const edit = (job) => ({
  content: job.ordinal,
  change: job.ordinal < 0 ? null : [job.ordinal % 3, 1],
  metrics: { score: 100 - job.ordinal },
});
const baselineOr = (work) => (job) => (job.ordinal < 0 ? edit(job) : work(job));
const reasons = ({ views }) => views.jobs().map(({ reason }) => reason);

describe("budgets", () => {
  test("no more jobs are open than maxUnfinishedJobs, and no more are made than budget.jobs", async () => {
    let mostOpen = 0;
    const simulation = await prepareSimulation({
      config: { ...tuning, maxUnfinishedJobs: 3, islands: ["a", "b"], budget: { jobs: 20 } },
      processes: 8,
      work(job) {
        mostOpen = Math.max(mostOpen, simulation.views.status().jobs.unfinished);
        return tune(job);
      },
    });
    await simulation.run();
    expect(mostOpen).toBe(3);
    expect(simulation.views.status()).toMatchObject({ state: "finished", jobs: { total: 20, unfinished: 0 } });
  });

  test("agent calls, dollars and minutes hold across resumes", async () => {
    const work = (job) => ({ ...edit(job), durationMs: 30_000, usage: { inputTokens: 10, outputTokens: 1, usd: 0.5 } });
    for (const [budget, calls, note] of [
      [{ agentCalls: 5 }, 5, "5 agent calls"],
      [{ usd: 2 }, 4, "$2"],
      [{ minutes: 2.4 }, 3, "2.4 minutes"],
    ]) {
      const options = { config: { ...agents, budget }, work, processes: 1, disk: memoryDisk() };
      const first = await prepareSimulation(options);
      first.clock.after(70_000, () => first.scheduler.request({ kind: "stop", now: false }));
      expect((await first.run()).views.status()).toMatchObject({ state: "stopped", spend: { agentCalls: 2 } });
      await simulate(options);
      const status = (await simulate(options)).views.status();
      expect(status).toMatchObject({ state: "finished", spend: { agentCalls: calls, usd: calls / 2 } });
      expect(status.note).toContain(note);
    }
  });

  test("a budget that is raised during the run is kept to", async () => {
    const simulation = await prepareSimulation({ config: tuning, work: tune, processes: 1 });
    const budget = { jobs: 15, agentCalls: null, minutes: null, usd: null };
    simulation.clock.after(300, () => simulation.scheduler.request({ kind: "budget", budget }));
    expect((await simulation.run()).views.status().jobs.total).toBe(15);
  });

  test("an agent without cost or price is named in a warning", async () => {
    const { views } = await simulate({ config: { ...agents, budget: { agentCalls: 2 } }, work: edit });
    expect(views.status().warnings).toEqual([expect.stringMatching(/"command" reports no cost.*unknown/)]);
    expect(views.status().spend.unpricedCalls).toBe(2);
  });
});

describe("the objective contract", () => {
  test.for([
    ["missing-metric", { metrics: { other: 1 } }],
    ["non-finite-metric", { metrics: {}, nonFinite: ["score"] }],
    ["direction-conflict", { directions: { score: "min" } }],
    ["constraint", { metrics: { score: 9999 } }],
  ])("a result is refused as %s and joins no front", async ([reason, fields]) => {
    const config = { ...tuning, constraints: [{ name: "score", max: 2000 }] };
    const simulation = await prepareSimulation({ config, work: tune });
    const { deliver } = simulation.fleet;
    simulation.fleet.deliver = (report) => {
      if (report.ordinal === 2) Object.assign(report.result.facts.measurements[0], fields);
      return deliver(report);
    };
    const { views } = await simulation.run();
    expect(views.job(2)).toMatchObject({ state: "failed", reason, admitted: false });
    expect([...views.front(), ...views.islands()[0].elites].map(({ ordinal }) => ordinal)).not.toContain(2);
  });

  test("a root that breaks a constraint starts the search and joins no front", async () => {
    const { views } = await simulate({
      config: { ...tuning, constraints: [{ name: "score", max: 1400 }] },
      work: tune,
    });
    expect(views.status().baseline).toEqual({ score: 1500 });
    expect(views.front()[0].objectives.score).toBeLessThanOrEqual(1400);
  });

  test("a root that fails is not pinned", async () => {
    const disk = memoryDisk();
    const failure = { reason: "check-failed", detail: "1 test failed" };
    const simulation = await prepareSimulation({ config: tuning, disk, work: () => ({ content: 0, failure }) });
    await expect(simulation.run()).rejects.toThrow(/could not be evaluated \(check-failed\): 1 test failed/);
    expect(simulation.views.status()).toMatchObject({ state: "failed", root: null });
    const mended = await simulate({ config: { ...tuning, evaluator: { command: "another" } }, disk, work: tune });
    expect(mended.views.status().state).toBe("finished");
  });

  test("a tenfold jump is flagged", async () => {
    const { views } = await simulate({
      config: tuning,
      work: (job) => (job.ordinal === 5 ? { ...tune(job), metrics: { score: 1e6 } } : tune(job)),
    });
    expect(views.jobs().flatMap(({ ordinal, suspicion }) => (suspicion ? [ordinal] : []))).toEqual([5]);
    expect(views.status().warnings).toEqual([expect.stringContaining("Job 5 looks too good")]);
  });
});

describe("twins", () => {
  test.for([
    ["is not evaluated", 1, [-1, 0]],
    ["is the duplicate even when it was evaluated first", 0, [-1, 1, 0]],
  ])("of two jobs with one tree, the later %s", async ([, delayed, evaluated]) => {
    const simulation = await prepareSimulation({
      config: { ...tuning, budget: { jobs: 2 } },
      work: (job) => (job.ordinal < 0 ? tune(job) : { ...tune(job), content: "same" }),
    });
    const { dispatch } = simulation.fleet;
    simulation.fleet.dispatch = (job) =>
      job.ordinal === delayed ? simulation.clock.after(500, () => dispatch(job)) : dispatch(job);
    await simulation.run();
    expect(simulation.fleet.evaluated).toEqual([...evaluated, -1]);
    expect(reasons(simulation)).toEqual([null, "duplicate"]);
    expect(simulation.views.jobs().map(({ metrics }) => metrics)).toEqual([{ score: expect.any(Number) }, null]);
  });
});

describe("leases", () => {
  test("a silent job is queued again three times, then abandoned, and its stale reports do nothing", async () => {
    const simulation = await prepareSimulation({ config: tuning, work: tune });
    const { deliver } = simulation.fleet;
    const tokens = [];
    simulation.fleet.deliver = (report) => {
      if (report.ordinal !== 1) return deliver(report);
      tokens.push(report.token);
      return simulation.clock.after(LEASE_MS + 1000, () => deliver(report));
    };
    await simulation.run();
    expect(new Set(tokens).size).toBe(4);
    expect(simulation.views.job(1)).toMatchObject({ reason: "abandoned", metrics: null });
    expect(simulation.views.status().jobs).toMatchObject({ succeeded: 9, failed: 1 });
  });

  test("heartbeats keep a long job alive, and a laptop's sleep costs no lease and no minutes", async () => {
    const config = { ...tuning, budget: { jobs: 1, minutes: 30 } };
    const simulation = await prepareSimulation({ config, work: (job) => ({ ...tune(job), durationMs: 4 * LEASE_MS }) });
    simulation.clock.after(5 * LEASE_MS, () => {
      simulation.clock.offsetMs += 8 * 3_600_000;
    });
    const { fleet, store, views } = await simulation.run();
    expect([fleet.evaluated, store.state.jobs[0].expiries]).toEqual([[-1, 0, -1], 0]);
    expect(views.status().spend.minutes).toBeCloseTo(6, 0);
  });
});

describe("agents that fail", () => {
  const failing = (reason) => baselineOr(() => ({ failure: { reason, detail: "It broke." } }));

  test("eight in a row stop the run; candidates that fail do not", async () => {
    const simulation = await prepareSimulation({ config: agents, work: failing("agent-failed"), processes: 1 });
    await expect(simulation.run()).rejects.toThrow(/failed 8 jobs in a row. The last: It broke/);
    expect(simulation.views.status()).toMatchObject({ state: "failed", jobs: { total: 8 } });
    const { views } = await simulate({ config: agents, work: failing("check-failed") });
    expect(views.status()).toMatchObject({ state: "finished", jobs: { failed: 12 } });
  });

  test("a refused login stops the run at once and leaves the job to be run again", async () => {
    const setback = { kind: "fatal", problem: "The login was refused.", remedy: "Log in." };
    const simulation = await prepareSimulation({ config: agents, work: baselineOr(() => ({ setback })) });
    await expect(simulation.run()).rejects.toThrow("The login was refused.\nLog in.");
    expect(simulation.views.status().jobs).toMatchObject({ failed: 0, unfinished: 4 });
  });

  test("a rate limit pauses for longer each time and spends no call", async () => {
    const tries = [];
    const setback = { kind: "rate-limit", message: "429", retryAfterMs: null };
    const simulation = await prepareSimulation({
      config: { ...agents, budget: { agentCalls: 2 } },
      processes: 1,
      work: baselineOr((job) => (tries.push(simulation.clock.now()) <= 3 ? { setback } : edit(job))),
    });
    let stateMeanwhile = null;
    simulation.clock.after(3000, () => {
      stateMeanwhile = simulation.views.status().state;
    });
    await simulation.run();
    expect(stateMeanwhile).toBe("paused");
    expect(tries.slice(1, 4).map((time, index) => Math.round((time - tries[index]) / 1000))).toEqual([5, 10, 20]);
    expect(simulation.views.status()).toMatchObject({ state: "finished", jobs: { succeeded: 2, failed: 0 } });
  });
});

describe("steering", () => {
  test("a pause starts nothing until the resume", async () => {
    const starts = [];
    const simulation = await prepareSimulation({
      config: tuning,
      processes: 1,
      work: (job) => starts.push(simulation.clock.now()) && tune(job),
    });
    simulation.clock.after(250, () => simulation.scheduler.request({ kind: "pause" }));
    simulation.clock.after(9000, () => simulation.scheduler.request({ kind: "resume" }));
    await simulation.run();
    expect(starts.slice(0, 4)).toEqual([0, 100, 200, 9000]);
  });

  test("a hint and the earlier attempts reach the next briefings", async () => {
    const briefings = [];
    const work = baselineOr(
      ({ briefing }) => briefings.push(briefing) && { failure: { reason: "check-failed", detail: "Red." } },
    );
    const simulation = await prepareSimulation({
      config: { ...agents, budget: { agentCalls: 2 } },
      processes: 1,
      work,
    });
    simulation.clock.after(150, () => simulation.scheduler.request({ kind: "hint", text: "Try a table." }));
    await simulation.run();
    expect(briefings).toMatchObject([
      { hints: [], notebook: [], base: { metrics: { score: 101 } } },
      { hints: ["Try a table."], notebook: [{ job: 0, why: "check-failed: Red." }] },
    ]);
  });
});

describe("noise", () => {
  test("only under a noisy baseline is a job measured beside a reference", async () => {
    for (const isNoisy of [false, true]) {
      const references = new Set();
      let draws = 0;
      const work = (job) => {
        if (job.ordinal >= 0) references.add(job.reference?.commit);
        // A metric that is no objective may differ without making the baseline noisy.
        return {
          ...tune(job),
          metrics: () => ({ score: 1000 + xOf(job) + (isNoisy ? draws % 2 : 0), wall_ms: draws++ }),
        };
      };
      const { views } = await simulate({ config: tuning, work });
      expect(views.status().noisy).toBe(isNoisy);
      expect([...references]).toEqual([isNoisy ? ROOT : undefined]);
    }
  });
});
