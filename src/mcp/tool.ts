// What all tools share: their context, the choice of an experiment, and the form of an answer.
import type { CallToolResult, McpServer, ToolAnnotations } from "@modelcontextprotocol/server";
import * as z from "zod";
import { asRunning, explainMissingConfig, findConfig, findRunning, loadExperiment } from "../api";
import { type Experiment, UserError } from "../contract";
import type { Tasks } from "./tasks";

export interface McpOptions {
  readonly version: string;
  /** The folder that holds `dist/`. */
  readonly packageDir: string;
  /** For calls that name no config. */
  readonly config: string | undefined;
  /** False lets `set_up` write a config without a sandbox. That is the user's choice, so no tool takes it. */
  readonly sandbox: boolean;
}

export interface ToolContext extends McpOptions {
  readonly server: McpServer;
  readonly tasks: Tasks;
}

/** A client may allow the first kind without asking. */
export const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
export const STEERS: ToolAnnotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
export const RUNS_COMMANDS: ToolAnnotations = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };

export const words: z.ZodString = z.string().trim().min(1);
export const configArgument: z.ZodOptional<z.ZodString> = words
  .optional()
  .describe("The path of the experiment's config. Default: the nearest loreley.json.");
export const commitArgument: z.ZodDefault<z.ZodString> = words
  .default("best")
  .describe('A hash, "best", or "shrunk" for the latest shrunk commit.');

/** The SDK turns an error that a tool throws into a failed answer, with the error's cause and remedy as its text. */
export function answer(...paragraphs: readonly string[]): CallToolResult {
  return { content: [{ type: "text", text: paragraphs.filter(Boolean).join("\n\n") }] };
}

export async function chosenExperiment(context: McpOptions, config = context.config): Promise<Experiment> {
  try {
    return await loadExperiment(findConfig(process.cwd(), config));
  } catch (error) {
    if (!(error instanceof UserError) || error.code !== "no-config") throw error;
    const remedy = 'Call set_up with the benchmark\'s command, or name a config in "config".';
    throw (await explainMissingConfig(process.cwd(), config)) ?? new UserError(error.problem, remedy, error.code);
  }
}

/** For tools that look at a run or steer it, which must work whatever has become of its config. */
export async function runningExperiment(context: McpOptions, config = context.config): Promise<Experiment> {
  try {
    return await asRunning(await chosenExperiment(context, config));
  } catch (error) {
    if (!(error instanceof UserError) || error.code === "bad-call") throw error;
    const running = await findRunning(process.cwd(), config);
    if (!running) throw error;
    return running;
  }
}
