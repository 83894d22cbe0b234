import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { project } from "../../support/optimize";
import { installAgent } from "./isolated";

const CODEX_SETTINGS = ["required=true", 'env_vars=["OPENAI_API_KEY"]', 'default_tools_approval_mode="approve"'];
const CHATS = {
  claude: {
    command: "claude -p --model sonnet --allowedTools mcp__loreley -- Measure",
    tool: (name) => ({ name: `mcp__loreley__${name}` }),
  },
  codex: {
    command: `codex exec -m gpt-5.5 ${CODEX_SETTINGS.map((setting) => `-c 'mcp_servers.loreley.${setting}'`).join(" ")} Measure`,
    tool: (name) => ({ name, namespace: "mcp__loreley" }),
  },
};

test.for(Object.keys(CHATS))(
  "%s, registered as the manual says, sets up, measures in the sandbox and starts a search",
  async (type) => {
    const { repo } = project();
    const { run, requests } = installAgent(repo, type);
    const launcher = `#!/bin/sh\nexec node ${join(inject("packageDir"), "dist/cli.js")} "$@"\n`;
    writeFileSync(join(repo.outside, "bin/loreley"), launcher, { mode: 0o755 });
    const [register] = new RegExp(`^${type} mcp add .*`, "m").exec(readFileSync("docs/mcp.md", "utf8"));
    repo.write({ "src/a.sh": `A=10; touch ${repo.path("written")} 2>/dev/null || true\n` });

    const call = (name, input = {}) => ({ call: { ...CHATS[type].tool(name), input } });
    const steps = [
      call("set_up", { command: "sh bench.sh", check: "sh test.sh" }),
      call("wait", { seconds: 50 }),
      call("measure"),
      call("wait", { seconds: 50 }),
      call("start", { maxJobs: 1, processes: 1 }),
      { text: "Done." },
    ];
    const { code, stderr } = await run(["sh", "-c", `${register} && ${CHATS[type].command} && loreley attach`], steps);
    expect(code, stderr).toBe(0);
    const { messages, input } = JSON.parse(requests().findLast((request) => request.includes("(measure) has started")));
    const results = (messages ?? input)
      .map((item) => JSON.stringify(item))
      .filter((item) => /"tool_result"|_call_output"/.test(item));
    expect(results.join("\n")).toMatch(/Wrote .*loreley.json.*verified gain.*cost: 100 -> 70, -30.0% \(exact\)/s);
    expect(repo.read("loreley.json")).toContain(`"type": "${type}"`);
    // The search has outlived the chat, and has reached the model through the same command line.
    expect(await repo.json("status")).toMatchObject({ state: "finished", spend: { agentCalls: 1 } });
    expect((await repo.json("jobs"))[0].usage.inputTokens).toBeGreaterThan(0);
    expect(repo.git("status", "--porcelain")).toBe(" M src/a.sh\n?? loreley.json");
  },
);
