import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { UserError } from "../../contract";
import { addUsage } from "../agent";
import { type CommandLine, type CommandLineConfig, modelAndExtraArgs } from "./command-line";

const SETTINGS = [
  'approval_policy="never"',
  'web_search="disabled"',
  // The other jobs' worktrees are in the temporary folder, which the sandbox would leave writable.
  "sandbox_workspace_write.exclude_slash_tmp=true",
  "sandbox_workspace_write.exclude_tmpdir_env_var=true",
];

const printedEvent = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("item.completed"),
    item: z.object({ type: z.literal("agent_message"), text: z.string() }),
  }),
  z.object({
    type: z.literal("turn.completed"),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }),
  }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: z.string() }) }),
]);

export const codex: CommandLine<z.infer<typeof printedEvent>> = {
  login: 'Run "codex login" or set CODEX_API_KEY, then run again.',
  start: async (config, { kind, measuring }) => ({
    args: [
      ...["exec", "--json", "--ephemeral", "--sandbox", kind === "plan" ? "read-only" : "workspace-write"],
      ...SETTINGS.flatMap((setting) => ["-c", setting]),
      ...(measuring ? ["--add-dir", measuring.requestsDir] : []),
      // The user's settings may let the agent's shell inherit few variables.
      ...(measuring ? ["-c", `shell_environment_policy.set.LORELEY_MEASURE=${JSON.stringify(measuring.command)}`] : []),
      ...modelAndExtraArgs(config),
      "-",
    ],
  }),
  event: printedEvent,
  read(soFar, event) {
    if (event.type === "item.completed") return { ...soFar, summary: event.item.text };
    if (event.type === "turn.failed") return { ...soFar, error: event.error };
    const usage = { inputTokens: event.usage.input_tokens, outputTokens: event.usage.output_tokens, usd: null };
    return { ...soFar, usage: addUsage(soFar.usage, usage) };
  },
};

const WINDOWS_SANDBOX = /^\s*\[windows\][^[]*^\s*sandbox\s*=|^[^#\n]*(windows\.sandbox|windows_sandbox|--dangerously)/m;

/** On native Windows, Codex falls back to read-only without a word unless its sandbox has been set up. */
export function assertCodexCanWrite({ args }: CommandLineConfig, env: NodeJS.ProcessEnv, platform: string): void {
  if (platform !== "win32") return;
  const path = join(env.CODEX_HOME || join(homedir(), ".codex"), "config.toml");
  if (WINDOWS_SANDBOX.test([existsSync(path) ? readFileSync(path, "utf8") : "", ...args].join("\n"))) return;
  throw new UserError(
    "On native Windows, Codex can change no file until its sandbox is set up, so every job would end without a change.",
    `Run "codex" once and set up its sandbox, or put sandbox = "unelevated" under [windows] in ${path}, or use WSL.`,
    "agent-unavailable",
  );
}
