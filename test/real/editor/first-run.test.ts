import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, inject, onTestFinished, test } from "vitest";
import { makeRepository, openFolder, TUNING, tuningRepository } from "../../support/repository";
import { eventually, useEditor } from "./fixture";

const editor = useEditor({ extraExtensions: ["test/real/editor/spy"], settings: { "loreley.processes": 1 } });

function spied(): string[] {
  const log = join(editor.running().home, "spy.log");
  return existsSync(log) ? [...new Set(readFileSync(log, "utf8").trim().split("\n"))].sort() : [];
}

test("a repository without Loreley costs nothing, and set-up takes it to a first elite", async () => {
  const repo = makeRepository({
    "package.json": JSON.stringify({ scripts: { test: "sh test/check.sh", bench: "sh bench.sh" } }),
    "test/check.sh": ". ./tune.sh\n",
    "tune.sh": "# The size of a batch.\nBATCH=16\n",
    "bench.sh": '. ./tune.sh\necho "METRIC latency_ms=$((1000 / BATCH))"\n',
  });
  const window = await editor.open(repo.dir);
  await eventually(spied).toEqual(["watching"]);
  await window.showSidebar();
  await window.page.getByText("Try an example").waitFor();
  expect(spied()).toEqual(["watching"]);
  expect(await window.statusBar()).toBe("");

  await window.press("Set up this repository");
  await window.asked("Goal");
  await window.answer("Lower the latency.");
  await window.asked("Check");
  await eventually(() => window.choices()).toContainEqual(expect.stringMatching(/^npm (run )?test/));
  await window.answer("sh test/check.sh");
  await window.asked("Benchmark");
  await eventually(() => window.choices()).toContainEqual(expect.stringMatching(/^npm run.* bench/));
  await window.answer("sh missing.sh");
  await window.asked("exited with");
  await window.answer("sh bench.sh");
  await window.asked("Objectives");
  await eventually(() => window.choices()).toEqual([
    "latency_msnow 62",
    ...[/^wall_ms/, /^cpu_ms/, /^peak_rss_mb/].map((name) => expect.stringMatching(name)),
  ]);
  await window.answer();
  await window.asked("Direction");
  await eventually(() => window.choices()).toEqual(["Less latency_ms is better", "More latency_ms is better"]);
  await window.answer();
  await window.asked("Agent");
  await window.pick("A command of your own");
  await window.page.getByText("reads the prompt on standard input").first().waitFor();
  await window.answer("echo BATCH=$((20 + LORELEY_JOB)) >tune.sh");
  await window.asked("Protected Paths");
  await window.answer();
  await window.asked("Budget");
  await window.answer("2");
  await eventually(() => window.activeTab()).toBe("loreley.json");
  expect(parse(repo.read("loreley.json"))).toMatchObject({
    goal: "Lower the latency.",
    objectives: [{ name: "latency_ms", direction: "min" }],
    evaluator: { check: "sh test/check.sh", command: "sh bench.sh" },
    protected: expect.arrayContaining(["test/**", "bench.sh"]),
    budget: { agentCalls: 2 },
  });

  await window.press("Start Experiment");
  await eventually(() => window.tree("Elites")).toMatch(/^ {2}latency_ms -24\.2% \| #1/m);
  expect(spied()).toEqual(["database", "process", "watching"]);

  await window.openFile("tune.sh:2:8");
  await eventually(() => window.activeTab()).toBe("tune.sh");
  await window.command("Loreley: Tune This Constant");
  await window.asked("Tune BATCH, now 16");
  await window.answer("8 to 128");
  await eventually(() => parse(repo.read("loreley.json")).genes).toEqual({
    "tune.sh": { BATCH: { type: "int", min: 8, max: 128, log: true } },
  });
  expect(repo.read("loreley.json")).toContain("// What the agents should achieve.");
});

test("a config has completion, hovers and inline errors, and each folder of a workspace gets its own result", async () => {
  const repo = tuningRepository();
  repo.write({ "typo.loreley.json": JSON.stringify({ seeed: 1, ...TUNING.config }, null, 2) });
  const [withoutGit, withoutCommits] = [openFolder("without-git"), openFolder("without-commits")];
  withoutCommits.git("init", "--quiet");
  for (const folder of [withoutGit, withoutCommits]) folder.configure(TUNING.config);
  const workspace = join(repo.outside, "all.code-workspace");
  const folders = [repo, withoutGit, withoutCommits].map(({ dir }) => ({ path: dir }));
  writeFileSync(workspace, JSON.stringify({ folders }));
  const window = await editor.open(workspace);
  await window.showSidebar();

  for (const [experiment, problem] of [
    ["without-git/loreley.json", "is not in a git repository"],
    ["without-commits/loreley.json", "has no commits yet"],
    ["repo/typo.loreley.json", 'did you mean "seed"?'],
  ]) {
    await window.command("Loreley: Switch Experiment...");
    await window.pick(experiment);
    await window.view("Elites").getByText(problem).waitFor();
  }

  await window.row("Elites", "Open Config").click();
  await window.page.locator(".squiggly-error").waitFor();
  await window.page.locator(".view-line").getByText('"objectives"').hover();
  await window.page.locator(".monaco-hover", { hasText: "The metrics to improve" }).waitFor();
  await window.command("Problems: Focus on Problems View");
  await eventually(() => window.page.locator(".markers-panel .marker-message-line").allInnerTexts()).toEqual([
    expect.stringContaining('"seeed" is not a known key; did you mean "seed"?'),
  ]);
  await window.page.locator(".view-line").getByText('"seeed"').dblclick();
  await window.page.keyboard.type("migr");
  await window.page.keyboard.press("Control+Space");
  await window.page.locator(".suggest-widget .monaco-list-row", { hasText: "migrationIntervalJobs" }).click();
  await eventually(() => window.page.locator(".squiggly-error").count()).toBe(0);

  await window.command("Loreley: Start Experiment");
  await window.pick("repo/loreley.json");
  await eventually(() => window.statusBar()).toMatch(/^Loreley 12\/12 jobs/);
  expect([repo.exists(".loreley/default"), repo.exists(".loreley/typo")]).toEqual([true, false]);
});

test("tuning a constant needs no config, and a root that cannot be measured says why", async () => {
  const repo = makeRepository({ "params.env": TUNING.files["params.env"] });
  // The trial run finds this file, but the root does not hold it.
  repo.write({ "score.sh": TUNING.files["score.sh"] });
  const window = await editor.open(repo.dir);
  await window.openFile("params.env:1:3");
  await eventually(() => window.activeTab()).toBe("params.env");
  await window.command("Loreley: Tune This Constant");
  await window.asked("Tune X, now 50");
  await window.answer();
  await window.asked("Check");
  await window.pick("No check");
  await window.asked("Benchmark");
  await window.answer("sh score.sh");
  await window.asked("Commit score.sh first");
  await window.pick("Go on without it");
  for (const question of ["Objectives", "Direction"]) {
    await window.asked(question);
    await window.answer();
  }
  await window.asked("Budget");
  await window.answer("3");
  await window.press("Start Experiment");
  await window.view("Elites").getByText("is not committed: score.sh").waitFor();
  await window.row("Elites", "Show the Log").click();
  await eventually(() => window.editorText()).toMatch(/score\.sh: No such file/);

  // Each new error takes the place of the last, and leads to its key.
  repo.commit({ "score.sh": repo.read("score.sh") });
  const config = repo.read("loreley.json");
  const startWith = async (text) => {
    repo.write({ "loreley.json": text });
    await window.view("Elites").getByText("This experiment has not run yet").waitFor();
    await window.press("Start experiment");
  };
  for (const [right, wrong, problem] of [
    ['"X"', '"Z"', 'does not set "Z"'],
    ['"gain"', '"gian"', "Correct the name in the config"],
  ]) {
    const text = config.replace(right, wrong);
    await startWith(text);
    await window.view("Elites").getByText(problem).waitFor();
    await eventually(() => window.notifications()).toEqual([expect.stringContaining(problem)]);
    await window.row("Elites", "Open Config").click();
    const line = text.split("\n").findIndex((one) => one.includes(wrong)) + 1;
    await window.page.locator(".statusbar-item", { hasText: `Ln ${line},` }).waitFor();
  }

  await startWith(config);
  await eventually(() => window.statusBar()).toMatch(/^Loreley 3\/3 jobs/);
});

test("an empty workspace offers examples and templates, which open ready to start", async () => {
  const { dir, outside } = openFolder();
  const window = await editor.open(dir);
  await window.command("Loreley: Start Experiment");
  await window.asked("no experiment yet");
  await eventually(() => window.choices()).toContainEqual(expect.stringContaining("Set up this repository"));
  await window.pick("Try an example");
  await window.pick("circle-packing");
  await window.page.getByText("The folder of the new repository").first().waitFor();
  const opening = window.page.context().waitForEvent("page");
  await window.answer(join(outside, "demo"));
  const demo = await opening;
  onTestFinished(() => demo.close());
  await demo.getByText("This experiment has not run yet").waitFor();
  expect(existsSync(join(outside, "demo/solver.js"))).toBe(true);
  await demo.close();

  await window.command("Loreley: Start from a Template...");
  await window.pick("model-routing");
  await window.page.getByText("The folder of the new repository").first().waitFor();
  const openingTemplate = window.page.context().waitForEvent("page");
  await window.answer(join(outside, "routing"));
  await (await openingTemplate).close();
  expect(parse(readFileSync(join(outside, "routing/loreley.json"), "utf8")).strategy).toBe("generational");
});

test("a stored key reaches the server for which it was stored, and no other", async () => {
  const keysSeen = [[], []];
  const [first, second] = await Promise.all(
    keysSeen.map(async (seen) => {
      const server = createServer((request, response) => {
        seen.push(request.headers.authorization);
        response.writeHead(401).end("{}");
      }).listen(0, "127.0.0.1");
      onTestFinished(() => void server.close());
      await once(server, "listening");
      return {
        agents: [{ type: "openai", model: "scripted", baseUrl: `http://127.0.0.1:${server.address().port}/v1` }],
      };
    }),
  );
  const repo = tuningRepository({ ...first, genes: {} });
  const window = await editor.open(repo.dir);
  await window.command("Loreley: Set API Key");
  await window.asked("Set API Key");
  await window.answer("made-up-key-1234");
  await window.page.getByText("The next run will use this key").waitFor();
  await window.command("Loreley: Start Experiment");
  await eventually(() => window.notifications()).toEqual([expect.stringContaining("401")]);
  expect(keysSeen[0][0]).toBe("Bearer made-up-key-1234");

  repo.configure({ ...TUNING.config, ...second, genes: {} });
  await window.command("Loreley: Start Experiment");
  await eventually(() => keysSeen[1].length).toBeGreaterThan(0);
  // The scratch folder cannot be removed while the run still writes to it.
  await eventually(async () => (await repo.json("status")).state).toBe("failed");
  expect(keysSeen[1].join()).not.toContain("made-up-key");
});

test("the extension's page has no dead link or picture, and the manual opens with its pictures and links", async () => {
  const window = await editor.open(openFolder().dir);
  await window.command("View: Show Extensions");
  await window.page.locator(".extension-list-item", { hasText: "Improves a git repository" }).click();
  const page = window.webview();
  await page.getByText("Loreley: Open the Manual").waitFor();
  expect(await page.locator('img, a:not([href="#"])').count()).toBe(0);
  await window.command("View: Close All Editors");

  await window.command("Loreley: Open the Manual");
  const picture = page.locator("img").first();
  await eventually(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await page.getByRole("link", { name: "tutorial" }).click();
  await page.getByRole("heading", { name: "Get something to improve" }).waitFor();
});

test("the .vsix is small", () => {
  expect(statSync(join(inject("packageDir"), "loreley.vsix")).size).toBeLessThan(4_500_000);
});
