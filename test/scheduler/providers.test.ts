import { expect, test } from "vitest";
import { prepareSimulation } from "../support/simulation";

const HOUR_MS = 3_600_000;
const edit = ({ ordinal }) => ({
  content: ordinal,
  change: ordinal < 0 ? null : [ordinal % 3, 1],
  metrics: { score: 100 - ordinal },
});
const limit = (rest) => ({ setback: { kind: "rate-limit", message: "No answer.", retryAfterMs: null, ...rest } });
const noCredit = { setback: { kind: "fatal", problem: "No credit.", remedy: "Pay.", place: { key: ["agents", 0] } } };

/** `answer(agent, tries)` gives what an agent's job comes to, if that is not a plain edit. */
async function runWith(names, answer, { budget, processes = 1 } = {}) {
  const tries = Object.fromEntries(names.map((name) => [name, []]));
  const simulation = await prepareSimulation({
    config: {
      objectives: [{ name: "score", direction: "max" }],
      agents: names.map((name) => ({ type: "command", command: "agent", name })),
      budget: { agentCalls: 6, ...budget },
    },
    processes,
    work(job) {
      const { agent } = job.plan.variation;
      return { ...(agent ? (answer(agent, tries[agent].push(simulation.clock.now())) ?? edit(job)) : edit(job)) };
    },
  });
  const error = await simulation.run().then(
    () => null,
    ({ message }) => message,
  );
  return { tries, error, status: simulation.views.status(), jobs: simulation.views.jobs() };
}

test("a limit is waited for until its reset, which costs no minutes", async () => {
  const answer = (_, tries) => (tries === 2 ? limit({ retryAfterMs: HOUR_MS / 4 }) : null);
  const { tries, status } = await runWith(["a"], answer, { budget: { minutes: 1 } });
  expect(Math.round((tries.a[2] - tries.a[1]) / 60_000)).toBe(15);
  expect(status).toMatchObject({ state: "finished", jobs: { succeeded: 6 }, spend: { agentCalls: 6 } });
});

test("one agent's limit gives its jobs to another", async () => {
  const { tries, jobs } = await runWith(["a", "b"], (agent) =>
    agent === "a" ? limit({ retryAfterMs: HOUR_MS }) : null,
  );
  expect(tries.a).toHaveLength(1);
  expect(tries.b.at(-1)).toBeLessThan(5000);
  expect(jobs.map(({ operator, state }) => `${operator} ${state}`)).toEqual(Array(6).fill("b succeeded"));
});

test("an agent that runs out of credit leaves the run to the others, and the last one ends it", async () => {
  const one = await runWith(["a", "b"], (agent, tries) => (agent === "a" && tries > 1 ? noCredit : null));
  expect(one.status).toMatchObject({ state: "finished", jobs: { succeeded: 6 } });
  expect(one.status.warnings).toContain("No credit. The other agents go on. Pay.");
  expect((await runWith(["a", "b"], (_, tries) => (tries > 1 ? noCredit : null))).error).toBe("No credit.\nPay.");
});

test("the calls under way are finished before a fault ends the run", async () => {
  const { error, jobs } = await runWith(["a"], (_, tries) => (tries === 1 ? { ...noCredit, durationMs: 1 } : null), {
    processes: 3,
  });
  expect(error).toBe("No credit.\nPay.");
  expect(jobs.filter(({ commit }) => commit)).toHaveLength(2);
});

test("a name that does not resolve is waited for: briefly at the start, and for long once it has answered", async () => {
  const lost = limit({ unreachable: { tries: 2, remedy: "Check the address." } });
  const failing = (from, to) => runWith(["a"], (_, tries) => (tries >= from && tries <= to ? lost : null));
  expect((await failing(1, 2)).status).toMatchObject({ state: "finished", jobs: { succeeded: 6 } });
  expect((await failing(1, 3)).error).toBe("No answer.\nCheck the address.");
  expect((await failing(2, 6)).status).toMatchObject({ state: "finished", jobs: { succeeded: 6 } });
});
