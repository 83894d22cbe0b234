import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../../support/optimize";
import { tuningRepository } from "../../support/repository";
import { startScriptedModel } from "../../support/scripted-model.mjs";
import { eventually, useEditor } from "./fixture";

const editor = useEditor({ settings: { "loreley.processes": 1, "loreley.afterInterruption": "resume" } });

test("Optimize goes on after a reload, is handed over, outlives its window, and the next window has the result", async () => {
  const { repo, agentCommand } = project();
  onTestFinished(async () => void (await repo.loreley("stop", "--now")));
  repo.configure({
    objectives: [{ name: "cost", direction: "min" }],
    evaluator: { command: "sh bench.sh", check: "sh test.sh" },
    agents: [{ type: "command", command: agentCommand }],
    budget: { agentCalls: 2 },
  });
  repo.write({ "../hold": "" });
  const window = await editor.open(repo.dir);
  await window.command("Loreley: Optimize...");
  await window.pick("Go on with loreley.json");
  await window.page.getByText("Start and Keep Running").waitFor();
  await window.screenshot(".cache/editor/keep-running-plan.png");
  await window.press("Start");
  await eventually(() => repo.exists("../held")).toBe(true);

  rmSync(repo.path("../held"));
  repo.write({ "../hold": "" });
  await window.reload();
  await eventually(() => repo.exists("../held")).toBe(true);

  await window.command("Loreley: Keep Running When This Window Closes");
  await eventually(() => window.notifications()).toEqual([expect.stringContaining("You can close this window")]);
  await window.screenshot(".cache/editor/keep-running.png");
  await window.page.close();
  expect(await repo.json("attach")).toMatchObject({ verdict: "improved", subjects: ["Halve a", "Halve b"] });

  const morning = await editor.open(repo.dir);
  await eventually(() => morning.notifications()).toEqual([expect.stringMatching(/Verified gain: cost -50\.0%/)]);
  await morning.screenshot(".cache/editor/keep-running-morning.png");
});

test("a stored key reaches a detached run and no file, and the editor's own model is refused", async () => {
  const model = await startScriptedModel(() => ({ hang: true }));
  onTestFinished(model.close);
  const agents = [{ type: "openai", model: "scripted", baseUrl: `${model.url}/v1` }];
  const repo = tuningRepository({ agents, genes: {} });
  onTestFinished(async () => void (await repo.loreley("stop", "--now")));
  const window = await editor.open(repo.dir);
  await window.command("Loreley: Set API Key");
  await window.asked("Set API Key");
  await window.answer("made-up-key-1234");
  await window.page.getByText("The next run will use this key").waitFor();
  await window.command("Loreley: Keep Running When This Window Closes");
  await eventually(() => model.requests[0]?.headers.authorization).toBe("Bearer made-up-key-1234");
  expect((await repo.json("status")).detached).toMatchObject({ work: "run", isLive: true });
  expect(spawnSync("grep", ["-rl", "made-up-key", repo.outside]).status).toBe(1);
  await window.command("Loreley: Stop Experiment Now");
  await eventually(() => window.notifications()).toContainEqual(expect.stringContaining("The experiment stopped"));

  repo.configure({ ...JSON.parse(repo.read("loreley.json")), agents: [{ type: "vscode" }] });
  await window.command("Loreley: Keep Running When This Window Closes");
  await eventually(() => window.notifications()).toContainEqual(expect.stringContaining("cannot outlive its window"));
});
