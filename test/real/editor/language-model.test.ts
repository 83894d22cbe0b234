import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from "vitest";
import { shrinkingRepository } from "../../agents/project";
import { type Editor, startEditor } from "./editor";

let editor: Editor;
beforeAll(async () => {
  const extraExtensions = [join(import.meta.dirname, "language-model-provider")];
  editor = await startEditor({ packageDir: inject("packageDir"), extraExtensions });
});
afterAll(() => editor?.close());

async function startWith(agent) {
  const agents = [{ type: "vscode", ...agent }];
  const repo = shrinkingRepository({ agents, archive: { warmupJobs: 1 }, budget: { agentCalls: 1 } });
  const window = await editor.open(repo.dir);
  onTestFinished(() => window.page.close());
  await window.command("Loreley: Start Experiment");
  const state = async () => /"state": ?"(\w+)"/.exec((await repo.loreley("status", "--json")).stdout)?.[1];
  return {
    repo,
    window,
    reaches: (wanted) => expect.poll(state, { timeout: 90_000, interval: 1000 }).toBe(wanted),
    says: (text) => expect.poll(async () => (await window.notifications()).join(), { timeout: 90_000 }).toContain(text),
  };
}

describe("the vscode agent", { timeout: 300_000 }, () => {
  it("measures its work, and takes an experiment to an admitted elite", async () => {
    const { repo, reaches } = await startWith({ model: "scripted/editing" });
    await reaches("finished");
    const elite = (await repo.json("elites")).find(({ objectives }) => objectives.bytes === 19);
    expect(repo.git("log", "-1", "--format=%s", elite.commit)).toBe("Shorten a");
    expect((await repo.loreley("logs", "0")).stdout).toContain("The tool said: It passes.\nbytes = 19, your start 35");
  });

  it("is refused an edit of a protected file", async () => {
    const { repo, reaches } = await startWith({ model: "trespassing" });
    await reaches("finished");
    expect(await repo.json("jobs")).toMatchObject([{ reason: "no-change" }]);
  });

  it("fails the job when its model hangs", async () => {
    const { repo, reaches } = await startWith({ model: "hanging", timeoutSeconds: 8 });
    await reaches("finished");
    expect(await repo.json("jobs")).toMatchObject([{ reason: "agent-failed" }]);
  });

  it("stops with the remedy when the quota is spent", async () => {
    const { repo, says } = await startWith({ model: "spent" });
    await says("Raise the quota");
    expect(await repo.json("jobs")).toMatchObject([{ state: "pending" }]);
  });

  it("pauses the run at a rate limit", async () => {
    const { repo, reaches } = await startWith({ model: "throttled" });
    await reaches("paused");
    await repo.loreley("stop", "--now");
    await reaches("stopped");
    expect(await repo.json("jobs")).toMatchObject([{ state: "pending" }]);
  });

  it("does not start without permission, or with a model that is not there", async () => {
    const { repo, window, says } = await startWith({ model: "refusing" });
    await says("Allow Loreley to use the model");
    repo.configure({ ...JSON.parse(repo.read("loreley.json")), agents: [{ type: "vscode", model: "absent" }] });
    await window.command("Loreley: Start Experiment");
    await says("scripted/editing");
  });
});
