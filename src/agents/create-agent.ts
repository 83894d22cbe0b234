import type { AskModel, NamedAgent } from "../contract";
import type { Agent } from "./agent";
import { commandAgent } from "./command";
import { claude } from "./command-lines/claude";
import { codex } from "./command-lines/codex";
import { commandLineAgent } from "./command-lines/command-line";
import { gemini } from "./command-lines/gemini";
import { opencode } from "./command-lines/opencode";
import { openAiModel } from "./tool-loop/openai-model";
import { toolLoopAgent } from "./tool-loop/tool-loop";

export function createAgent(config: NamedAgent, askEditorModel: AskModel, env: NodeJS.ProcessEnv = process.env): Agent {
  switch (config.type) {
    case "codex":
      return commandLineAgent(config, codex);
    case "claude":
      return commandLineAgent(config, claude);
    case "gemini":
      return commandLineAgent(config, gemini);
    case "opencode":
      return commandLineAgent(config, opencode);
    case "command":
      return commandAgent(config);
    case "openai":
      return toolLoopAgent(config, openAiModel(config, env));
    case "vscode":
      return toolLoopAgent(config, askEditorModel);
  }
}
