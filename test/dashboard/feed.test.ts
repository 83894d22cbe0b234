import fc from "fast-check";
import { expect, test } from "vitest";
import { pageMessage } from "../../src/contract/dashboard";
import { pageHtml } from "../../src/views/dashboard/page";
import { unpackRows } from "../../webview/model";
import { follow } from "./page";
import { commitOf, jobView, syntheticResults } from "./synthetic";

const rising = (count) => Array.from({ length: count }, (_, i) => jobView(i, { speed: 100 + i, size: 50 + (i % 7) }));
const rowsIn = (messages) => messages.flatMap(({ json = "[]" }) => unpackRows(json)).map(({ ordinal }) => ordinal);
const partsIn = (messages) => messages.flatMap(({ parts }) => Object.keys(parts ?? {}));

test("a large experiment goes in several messages, without the jobs' long texts", () => {
  const jobs = rising(2000).map((job) => ({ ...job, summary: "long ".repeat(200) }));
  const { first, model } = follow(syntheticResults({ jobs }));
  expect(model().rows.size).toBe(2000);
  expect(first.filter(({ type }) => type === "rows").length).toBeGreaterThan(1);
  expect(JSON.stringify(first).length / 2000).toBeLessThan(250);
});

test("only what has changed is sent, even when the store was read anew", () => {
  const results = syntheticResults({ jobs: rising(20) });
  const page = follow(results);
  results.data.jobs.push(jobView(20, null));
  const sent = page.settle({ jobs: [3, 20] });
  expect(rowsIn(sent)).toEqual([20]);
  expect(partsIn(sent)).toEqual(["status", "progress"]);
  const again = page.settle({ reset: true });
  expect([rowsIn(again), partsIn(again)]).toEqual([[], []]);
});

test("a page that follows every change ends up as one that is opened at the end", () => {
  const edit = fc.oneof(
    { weight: 6, arbitrary: fc.record({ speed: fc.integer({ min: 90, max: 120 }), size: fc.nat(60) }) },
    fc.constantFrom("fail", "clean", "reread"),
  );
  const property = fc.property(fc.array(edit, { maxLength: 25 }), (edits) => {
    const results = syntheticResults();
    const { jobs } = results.data;
    const page = follow(results);
    for (const next of edits) {
      if (next === "clean") jobs.length = 0;
      if (next === "clean" || next === "reread") {
        page.settle({ reset: true });
        continue;
      }
      const ordinal = jobs.push(jobView(jobs.length, null, { state: "running", reason: null, commit: null })) - 1;
      page.settle({ jobs: [ordinal] });
      jobs[ordinal] = jobView(ordinal, next === "fail" ? null : next);
      page.settle({ jobs: [ordinal] });
    }
    expect(page.model()).toEqual(follow(results).model());
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("an experiment that has not run, or cannot be read, says so and comes back whole", () => {
  expect(follow(null).first).toEqual([{ type: "empty", name: "default", problem: null }]);
  const unstarted = syntheticResults({ status: { root: null, state: "stopped" } });
  expect(follow(unstarted).first).toMatchObject([{ type: "empty" }]);

  const page = follow(syntheticResults({ jobs: rising(3) }));
  page.source.problem = "The objectives have changed.";
  expect(page.settle().at(-1)).toMatchObject({ type: "empty", problem: "The objectives have changed." });
  page.source.problem = null;
  expect(rowsIn(page.settle())).toEqual([0, 1, 2]);
});

test("the detail follows the best until something is selected, and a commit means the job that was measured", () => {
  const twin = jobView(3, null, { reason: "duplicate", commit: commitOf(1) });
  const page = follow(syntheticResults({ jobs: [...rising(3), twin] }));
  const detailAfter = (selection) => {
    page.feed.select(selection);
    page.settle();
    return page.model().detail;
  };
  expect(detailAfter(null)).toMatchObject({ ordinal: 2, chosen: false });
  expect(detailAfter({ commit: commitOf(1) })).toMatchObject({ ordinal: 1, chosen: true });
  expect(detailAfter({ commit: commitOf(-1) })).toMatchObject({ ordinal: -1, metrics: { speed: 100 } });
  expect(detailAfter({ ordinal: 3 })).toMatchObject({ job: { reason: "duplicate" } });
  expect(detailAfter({ ordinal: 99 })).toMatchObject({ ordinal: 2, chosen: false });
  expect(page.model().rows.get(3)).toMatchObject({ outcome: "skipped", values: null });
});

test("a lineage leads to the root and tells mates, migrants and inspirations apart", () => {
  const jobs = rising(5);
  const [base, mate, migrant, muse] = [0, 1, 2, 3].map(commitOf);
  Object.assign(jobs[4], { base, parents: [base, mate], inspirations: [muse, migrant], migrant, donorIsland: "far" });
  expect(follow(syntheticResults({ jobs })).model().detail.lineage).toEqual([
    {
      ordinal: 4,
      influences: [
        { kind: "mate", ordinal: 1, island: null },
        { kind: "inspiration", ordinal: 3, island: null },
        { kind: "migration", ordinal: 2, island: "far" },
      ],
    },
    { ordinal: 0, influences: [] },
    { ordinal: -1, influences: [] },
  ]);
  const chain = rising(500).map((job) => ({ ...job, base: commitOf(job.ordinal - 1) }));
  expect(follow(syntheticResults({ jobs: chain })).model().detail.lineage).toHaveLength(12);
});

test.each([
  null,
  { type: "command", command: "workbench.action.terminal.new" },
  { type: "run", action: "clean" },
  { type: "act", action: "apply", ordinal: "HEAD" },
  { type: "act", action: "apply", ordinal: 1, commit: "main" },
  { type: "act-on-shrunk", action: "apply", commit: "main" },
  { type: "select", ordinal: 0.5 },
  { type: "export", ordinals: ["length"] },
])("the page's message %j is refused", (message) => {
  expect(pageMessage.safeParse(message).success).toBe(false);
});

test("a path cannot break out of the page's markup", () => {
  const html = pageHtml({
    script: "a.js",
    styles: "a.css",
    cspSource: "'self'",
    experiment: '/a"><script>&/loreley.json',
  });
  expect(html).toContain('data-experiment="/a&#34;&#62;&#60;script&#62;&#38;/loreley.json"');
  expect(html).toContain("default-src 'none'");
});
