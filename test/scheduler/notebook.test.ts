import { describe, expect, test } from "vitest";
import { simulate } from "../support/simulation";

const config = {
  objectives: [{ name: "score", direction: "max" }],
  agents: [{ type: "command", command: "agent" }],
  archive: { warmupJobs: 2 },
};

/** Each even job's edit adds 10 to the score, and each odd one's takes 1 away. */
function addUp({ ordinal, inherited, plan: { variation } }) {
  const edits = [...inherited.edits, ...(variation.kind === "agent" ? [ordinal] : (variation.edits ?? []))];
  const score = edits.reduce((total, edit) => total + (edit % 2 === 0 ? 10 : -1), 100);
  return { content: edits.toSorted().join(), change: ordinal < 0 ? null : [ordinal % 5, 1], metrics: { score } };
}

test("a job hears of every island's edits and of the jobs beside it, and is shown only gains that its base lacks", async () => {
  const jobs = [];
  await simulate({
    config: { ...config, islands: ["a", "b"], migrationIntervalJobs: 2, budget: { agentCalls: 24 } },
    work: (job) => jobs.push(job) && addUp(job),
  });
  const calls = jobs.filter(({ briefing }) => briefing);
  const beside = calls[3].briefing.notebook;
  expect(beside.map(({ state }) => state)).toEqual(["running", "running", "running"]);
  expect(new Set(beside.map(({ idea }) => idea)).size).toBe(3);

  const { notebook } = calls.at(-1).briefing;
  expect(notebook).toHaveLength(23);
  expect(notebook.find(({ job }) => job === 0)).toMatchObject({ gains: true, effects: { score: { change: 0.1 } } });
  expect(notebook.find(({ job }) => job === 1)).toMatchObject({ island: "b", gains: false });

  const shown = calls.flatMap(({ briefing, inherited }) => briefing.shown.map((edit) => ({ ...edit, inherited })));
  expect(shown.some(({ isMigrant }) => isMigrant)).toBe(true);
  expect(shown.filter(({ job, inherited }) => job % 2 === 1 || inherited.edits.includes(job))).toEqual([]);
});

describe("a search that stalls", () => {
  /** Only these jobs gain. */
  const gainingAt =
    (...gains) =>
    ({ ordinal, inherited }) => {
      const edits = ordinal < 0 ? [] : [...inherited.edits, ordinal];
      const score = edits.reduce((total, edit) => total + (gains.includes(edit) ? 10 : -1), 100);
      return { content: ordinal, change: ordinal < 0 ? null : [ordinal % 5, 1], metrics: { score } };
    };
  const run = (budget, work) => simulate({ config: { ...config, maxUnfinishedJobs: 1, budget }, work });

  test("says so, and takes that back after a gain", async () => {
    const stalled = [expect.stringMatching(/stalled.*budget.patience/)];
    const warnings = ({ views }) => views.status().warnings.filter((text) => !text.includes("cost"));
    expect(warnings(await run({ agentCalls: 12 }, gainingAt()))).toEqual(stalled);
    const late = await run({ agentCalls: 13 }, gainingAt(12));
    expect([warnings(late), late.notices.filter(({ message }) => message?.includes("stalled")).length]).toEqual([
      [],
      1,
    ]);
  });

  test("ends when its patience is spent, counted from the last gain", async () => {
    const { views } = await run({ patience: 4 }, gainingAt(2));
    expect(views.status()).toMatchObject({
      state: "finished",
      spend: { agentCalls: 7 },
      note: expect.stringContaining("4 tries"),
    });
  });

  test("of gene values ends too", async () => {
    const genes = { "p.json": { x: { type: "int", min: 0, max: 1000 } } };
    const flat = ({ plan }) => ({
      content: plan.variation.genome?.[0] ?? 0.5,
      genome: plan.variation.genome ?? [500],
      metrics: { score: 1 },
    });
    const { views } = await simulate({
      config: { ...config, agents: [], genes, maxUnfinishedJobs: 1, budget: { patience: 5 } },
      work: flat,
    });
    expect(views.status()).toMatchObject({ state: "finished", jobs: { total: 5 } });
  });
});
