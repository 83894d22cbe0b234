import { expect, test } from "vitest";
import { editsRepository } from "../../support/edits";
import { eventually, useEditor } from "./fixture";

const editor = useEditor();

test("under noise the editor shows margins, each edit's effect, who was passed over and what was shrunk", async () => {
  const repo = editsRepository();
  const { best: refuted } = await repo.json("run", "--processes", "1");
  // Only the leader fails the holdout.
  const config = JSON.parse(repo.read("loreley.json"));
  const leaderFiles = repo.git("ls-tree", "--name-only", refuted.commit, "src/").split("\n");
  const leaderText = leaderFiles.map((file) => repo.git("show", `${refuted.commit}:${file}`)).join(" ");
  config.evaluator.holdout = `[ "$(echo $(cat src/*))" != '${leaderText}' ] && ${config.evaluator.command}`;
  repo.configure(config);

  const window = await editor.open(repo.dir);
  await window.showSidebar();
  await window.command("Loreley: Verify Gain");
  await window.pick(`#${refuted.ordinal} `);
  await eventually(() => window.notifications()).toEqual([
    expect.stringMatching(/failed verification: .* The best is now #\d+: time_ms -[\d.]+% ± /),
  ]);
  await window.page.locator(".monaco-button", { hasText: /^Verify #\d+$/ }).waitFor();
  await window.command("Notifications: Clear All Notifications");
  const shrunk = await repo.json("shrink", "best");
  await eventually(() => window.statusBar()).toMatch(/^Loreley 5\/5 agent calls · time_ms -[\d.]+% ± [\d.]+%$/);
  await window.row("Elites", "in the best").click();
  await eventually(() => window.tree("Elites")).toMatch(
    /time_ms \+[\d.]+% ± [\d.]+% \| #3 Log every comparison · left out/,
  );
  expect(await window.tree("Elites")).toContain(`Passed over | 1 refuted\n  #${refuted.ordinal} failed verification`);

  await window.command("Loreley: Open Dashboard");
  const page = window.webview();
  await page.getByText(`Passed over, since it was refuted: Job ${refuted.ordinal} (failed verification).`).waitFor();
  const logging = page.locator("#edits tr", { hasText: "Log every comparison" });
  expect(await logging.innerText()).toMatch(/no\s+\+[\d.]+%\s+\+[\d.]+% to \+[\d.]+%/);
  const [zero, interval] = await Promise.all([".zero", ".interval"].map((part) => logging.locator(part).boundingBox()));
  expect([interval.x > zero.x, interval.width > 0]).toEqual([true, true]);

  await page.locator("#shrunk").getByRole("button", { name: "Verify" }).click();
  await page.locator("#shrunk").getByText("verified gain").waitFor();
  await window.command("Notifications: Clear All Notifications");
  await page.locator("#headline").getByRole("button", { name: "Create Branch" }).click();
  await window.asked("Create a Branch");
  await window.answer("small");
  await eventually(() => window.notifications()).toContain("Created the branch small.");
  expect(repo.git("rev-parse", "small")).toBe(shrunk.commit);

  await logging.getByRole("button", { name: "Log every comparison" }).click();
  await eventually(() => window.activeTab()).toMatch(/^logging \(.* ↔ #3\)/);
});
