import { expect, test } from "vitest";
import { project } from "../../support/optimize";
import { eventually, useEditor } from "./fixture";

const editor = useEditor({ settings: { "chat.disableAIFeatures": false } });

test("the editor lists Loreley's server in a folder without a config, starts it and finds its tools", async () => {
  const window = await editor.open(project().repo.dir);
  await window.command("MCP: List Servers");
  await eventually(() => window.choices()).toContainEqual(expect.stringMatching(/^Loreley Stopped/));
  await window.screenshot(".cache/editor/mcp-list.png");
  await window.pick(/Loreley\s*Stopped/);
  await window.pick("Start Server");
  await eventually(() => window.page.locator(".part.panel").innerText()).toMatch(/Discovered\s\d\d\stools/);
  await window.screenshot(".cache/editor/mcp-started.png");
});
