import type { Config } from "../contract";

/** The variables from which the supported agents, and the providers behind them, take a key. */
const WELL_KNOWN_KEYS = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "ANTHROPIC_FOUNDRY_API_KEY",
  "AWS_BEARER_TOKEN_BEDROCK",
  "AZURE_OPENAI_API_KEY",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "CODEX_API_KEY",
  "DEEPSEEK_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_API_KEY",
  "GOOGLE_GENERATIVE_AI_API_KEY",
  "GROQ_API_KEY",
  "MISTRAL_API_KEY",
  "OPENAI_API_KEY",
  "OPENCODE_API_KEY",
  "OPENCODE_CONFIG_CONTENT",
  "OPENROUTER_API_KEY",
  "XAI_API_KEY",
];

/** Shorter values are placeholders for local servers, and masking them would garble ordinary words. */
const MIN_KEY_LENGTH = 8;

type KeyHolders = Pick<Config, "agents" | "embedding">;

/** The environment variables that are withheld from the evaluator, unless `evaluator.passEnv` names them. */
export function agentKeyNames({ agents, embedding }: KeyHolders): string[] {
  const configured = [...agents, embedding].flatMap((user) => (user && "apiKeyEnv" in user && user.apiKeyEnv) || []);
  return [...new Set([...WELL_KNOWN_KEYS, ...configured])];
}

/** Masks the agents' keys in a text that is about to be stored. */
export function maskKeys(text: string, config: KeyHolders, env: NodeJS.ProcessEnv): string {
  return maskOf(agentKeyNames(config), env)(text);
}

/** Gives the function that replaces each of these variables' values in a text by its name. */
export function maskOf(names: readonly string[], env: NodeJS.ProcessEnv): (text: string) => string {
  const secrets = names
    .map((name) => ({ name, value: env[name]?.trim() ?? "" }))
    .filter(({ value }) => value.length >= MIN_KEY_LENGTH)
    .sort((a, b) => b.value.length - a.value.length);
  return (text) => secrets.reduce((masked, { name, value }) => masked.replaceAll(value, `[${name}]`), text);
}
