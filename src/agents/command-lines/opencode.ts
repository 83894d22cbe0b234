import { parse } from "jsonc-parser";
import * as z from "zod";
import { addUsage } from "../agent";
import { type CommandLine, modelAndExtraArgs } from "./command-line";

const count = z.number().catch(0);

const printedEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal("step_finish"),
    part: z.object({
      cost: count,
      tokens: z.object({
        input: count,
        output: count,
        reasoning: count,
        cache: z.object({ read: count, write: count }).catch({ read: 0, write: 0 }),
      }),
    }),
  }),
  z.object({
    type: z.literal("error"),
    error: z.object({
      name: z.string().catch(""),
      data: z.object({ message: z.string(), statusCode: z.number().optional() }).catch({ message: "" }),
    }),
  }),
]);

export const opencode: CommandLine<z.infer<typeof printedEvent>> = {
  login: `Run "opencode auth login" or set your provider's key, then run again.`,
  async start(config, { kind, place }) {
    // Its own "plan" agent still edits.
    const edit = kind === "plan" ? "deny" : "allow";
    const permission = { "*": "deny", read: "allow", glob: "allow", grep: "allow", edit };
    const usersOwn: object | undefined = parse(process.env.OPENCODE_CONFIG_CONTENT ?? "");
    return {
      // Only its log shows that it waits behind a rate limit. A title saves the model call that would make one up.
      args: [
        "run",
        "--pure",
        "--print-logs",
        "--log-level",
        "ERROR",
        "--format",
        "json",
        "--title",
        "Loreley",
        "--dir",
        place.dir,
        ...modelAndExtraArgs(config),
      ],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...usersOwn, permission }), OPENCODE_DISABLE_AUTOUPDATE: "1" },
    };
  },
  event: printedEvent,
  read(account, event) {
    if (event.type === "text") return { ...account, summary: event.part.text };
    if (event.type === "error") {
      const { name, data } = event.error;
      const status = name === "ProviderAuthError" ? 401 : data.statusCode;
      return { ...account, error: { message: `${name}: ${data.message}`, status } };
    }
    const { cost, tokens } = event.part;
    const usage = {
      inputTokens: tokens.input + tokens.cache.read + tokens.cache.write,
      outputTokens: tokens.output + tokens.reasoning,
      // It says 0 for a model whose price it does not know.
      usd: cost || null,
    };
    return { ...account, usage: addUsage(account.usage, usage) };
  },
};
