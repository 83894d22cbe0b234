import { expect, test } from "vitest";
import { project } from "../../support/optimize";
import { eventually, useEditor } from "./fixture";

const editor = useEditor({ settings: { "chat.disableAIFeatures": false } });

test("the editor lists Loreley's server in a folder without a config, starts it and finds its tools", async () => {
  const window = await editor.open(project().repo.dir);
  // The list asks only the providers that the window knows when it opens, and the window learns of them late.
  const listServers = async () => {
    await window.page.keyboard.press("Escape");
    await window.command("MCP: List Servers");
    await window.asked("Select an MCP Server");
    return window.choices();
  };
  await eventually(listServers).toContainEqual(expect.stringMatching(/^Loreley ?Stopped/));
  await window.screenshot(".cache/editor/mcp-list.png");
  await window.answer("Loreley");
  await eventually(() => window.choices()).toContainEqual(expect.stringContaining("Start Server"));
  await window.answer("Start Server");
  await eventually(() => window.page.locator(".part.panel").innerText()).toMatch(/Discovered\s12\stools/);
  await window.screenshot(".cache/editor/mcp-started.png");
});
