import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeRepository } from "../../support/repository";
import { eventually, useEditor } from "./fixture";

const editor = useEditor({ settings: { "loreley.processes": 1 } });

const HOSTILE = "<img src=x onerror=alert(1)> $(zap) [go](command:x)";
const visible = (text: string) => text.replaceAll("\u200b", "");

/** A scripted agent: job N raises the score to 11 + N and adds a file; job 1 breaks the check. */
function agentRepository(agentCalls: number) {
  const repo = makeRepository({
    "score.txt": "10\n",
    "summary.txt": `${HOSTILE}\n`,
    "agent.sh": [
      'cat >"$1/prompt-$LORELEY_JOB"',
      'while [ -e "$1/hold" ]; do sleep 0.2; done',
      "echo $((11 + LORELEY_JOB)) >score.txt",
      'echo "note $LORELEY_JOB" >notes.txt',
      '[ "$LORELEY_JOB" != 1 ] || echo broken >score.txt',
      "cat summary.txt",
    ].join("\n"),
  });
  const config = {
    goal: "Raise the score.",
    objectives: [{ name: "score", direction: "max" }],
    evaluator: {
      check: "grep -q '^[0-9]' score.txt || { echo the score is no number; exit 1; }",
      command: 'echo "METRIC score=$(cat score.txt)"',
    },
    agents: [{ type: "command", command: `sh agent.sh '${repo.outside}'` }],
    archive: { warmupJobs: 3 },
    budget: { agentCalls },
  };
  repo.configure(config);
  return { repo, config };
}

test("an elite is read, compared, branched and applied, and an agent's words stay text", async () => {
  const { repo } = agentRepository(3);
  await repo.json("run", "--processes", "1");
  const [{ commit: best }] = await repo.json("front");
  const window = await editor.open(repo.dir);
  await window.showSidebar();
  const elite = window.row("Elites", "score +30.0%");

  await eventually(async () => visible(await window.tree("Elites"))).toContain(`  score +30.0% | #2 ${HOSTILE}`);
  await elite.hover();
  const hover = window.page.locator(".monaco-hover", { hasText: "Not verified yet" });
  expect(visible(await hover.innerText())).toContain(HOSTILE);
  for (const part of [hover, elite]) expect(await part.locator("img, .codicon-zap, a[data-href]").count()).toBe(0);

  await elite.click();
  await eventually(() => window.page.locator(".multiDiffEntry:visible").count()).toBe(2);
  await eventually(() => window.editorText()).toContain("note 2");

  await window.row("Jobs", "#1 check-failed").click();
  await eventually(() => window.editorText()).toContain("the score is no number");
  await window.contextMenu(window.row("Jobs", "#1 check-failed"), "Compare with Parent");
  await eventually(() => window.activeTab()).toContain("root ↔ #1");

  await window.contextMenu(elite, "Compare with Another Elite");
  await window.asked("Compare #2 with");
  await window.pick("score +10.0%");
  await eventually(() => window.activeTab()).toContain("#0 ↔ #2");

  await window.contextMenu(elite, "Copy Commit Hash");
  await eventually(() => window.page.evaluate("navigator.clipboard.readText()")).toBe(best);

  await window.command("Loreley: Create Branch...");
  await window.asked("Choose an elite");
  await eventually(async () => visible((await window.choices()).join())).toContain(HOSTILE);
  await window.pick("score +30.0%");
  await window.asked("Create a Branch of #2");
  await window.answer("faster");
  await eventually(() => window.notifications()).toContain("Created the branch faster.");
  expect(repo.git("rev-parse", "faster")).toBe(best);

  repo.write({ "score.txt": "mine\n" });
  await window.contextMenu(elite, "Apply to Working Tree");
  await eventually(() => window.notifications()).toContainEqual(
    expect.stringContaining("edits to score.txt would be overwritten"),
  );
  expect([repo.read("score.txt"), repo.exists("notes.txt")]).toEqual(["mine\n", false]);
  repo.git("checkout", "score.txt");
  await window.contextMenu(elite, "Apply to Working Tree");
  await eventually(() => window.notifications()).toContainEqual(expect.stringContaining("Applied #2 to 2 files"));
  expect([repo.read("score.txt"), repo.read("notes.txt")]).toEqual(["13\n", "note 2\n"]);
  await window.command("Loreley: Apply to Working Tree");
  await window.pick("score +10.0%");
  await eventually(() => window.notifications()).toContainEqual(
    expect.stringContaining("Applied #0 to 2 files, in place of the candidate that was applied before"),
  );
  expect([repo.read("score.txt"), repo.read("notes.txt")]).toEqual(["11\n", "note 0\n"]);

  const opening = window.page.context().waitForEvent("page");
  await window.contextMenu(elite, "Open as Worktree in New Window");
  const worktreeWindow = await opening;
  const worktree = new URL(worktreeWindow.url()).searchParams.get("folder");
  await worktreeWindow.close();
  expect(repo.git("-C", worktree, "rev-parse", "HEAD")).toBe(best);
});

