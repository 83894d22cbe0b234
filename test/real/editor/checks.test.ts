import { expect, test } from "vitest";
import { doubling, doublingRepository, scriptedAgent } from "../../proof/doubling";
import { eventually, useEditor } from "./fixture";

const editor = useEditor();

test("a verdict says what was shown, and a warning quotes its line", async () => {
  const repo = doublingRepository({ evaluator: { sameOutput: "sh sample.sh" }, budget: { jobs: 1 } });
  scriptedAgent(repo, [doubling(5, { more: "CACHE='<b>'" })]);
  await repo.json("run");

  const window = await editor.open(repo.dir);
  await window.showSidebar();
  await window.command("Loreley: Verify Gain");
  await window.pick("#0 ");
  await eventually(() => window.notifications()).toEqual([
    expect.stringContaining("1 warning (diff); same output on fresh inputs (30 lines)"),
  ]);
  await window.row("Elites", "verified gain, with warnings · #0").waitFor();
  await window.screenshot(".cache/editor/checks-verdict.png");
  await window.command("Notifications: Clear All Notifications");
  await window.command("Loreley: Open Dashboard");
  const page = window.webview();
  await page.getByText("Verified gain, with warnings:").waitFor();
  await window.screenshot(".cache/editor/checks-headline.png");
  const warning = page.locator(".checks li", { hasText: "warning" });
  expect(await warning.innerText()).toContain("src/double.sh:3 keeps results from one call to the next: CACHE='<b>'");
  await warning.scrollIntoViewIfNeeded();
  await window.screenshot(".cache/editor/checks-list.png");
});
