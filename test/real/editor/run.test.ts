import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { openFolder, TUNING, tuningRepository } from "../../support/repository";
import { eventually, useEditor } from "./fixture";

const editor = useEditor({ settings: { "loreley.processes": 2 } });

const finishedJobs = async (window) => Number(/(\d+)\/\d+ jobs/.exec(await window.statusBar())?.[1] ?? -1);

function installedWorkers() {
  const processes = execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).split("\n");
  return processes.filter((line) => line.includes(editor.running().home) && line.includes("worker.js"));
}

test("the example runs from the palette, shows its elites, and resumes after a reload", async () => {
  const repo = openFolder();
  expect((await repo.loreley("init", repo.dir, "--example", "circle-packing")).code).toBe(0);
  // A short warm-up, and a budget that outlasts the test.
  repo.configure({ ...parse(repo.read("loreley.json")), archive: { warmupJobs: 3 }, budget: { jobs: 5000 } });
  const window = await editor.open(repo.dir);

  await window.command("Loreley: Start Experiment");
  await eventually(() => window.tree("Elites")).toMatch(/^east \| \d+ cells? · \d+ elites?\nwest \| \d+ cell/m);
  expect(await window.statusBar()).toMatch(/^Loreley \d+\/5000 jobs/);
  expect(installedWorkers()).toHaveLength(2);
  await window.command("Loreley: Pause Experiment");
  await eventually(() => window.tree("Jobs")).toMatch(/^Running \| 0/);

  await window.row("Elites", /^Front/).click();
  await window.row("Elites", /^east/).click();
  await window.row("Elites", /^Cell \d+sum_radii [+-]/).click();
  await window.row("Elites", /^sum_radii [+-].* · work /).click();
  await eventually(() => window.activeTab()).toMatch(/^params\.json \(root ↔ #\d+\)$/);
  await window.page.locator(".monaco-diff-editor .editor.modified .line-insert").first().waitFor();
  expect(await window.editorText()).toContain('"stepSize"');

  await window.command("Loreley: Open Dashboard");
  await eventually(() => window.webview().locator("#maps .cell").count()).toBeGreaterThan(1);

  const beforeReload = await finishedJobs(window);
  await window.command("Loreley: Resume Experiment");
  await eventually(() => finishedJobs(window)).toBeGreaterThan(beforeReload);
  await window.reload();
  await eventually(installedWorkers).toEqual([]);
  await eventually(async () => (await repo.json("status")).state).toBe("stopped");
  const { jobs } = await repo.json("status");
  expect(jobs.total - jobs.unfinished).toBeGreaterThan(beforeReload);
  await eventually(() => finishedJobs(window)).toBe(jobs.total - jobs.unfinished);
  await eventually(() => window.webview().locator("#maps .cell").count()).toBeGreaterThan(1);

  await eventually(() => window.notifications()).toEqual([expect.stringContaining("The run was interrupted")]);
  await window.press("Go On");
  await eventually(() => finishedJobs(window)).toBeGreaterThan(jobs.total);
  await window.command("Loreley: Stop Experiment");
  await eventually(() => window.notifications()).toEqual([
    expect.stringMatching(/^The experiment stopped after \d+\/5000 jobs\. Best is #\d+: sum_radii \+/),
  ]);
  expect(installedWorkers()).toEqual([]);
  expect(repo.git("status", "--porcelain")).toBe(" M loreley.json");
});

test("a run in a terminal shows live, is never started twice, and is steered from the editor", async () => {
  const repo = tuningRepository();
  const gate = join(repo.outside, "gate");
  const wait = `while [ "$LORELEY_JOB" -ge 6 ] && [ ! -e '${gate}' ]; do sleep 0.2; done`;
  repo.configure({ ...TUNING.config, evaluator: { command: `${wait}; sh score.sh` }, budget: { jobs: 500 } });
  const window = await editor.open(repo.dir);
  await window.showSidebar();
  await window.page.getByText("This experiment has not run yet").waitFor();

  const run = repo.start(["run", "--processes", "1"]);
  await eventually(() => window.tree("Jobs")).toMatch(/^Running \| 1.*\n {2}#6 \S+ \| measuring · \d+ s/);
  expect(await window.statusBar()).toMatch(/^Loreley 6\/500 jobs/);
  await window.command("Loreley: Extend Budget...");
  await window.page.getByText("6 of 500 are used").first().waitFor();
  await window.page.keyboard.press("Escape");
  await window.command("Loreley: Start Experiment");
  await eventually(() => window.notifications()).toContainEqual(
    expect.stringContaining("already running in a terminal"),
  );
  expect(installedWorkers()).toEqual([]);

  const config = repo.read("loreley.json");
  repo.write({ "loreley.json": '{ "half an edit' });
  await window.reload();
  await eventually(() => window.statusBar()).toMatch(/^Loreley 6\/500 jobs/);
  await window.command("Loreley: Stop Experiment");
  await eventually(() => window.notifications()).toContainEqual(expect.stringContaining("Finishing the running jobs"));
  await eventually(() => window.statusBar()).toMatch(/^Loreley stopping 6\/500 jobs/);
  expect(await window.page.getByRole("button", { name: /^(Pause|Resume) Experiment/ }).count()).toBe(0);
  repo.write({ "loreley.json": config });
  writeFileSync(gate, "");
  expect((await run.exited).code).toBe(0);
  await eventually(() => window.statusBar()).toMatch(/^Loreley 7\/500 jobs/);
  await eventually(() => window.tree("Jobs")).not.toContain("Running");

  rmSync(gate);
  await window.command("Loreley: Run in Terminal");
  await eventually(() => window.tree("Jobs")).toMatch(/#7 \S+ \| measuring/);
  await eventually(() => window.page.locator(".xterm-rows").innerText()).toMatch(/7\/500/);
  await window.command("Loreley: Stop Experiment");
  await window.page.getByRole("link", { name: "Stop now" }).click();
  await eventually(installedWorkers).toEqual([]);
  await eventually(() => repo.json("status")).toMatchObject({ state: "stopped" });

  repo.write({ ".git/loreley/default/experiment.db": "Not a database." });
  await eventually(() => window.tree("Elites")).toContain("Repair Results");
  await window.row("Elites", /^Repair Results/).click();
  await eventually(() => window.notifications()).toContainEqual(expect.stringContaining("Repaired."));
  await eventually(() => window.statusBar()).toMatch(/^Loreley 7\/500 jobs/);
});

test("of two windows only one writes, and the other takes over once the first has closed", async () => {
  const repo = tuningRepository();
  const gate = join(repo.outside, "gate");
  const wait = `while [ "$LORELEY_JOB" -ge 6 ] && [ ! -e '${gate}' ]; do sleep 0.2; done`;
  repo.configure({ ...TUNING.config, evaluator: { command: `${wait}; sh score.sh` } });
  const workspace = join(repo.outside, "second.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: [{ path: repo.dir }] }));
  const first = await editor.open(repo.dir);
  await first.command("Loreley: Start Experiment");
  await eventually(() => finishedJobs(first)).toBe(6);

  const second = await editor.open(workspace);
  await eventually(() => finishedJobs(second)).toBe(6);
  await second.command("Loreley: Start Experiment");
  await eventually(() => second.notifications()).toContainEqual(expect.stringContaining("or another window"));
  expect(installedWorkers()).toHaveLength(2);

  await first.page.bringToFront();
  await first.navigatedBy(() => first.command("Workspaces: Close Workspace"));
  await eventually(installedWorkers).toEqual([]);
  writeFileSync(gate, "");
  await second.page.bringToFront();
  await second.command("Loreley: Start Experiment");
  await eventually(() => repo.json("status")).toMatchObject({ state: "finished", jobs: { total: 12, unfinished: 0 } });
});