test("the end of a run leads to a verified, shrunk branch, whose patch is still listed after a reload", async () => {
  const { repo } = agentRepository(1);
  const window = await editor.open(repo.dir);
  await window.command("Loreley: Check the Set-up (Doctor)");
  await eventually(() => window.activeTab()).toBe("doctor.txt");
  await eventually(() => window.editorText()).toContain("score");

  await window.command("Loreley: Start Experiment");
  await window.press("Verify");
  await eventually(() => window.notifications()).toEqual([
    expect.stringMatching(/^#0, verified gain: score \+10\.0%; behaviour/),
  ]);
  await window.press("Shrink");
  await eventually(() => window.notifications()).toEqual([
    "#0 needs 1 of its 2 hunks: score +10.0%. Against #0: score ±0%.",
  ]);
  expect(await window.activeTab()).toBe("score.txt (root ↔ #0 shrunk)");
  await window.press("Verify");
  await eventually(() => window.notifications()).toEqual([
    expect.stringMatching(/^\w{8}, verified gain: score \+10\.0%/),
  ]);
  await window.press("Create Branch");
  await window.asked("Create a Branch");
  await window.answer("small");
  await eventually(() => window.notifications()).toContain("Created the branch small.");
  expect(repo.git("diff", "--name-only", "main", "small")).toBe("score.txt");

  await window.reload();
  await window.showSidebar();
  await eventually(() => window.tree("Elites")).toMatch(
    /^Shrunk\n {2}score \+10\.0% \| verified gain · from #0.*\nFront.*\n {2}score \+10\.0% \| verified gain · #0/m,
  );
  await window.contextMenu(window.row("Elites", "verified gain · #0"), "Write Report");
  await eventually(() => window.editorText()).toMatch(/\| .*score.*\+10\.0%/);
});

test("the dashboard's buttons verify, branch and apply its candidate", async () => {
  const { repo } = agentRepository(1);
  await repo.json("run");
  const [{ commit }] = await repo.json("front");
  const window = await editor.open(repo.dir);
  await window.command("Loreley: Open Dashboard");
  const page = window.webview();
  const press = (name) => page.locator("#detail").getByRole("button", { name, exact: true }).click();

  await press("Copy Hash");
  await eventually(() => window.page.evaluate("navigator.clipboard.readText()")).toBe(commit);
  await press("Verify");
  await page.getByText("Verified gain: score is 10.0% higher").waitFor();
  await window.command("Notifications: Clear All Notifications");
  await press("Apply");
  await eventually(() => repo.read("score.txt")).toBe("11\n");
  await window.command("Notifications: Clear All Notifications");
  await press("Create Branch");
  await window.asked("Create a Branch of #0");
  await window.answer("taken");
  await eventually(() => window.notifications()).toContain("Created the branch taken.");
  expect(repo.git("rev-parse", "taken")).toBe(commit);
});

test("a hint, a larger budget, the user's own commit and changed objectives reach the experiment", async () => {
  const { repo, config } = agentRepository(1);
  const hold = join(repo.outside, "hold");
  writeFileSync(hold, "");
  const window = await editor.open(repo.dir);
  await window.command("Loreley: Start Experiment");
  await eventually(() => window.tree("Jobs")).toMatch(/#0 command \| editing/);

  await window.command("Loreley: Give the Agents a Hint...");
  await window.asked("Give the Agents a Hint");
  await window.answer("x".repeat(2003));
  await window.page.getByText("Shorten it by 3 characters").first().waitFor();
  await window.answer("Look at the cache.");
  await window.page.getByText("The next prompts will hold your hint").waitFor();
  await window.command("Loreley: Extend Budget...");
  await window.pick("More agent calls");
  await window.page.getByText("How many agent calls in all?").first().waitFor();
  await window.answer("3");
  await eventually(() => window.statusBar()).toContain("/3 agent calls");
  expect(JSON.parse(repo.read("loreley.json")).budget).toEqual({ agentCalls: 3 });
  rmSync(hold);
  await eventually(() => window.notifications()).toEqual([
    "The experiment finished after 3/3 agent calls. Best is #2: score +30.0%.",
  ]);
  expect(await window.statusBar()).toMatch(/^Loreley 3\/3 agent calls · 1 failed · score \+30\.0%$/);
  expect(repo.read("../prompt-0")).not.toContain("Look at the cache.");
  expect(repo.read("../prompt-2")).toContain("Look at the cache.");

  repo.commit({ "score.txt": "20\n" }, "Double the score by hand");
  await window.command("Loreley: Evaluate Current Commit");
  await eventually(() => window.notifications()).toContainEqual(
    expect.stringMatching(/^Your commit \w+ joins .*score \+100%/),
  );
  await window.contextMenu(window.row("Elites", "Double the score by hand"), "Compare with Root");
  await eventually(() => window.activeTab()).toMatch(/^score\.txt \(root ↔ #\d+\)/);

  repo.configure({ ...config, objectives: [{ name: "score", direction: "min" }] });
  await window.view("Elites").getByText("The objectives are now [score min]").waitFor();
  await window.row("Elites", "Rebuild Fronts").click();
  await eventually(() => window.tree("Elites")).toMatch(/^Front .*\n {2}Baseline \| the root, unchanged/m);

  await window.command("Loreley: Delete Results...");
  await window.press("Delete");
  await window.page.getByText("This experiment has not run yet").waitFor();
  expect(repo.exists(".loreley")).toBe(false);
});
