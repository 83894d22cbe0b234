// The program behind LORELEY_MEASURE and, with the argument "mcp", behind the command lines' measure tool.

import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ANSWERS, MCP_SERVER, MEASURE_TOOL, POLL_MS, REQUESTS } from "./protocol";

const [dir = "", mode] = process.argv.slice(2);

async function measure(): Promise<string> {
  const id = randomUUID();
  writeFileSync(join(dir, REQUESTS, id), "");
  for (const answer = join(dir, ANSWERS, id); existsSync(dir); await sleep(POLL_MS)) {
    if (existsSync(answer)) return readFileSync(answer, "utf8");
  }
  return "The job has ended.";
}

async function serveTool(): Promise<void> {
  const { McpServer } = await import("@modelcontextprotocol/server");
  const { StdioServerTransport } = await import("@modelcontextprotocol/server/stdio");
  const server = new McpServer({ name: MCP_SERVER, version: "1" });
  server.registerTool(MEASURE_TOOL.name, { description: MEASURE_TOOL.description }, async () => ({
    content: [{ type: "text", text: await measure() }],
  }));
  await server.connect(new StdioServerTransport());
}

void (mode === "mcp" ? serveTool() : measure().then((text) => process.stdout.write(`${text}\n`)));
