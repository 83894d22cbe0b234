import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { makeRepository } from "../../support/repository";
import { eventually, useEditor } from "./fixture";

const editor = useEditor({ settings: { "loreley.processes": 1 } });

test("set-up asks for genes, the dashboard ranks them, and a later constant leads to a new experiment", async () => {
  const conf = "cache 64mb\nthreads 8\ncompress no\npolicy lru\n";
  const repo = makeRepository({
    "server.conf": conf,
    "bench.sh": `awk '{ v[$1] = $2 } END { print "METRIC latency_ms=" 20 + 800 / v["cache"] + (v["threads"] - 14) ^ 2 / 30 + 3 * (v["compress"] == "no") + 5 * (v["policy"] == "random") }' server.conf\n`,
  });
  const window = await editor.open(repo.dir);
  await window.showSidebar();
  await window.press("Set up this repository");
  await window.asked("Goal");
  await window.answer();
  await window.asked("Check");
  await window.pick("No check");
  await window.asked("Benchmark");
  await window.answer("sh bench.sh");
  for (const question of ["Objectives", "Direction"]) {
    await window.asked(question);
    await window.answer();
  }
  await window.asked("Agent");
  await window.pick("No agent");
  await window.asked("a file with values");
  await window.pick("server.conf");
  await window.asked("Tick the values");
  await eventually(() => window.choices()).toContainEqual(expect.stringMatching(/^cache ?now 64mb · try 16 to 256 mb/));
  for (const key of ["cache", "threads", "compress", "policy"]) await window.pick(key);
  await window.screenshot(".cache/editor/tick-values.png");
  await window.answer();
  await window.asked("Tune policy, now lru");
  await window.answer("lru, lfu, random");
  await window.asked("another file");
  await window.pick("Done");
  await window.asked("Budget");
  await window.answer("30");
  await window.press("Start Experiment");
  await eventually(() => window.statusBar(), 180_000).toMatch(/^Loreley 30\/30 jobs/);

  await window.command("Loreley: Open Dashboard");
  const panel = window.webview().locator("#importance");
  await eventually(() => panel.locator("figcaption code").allInnerTexts()).toSatisfy((names) => names[0] === "cache");
  expect(await panel.getByRole("img", { name: /^compress\./ }).getAttribute("aria-label")).toMatch(/true: -\d/);
  await panel.scrollIntoViewIfNeeded();
  await window.screenshot(".cache/editor/importance.png");

  repo.commit({ "server.conf": `${conf}backlog 100\n` });
  await window.openFile("server.conf:5:10");
  await eventually(() => window.activeTab()).toBe("server.conf");
  await window.command("Loreley: Tune This Constant");
  await window.asked("Tune backlog, now 100");
  await window.answer();
  await window.press("Continue as New Experiment");
  await eventually(() => parse(repo.read("loreley.json"))).toMatchObject({ name: "default-2", startFrom: ["default"] });
  await window.command("Loreley: Start Experiment");
  await eventually(() => repo.json("jobs").catch(() => [])).toContainEqual(
    expect.objectContaining({ operator: "start", state: "succeeded" }),
  );
  await repo.json("stop", "--now");
});
