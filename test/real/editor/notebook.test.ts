import { expect, test } from "vitest";
import { makeRepository } from "../../support/repository";
import { eventually, useEditor } from "./fixture";

const editor = useEditor();

const work = (name, rounds) =>
  `exports.${name} = function ${name}() {\n  for (let i = 0; i < ${rounds}; i++) JSON.stringify([i]);\n  return ${rounds};\n};\n`;
const command = `case $LORELEY_JOB in
  0) sed -i s/900000/90000/ src/parse.js; echo Cache the parsed headers ;;
  1) sed -i s/300000/250000/ src/render.js; echo Reuse one buffer ;;
  *) echo broken > src/render.js; echo Skip the escaping ;;
  esac`;

test("the editor shows the notebook and the profiles, and steers the search and takes that back", async () => {
  const repo = makeRepository(
    {
      "src/parse.js": work("parseHeaders", 900000),
      "src/render.js": work("render", 300000),
      "bench.js":
        'console.log("METRIC steps=" + (require("./src/parse").parseHeaders() + require("./src/render").render()));\n',
    },
    {
      objectives: [{ name: "steps", direction: "min" }],
      evaluator: { command: "node bench.js", selfCheck: false },
      agents: [{ type: "command", command }],
      archive: { warmupJobs: 3 },
      budget: { agentCalls: 3 },
    },
  );
  await repo.loreley("run", "--processes", "1");
  const window = await editor.open(repo.dir);
  await window.showSidebar();
  await window.command("Loreley: Open Dashboard");
  const hottest = window.webview().locator("#profile tr", { hasText: "parseHeaders" });
  const [before, after] = (await hottest.innerText()).match(/\d+(?=%)/g).map(Number);
  expect(after).toBeLessThan(before);

  const tree = () => window.tree("Elites");
  const firstIn = async (group) => {
    const index = Number(await window.row("Elites", group).getAttribute("data-index"));
    return window
      .row("Elites", group)
      .locator("..")
      .locator(`[data-index="${index + 1}"]`);
  };
  await window.row("Elites", "3 ideas").click();
  await eventually(tree).toContain("#0 Cache the parsed headers | steps -67.5%");
  await window.contextMenu(window.row("Elites", "steps -71.7%").first(), "Pin");
  await eventually(tree).toMatch(/Pinned\n +steps -71.7%/);
  await window.contextMenu(window.row("Elites", "#1 Reuse one buffer").last(), "Strike Out Idea");
  await eventually(tree).toContain("#1 Reuse one buffer | struck out");
  await eventually(() => window.statusBar()).toContain("steps -67.5%");
  await eventually(tree).toContain("Passed over | 1 ruled out");
  await window.webview().locator("#edits tr", { hasText: "struck out" }).waitFor();
  await window.command("Loreley: Restore Idea");
  await window.pick("#1 ");
  await eventually(() => window.statusBar()).toContain("steps -71.7%");
  await window.contextMenu(await firstIn("Pinned"), "Unpin");
  await eventually(tree).not.toContain("Pinned");

  await window.command("Loreley: Ban");
  await window.pick("#0 ");
  await eventually(tree).toContain("Banned | 1");
  await window.row("Elites", "Banned").click();
  await window.contextMenu(await firstIn("Banned"), "Lift Ban");
  await eventually(tree).not.toContain("Banned");

  const continueFromSecond = async () => {
    await window.command("Loreley: Continue from Here");
    await window.pick("#1 ");
    await eventually(tree).toMatch(/Continuing from\n +steps -4.2%/);
  };
  await continueFromSecond();
  await window.contextMenu(await firstIn("Continuing from"), "Stop Continuing from Here");
  await eventually(tree).not.toContain("Continuing from");
  await continueFromSecond();
  await window.command("Loreley: Extend Budget");
  await window.pick("More agent calls");
  await window.page.getByText("How many agent calls").first().waitFor();
  await window.answer("4");
  const entries = () => repo.json("notebook");
  await eventually(entries).toHaveLength(4);
  const [, second, , continued] = await entries();
  expect(continued.base).toBe(second.commit);
});
