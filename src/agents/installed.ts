import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { NamedAgent } from "../contract";
import { atConfigKey, COMMAND_LINE_TYPES, type CommandLineType, type Config, codeOf, UserError } from "../contract";
import { assertCodexCanWrite } from "./command-lines/codex";
import { speakOf } from "./fault";

const PACKAGES: Record<CommandLineType, string> = {
  codex: "@openai/codex",
  claude: "@anthropic-ai/claude-code",
  gemini: "@google/gemini-cli",
  opencode: "opencode-ai",
};

/** The agents' command lines that are on the PATH. None of them is run. */
export function findInstalledAgents(env: NodeJS.ProcessEnv): CommandLineType[] {
  return COMMAND_LINE_TYPES.filter((type) => findOnPath(type, env) !== null);
}

/** Throws a `UserError` for what can be seen to be wrong without calling an agent. */
export function checkAgents(
  { agents, challenger, embedding }: Pick<Config, "agents" | "challenger" | "embedding">,
  { env, hasEditorModel }: { readonly env: NodeJS.ProcessEnv; readonly hasEditorModel: boolean },
): void {
  for (const [index, agent] of [...agents, ...(challenger ? [challenger] : [])].entries()) {
    atConfigKey(index < agents.length ? ["agents", index] : ["challenger"], () => {
      if (agent.type === "vscode") {
        if (!hasEditorModel) throw editorModelMissing();
      } else if (agent.type === "openai") {
        checkKey(speakOf(agent), agent, env);
      } else if (agent.type !== "command") {
        locateAgent(agent.type, env);
        if (agent.type === "codex") assertCodexCanWrite(agent, env, process.platform);
      }
    });
  }
  if (embedding) atConfigKey(["behavior", "embedding"], () => checkKey('"behavior.embedding"', embedding, env));
}

/** Throws if `budget.usd` is set and an agent is sure to report no cost. Of the others, only a first call can tell. */
export function assertCostIsKnown({
  agents,
  challenger,
  budget,
}: Pick<Config, "agents" | "challenger" | "budget">): void {
  if (budget.usd === null) return;
  const all = [...agents, ...(challenger ? [challenger] : [])];
  const index = all.findIndex((agent) => !agent.price && reportsOnlyTokens(agent));
  const agent = all[index];
  if (!agent) return;
  throw new UserError(
    `${speakOf(agent)} reports no cost, so "budget.usd" cannot limit it.`,
    'Give it a "price", or remove "budget.usd" and limit it with "budget.agentCalls".',
    "bad-config",
    { key: index < agents.length ? ["agents", index] : ["challenger"] },
  );
}

function reportsOnlyTokens(agent: NamedAgent): boolean {
  if (agent.type === "openai") return new URL(agent.baseUrl).hostname === "api.openai.com";
  return agent.type === "codex" || agent.type === "gemini" || agent.type === "vscode";
}

/** The absolute path of an agent's command line. */
export function locateAgent(type: CommandLineType, env: NodeJS.ProcessEnv): string {
  const path = findOnPath(type, env);
  if (path !== null) return path;
  throw new UserError(
    `The agent "${type}" is not installed: there is no ${type} on the PATH.`,
    `Install it with "npm install -g ${PACKAGES[type]}" and log in, or name another agent in "agents".`,
    "agent-unavailable",
  );
}

function editorModelMissing(): UserError {
  return new UserError(
    'The "vscode" agent uses the language models of the editor, so it works only in a run that VS Code started.',
    'Run "Loreley: Start Experiment" in VS Code, or name another agent in "agents".',
    "agent-unavailable",
  );
}

/** Other servers may need no key, as local ones do; if they do, their answer says so. */
function checkKey(user: string, endpoint: { baseUrl: string; apiKeyEnv: string }, env: NodeJS.ProcessEnv): void {
  if (new URL(endpoint.baseUrl).hostname !== "api.openai.com" || env[endpoint.apiKeyEnv]?.trim()) return;
  throw new UserError(
    `${user} needs a key for api.openai.com, and ${endpoint.apiKeyEnv} is not set.`,
    `Set ${endpoint.apiKeyEnv} (in VS Code: "Loreley: Set API Key"), or point "baseUrl" at a local server.`,
    "missing-key",
  );
}

function findOnPath(name: string, env: NodeJS.ProcessEnv): string | null {
  const extensions = process.platform === "win32" ? (env.PATHEXT ?? ".EXE;.CMD").split(";") : [""];
  // A relative entry would mean the worktree, where a candidate could plant a program.
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute);
  const paths = folders.flatMap((folder) => extensions.map((extension) => join(folder, name + extension)));
  return paths.find(isExecutable) ?? null;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return false;
  }
}
