import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { inject, onTestFinished } from "vitest";

/** The SDK's client, connected to the built `loreley mcp` in a repository. A failed call throws its text. */
export async function connect(repo, ...flags) {
  const client = new Client({ name: "test", version: "1" });
  const args = [join(inject("packageDir"), "dist/cli.js"), "mcp", ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: repo.dir, env: repo.env }));
  onTestFinished(() => client.close());

  async function call(name, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  }
  /** Calls a tool, and polls its task to the end. */
  async function finish(name, input = {}) {
    let text = await call(name, input);
    while (text.includes("Call wait")) text = await call("wait");
    return text;
  }
  return { client, call, finish };
}
