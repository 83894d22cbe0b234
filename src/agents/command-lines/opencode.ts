import { parse } from "jsonc-parser";
import * as z from "zod";
import { addUsage } from "../agent";
import { LONGEST_CALL_MS, MCP_SERVER, MEASURE_TOOL } from "../measuring/protocol";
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
  async start(config, { kind, place, measuring }) {
    // OpenCode's "plan" agent can still edit files, so editing is denied outright.
    const edit = kind === "plan" ? "deny" : "allow";
    const permission = {
      "*": "deny",
      read: "allow",
      glob: "allow",
      grep: "allow",
      edit,
      [`${MCP_SERVER}_${MEASURE_TOOL.name}`]: "allow",
    };
    const usersOwn: { mcp?: object } | undefined = parse(process.env.OPENCODE_CONFIG_CONTENT ?? "");
    const server = measuring && {
      type: "local",
      command: [measuring.server.command, ...measuring.server.args],
      environment: measuring.server.env,
      timeout: LONGEST_CALL_MS,
    };
    const mcp = { ...usersOwn?.mcp, [MCP_SERVER]: server };
    return {
      // Only OpenCode's log shows that it is rate-limited. Giving a title saves the model call that would make one up.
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
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...usersOwn, permission, mcp }),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
      },
    };
  },
  event: printedEvent,
  read(soFar, event) {
    if (event.type === "text") return { ...soFar, summary: event.part.text };
    if (event.type === "error") {
      const { name, data } = event.error;
      const status = name === "ProviderAuthError" ? 401 : data.statusCode;
      return { ...soFar, error: { message: `${name}: ${data.message}`, status } };
    }
    const { cost, tokens } = event.part;
    const usage = {
      inputTokens: tokens.input + tokens.cache.read + tokens.cache.write,
      outputTokens: tokens.output + tokens.reasoning,
      // OpenCode reports a cost of 0 when it does not know the model's price.
      usd: cost || null,
    };
    return { ...soFar, usage: addUsage(soFar.usage, usage) };
  },
};
