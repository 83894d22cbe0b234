import { lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { removeTree } from "../../host";
import type { Measuring } from "../measuring/mailbox";
import { LONGEST_CALL_MS, MCP_SERVER } from "../measuring/protocol";
import { type CommandLine, modelAndExtraArgs } from "./command-line";

const MAX_SUMMARY_CHARS = 100_000;

/** Leaving plan mode would approve every tool, so the agent may not enter it. */
const DENIED_TOOLS = [
  "run_shell_command",
  "enter_plan_mode",
  "exit_plan_mode",
  "web_fetch",
  "google_web_search",
  "invoke_agent",
];

const printedEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.literal("assistant"), content: z.string() }),
  z.object({ type: z.literal(["init", "tool_use"]) }),
  z.object({
    type: z.literal("result"),
    error: z.object({ message: z.string() }).optional(),
    stats: z.object({ input_tokens: z.number(), total_tokens: z.number() }).optional(),
  }),
]);

export const gemini: CommandLine<z.infer<typeof printedEvent>> = {
  login: 'Run "gemini" and log in, or set GEMINI_API_KEY, then run again.',
  async start(config, { kind, scratchDir, place, measuring }) {
    const policy = join(scratchDir, "gemini-policy.toml");
    await writeFile(
      policy,
      `[[rule]]\ntoolName = ${JSON.stringify(DENIED_TOOLS)}\ndecision = "deny"\npriority = 999\n`,
    );
    return {
      ...(measuring && { env: { GEMINI_CLI_TRUST_WORKSPACE: "true" }, afterStart: lendServer(place.dir, measuring) }),
      args: [
        ...["--skip-trust", "--output-format", "stream-json", "--policy", policy],
        ...["--approval-mode", kind === "plan" ? "default" : "auto_edit"],
        ...modelAndExtraArgs(config),
      ],
    };
  },
  statusInLog: /\bstatus:? ([45]\d\d)\b/g,
  event: printedEvent,
  read(soFar, event) {
    // A message comes in pieces, and the summary is the one after the last use of a tool.
    if (event.type !== "message" && event.type !== "result") return { ...soFar, summary: "" };
    if (event.type === "message") {
      return { ...soFar, summary: (soFar.summary + event.content).slice(0, MAX_SUMMARY_CHARS) };
    }
    const { stats, error = null } = event;
    // Gemini's count of output tokens leaves out the thinking, which is billed as output.
    const usage = stats && {
      inputTokens: stats.input_tokens,
      outputTokens: Math.max(0, stats.total_tokens - stats.input_tokens),
      usd: null,
    };
    return { ...soFar, usage: usage ?? null, error };
  },
};

/**
 * Gemini takes a server only from settings files, so ours joins those of the scratch checkout until Gemini has read
 * them. Gives the function that puts the checkout back as it was.
 */
function lendServer(dir: string, { server }: Measuring): () => void {
  const [folder, path] = [join(dir, ".gemini"), join(dir, ".gemini", "settings.json")];
  const [ofFolder, ofFile] = [folder, path].map((one) => lstatSync(one, { throwIfNoEntry: false }));
  if (ofFolder?.isSymbolicLink() || ofFile?.isSymbolicLink()) return () => {};
  const before = ofFile && readFileSync(path);
  const own: { mcpServers?: object } | undefined = before && parse(before.toString());
  const mcpServers = { ...own?.mcpServers, [MCP_SERVER]: { ...server, trust: true, timeout: LONGEST_CALL_MS } };
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, JSON.stringify({ ...own, mcpServers }));
  return () => (before ? writeFileSync(path, before) : removeTree(ofFolder ? path : folder));
}
