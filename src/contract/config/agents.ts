import * as z from "zod";
import { seconds, text, variableName } from "./fields";

export interface Price {
  readonly inputUsdPerMillionTokens: number;
  readonly outputUsdPerMillionTokens: number;
}

interface CommonAgentConfig {
  readonly name?: string | undefined;
  readonly model?: string | undefined;
  readonly timeoutSeconds: number;
  readonly plan?: boolean | undefined;
  readonly maxMeasurements: number;
  readonly price?: Price | undefined;
}

export const COMMAND_LINE_TYPES = ["codex", "claude", "gemini", "opencode"] as const;

export type CommandLineType = (typeof COMMAND_LINE_TYPES)[number];

interface ProgramConfig {
  readonly args: readonly string[];
  readonly apiKeyEnv?: string | undefined;
}

interface ModelConfig {
  readonly options: Readonly<Record<string, unknown>>;
}

export type AgentConfig = CommonAgentConfig &
  (
    | (ProgramConfig & { readonly type: CommandLineType })
    | (ProgramConfig & { readonly type: "command"; readonly command: string })
    | (ModelConfig & { readonly type: "openai"; readonly baseUrl: string; readonly apiKeyEnv: string })
    | (ModelConfig & { readonly type: "vscode" })
  );

const common = {
  name: text.optional().describe("What jobs and charts call this agent. Default: its type and model."),
  model: text.optional().describe("The model. Default: the agent's own."),
  timeoutSeconds: seconds.default(1200).describe("The longest that one pass of the agent may take."),
  plan: z.boolean().optional().describe("Run a read-only planning pass before each edit."),
  maxMeasurements: z.int().min(0).max(100).default(3).describe("How often the agent may measure its work in one job."),
  price: z
    .strictObject({ inputUsdPerMillionTokens: z.number().min(0), outputUsdPerMillionTokens: z.number().min(0) })
    .optional()
    .describe("Turns tokens into dollars for an agent that reports no cost."),
};

const program = {
  args: z.array(z.string()).default([]).describe("Extra arguments for the agent's command line."),
  apiKeyEnv: variableName
    .optional()
    .describe("A variable that holds this agent's key, to withhold from the evaluator."),
};

const options = z
  .record(z.string(), z.unknown())
  .default({})
  .describe('Extra arguments for each request to the model, such as "temperature".');

export const agentSchema: z.ZodType<AgentConfig> = z.discriminatedUnion("type", [
  z.strictObject({ type: z.enum(COMMAND_LINE_TYPES), ...common, ...program }),
  z.strictObject({
    type: z.literal("command"),
    command: text.describe("A shell command that reads the prompt on standard input and edits its working folder."),
    ...common,
    ...program,
  }),
  z.strictObject({
    type: z.literal("openai"),
    baseUrl: z
      .url({ protocol: /^https?$/ })
      .default("https://api.openai.com/v1")
      .describe("An OpenAI-compatible endpoint."),
    apiKeyEnv: variableName.default("OPENAI_API_KEY").describe("The environment variable that holds the key."),
    ...common,
    model: text.describe("The model."),
    options,
  }),
  z.strictObject({ type: z.literal("vscode"), ...common, options }),
]);

export type NamedAgent = AgentConfig & { readonly name: string };

/** Gives each agent a name of its own, which is its operator's name. */
export function nameAgents(agents: readonly AgentConfig[]): NamedAgent[] {
  const seen = new Map<string, number>();
  return agents.map((agent) => {
    const name = agent.name ?? (agent.model ? `${agent.type}:${agent.model}` : agent.type);
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return { ...agent, name: count === 1 ? name : `${name}#${count}` };
  });
}
