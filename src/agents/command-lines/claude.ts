import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { LONGEST_CALL_MS, MCP_SERVER, MEASURE_TOOL } from "../measuring/protocol";
import { readClaudeSettings } from "./claude-settings";
import { type CommandLine, modelAndExtraArgs } from "./command-line";

/**
 * Claude Code retries a refused login for three minutes. The first retries may renew an expired token; after these it
 * is stopped.
 */
const MAX_LOGIN_ATTEMPTS = 3;

const count = z.number().catch(0);

const printedEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("assistant") }),
  z.object({
    type: z.literal("rate_limit_event"),
    rate_limit_info: z.object({ status: z.literal("rejected"), resetsAt: z.number() }),
  }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("api_retry"),
    attempt: z.number(),
    error_status: z.number().nullable().catch(null),
    error: z.string().catch(""),
  }),
  z.object({
    type: z.literal("result"),
    subtype: z.string(),
    result: z.string().catch(""),
    is_error: z.boolean(),
    api_error_status: z.number().nullish(),
    total_cost_usd: count,
    usage: z.object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    }),
  }),
]);

export const claude: CommandLine<z.infer<typeof printedEvent>> = {
  login: 'Run "claude" and log in, or set ANTHROPIC_API_KEY, then run again.',
  async start(config, { kind, scratchDir, measuring }) {
    const { settings, env } = readClaudeSettings(process.env);
    const settingsFile = join(scratchDir, "claude-settings.json");
    await writeFile(settingsFile, JSON.stringify(settings));
    const serversFile = join(scratchDir, "claude-servers.json");
    await writeFile(serversFile, JSON.stringify({ mcpServers: { [MCP_SERVER]: measuring?.server } }));
    const args = [
      ...(measuring ? ["--mcp-config", serversFile, "--allowedTools", `mcp__${MCP_SERVER}__${MEASURE_TOOL.name}`] : []),
      ...["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--settings", settingsFile],
      ...["--permission-mode", "acceptEdits", "--permission-prompts", "none", "--restricted", "--strict-mcp-config"],
      ...["--tools", kind === "plan" ? "Read,Glob,Grep" : "Read,Edit,Write,Glob,Grep"],
      ...modelAndExtraArgs(config),
    ];
    return { args, env: { ...env, MCP_TOOL_TIMEOUT: `${LONGEST_CALL_MS}` } };
  },
  event: printedEvent,
  read(soFar, event) {
    if (event.type === "assistant") return { ...soFar, error: null };
    if (event.type === "rate_limit_event") return { ...soFar, resetsAtMs: event.rate_limit_info.resetsAt * 1000 };
    if (event.type === "system") {
      const status = event.error_status ?? undefined;
      const error = { message: `${status ?? "no answer"} ${event.error}`, status };
      return { ...soFar, error, isRetryingInVain: status === 401 && event.attempt >= MAX_LOGIN_ATTEMPTS };
    }
    const { usage, result } = event;
    return {
      resetsAtMs: soFar.resetsAtMs,
      summary: event.is_error ? "" : result,
      usage: {
        inputTokens: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
        outputTokens: usage.output_tokens,
        usd: event.total_cost_usd,
      },
      // After an error of the API, `subtype` is still "success".
      error: event.is_error ? { message: result || event.subtype, status: event.api_error_status ?? undefined } : null,
    };
  },
};
