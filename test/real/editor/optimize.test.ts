import { expect, test } from "vitest";
import { project } from "../../support/optimize";
import { eventually, useEditor } from "./fixture";

const editor = useEditor({ settings: { "loreley.processes": 1 } });

test("Optimize goes from a benchmark to a branch, and one action makes that branch again", async () => {
  const { repo, agentCommand } = project();
  repo.commit({ Makefile: "all:\ntest:\n\tsh test.sh\n" });
  const window = await editor.open(repo.dir);
  await window.command("Loreley: Optimize...");
  await window.asked("Optimize");
  await window.pick("sh bench.sh");
  await window.asked("Who should edit");
  await window.answer("A command of your own");
  await window.page.getByText("reads the prompt on standard input").first().waitFor();
  await window.answer(agentCommand);
  await eventually(() => window.page.locator(".dialog-message-detail").allInnerTexts(), 120_000).toEqual([
    expect.stringMatching(/Aim: lower cost.*Check: make && make test.*test\.sh.*Cost: 24 calls/s),
  ]);
  await window.screenshot(".cache/editor/optimize-plan.png");
  expect(repo.exists("loreley.json")).toBe(false);
  await window.press("Start");

  await eventually(() => window.notifications(), 240_000).toContainEqual(
    expect.stringMatching(/Verified gain: cost -50\.0%\. The branch loreley\/.* has 2 commits/),
  );
  await window.webview().getByRole("heading", { name: "Halve both costs" }).waitFor();
  await window.screenshot(".cache/editor/optimize-result.png");
  const subjects = () => repo.git("log", "--format=%s", "--branches=loreley", "^main");
  expect(subjects()).toBe("Halve b\nHalve a");

  await window.command("Loreley: Save as Web Page...");
  await window.asked("Save as Web Page");
  await window.answer();
  await eventually(() => window.notifications()).toContainEqual(expect.stringContaining("Saved default-report.html"));
  expect(repo.read("default-report.html")).toContain('["+","B=30"]');

  repo.git("branch", "-D", repo.git("branch", "--list", "loreley/*").trim());
  await window.command("Loreley: Prove and Branch the Best");
  await eventually(subjects).toBe("Halve b\nHalve a");
});
