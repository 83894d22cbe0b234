import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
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
  z.object({ type: z.literal("tool_use") }),
  z.object({
    type: z.literal("result"),
    error: z.object({ message: z.string() }).optional(),
    stats: z.object({ input_tokens: z.number(), total_tokens: z.number() }).optional(),
  }),
]);

export const gemini: CommandLine<z.infer<typeof printedEvent>> = {
  login: 'Run "gemini" and log in, or set GEMINI_API_KEY, then run again.',
  async start(config, { kind, scratchDir }) {
    const policy = join(scratchDir, "gemini-policy.toml");
    await writeFile(
      policy,
      `[[rule]]\ntoolName = ${JSON.stringify(DENIED_TOOLS)}\ndecision = "deny"\npriority = 999\n`,
    );
    return {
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
    if (event.type === "tool_use") return { ...soFar, summary: "" };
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
