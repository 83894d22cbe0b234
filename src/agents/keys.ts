import type { Config } from "../contract";
import { passwordInUrl } from "../host";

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

/** What a database on a developer's machine is given as its password. These too are ordinary words. */
const PLACEHOLDER = /^(?:password|postgres|postgresql|changeme|changeit|database|localhost|development)$/i;

type KeyHolders = Pick<Config, "agents" | "embedding"> & Partial<Pick<Config, "challenger">>;

/** The environment variables that are withheld from the evaluator, unless `evaluator.passEnv` names them. */
export function agentKeyNames({ agents, challenger, embedding }: KeyHolders): string[] {
  const configured = [...agents, challenger, embedding].flatMap(
    (user) => (user && "apiKeyEnv" in user && user.apiKeyEnv) || [],
  );
  return [...new Set([...WELL_KNOWN_KEYS, ...configured])];
}

/** Masks the agents' keys in a text that is about to be stored. */
export function maskKeys(text: string, config: KeyHolders, env: NodeJS.ProcessEnv): string {
  return maskOf(agentKeyNames(config), env)(text);
}

/** Gives the function that replaces each of these variables' values in a text by its name. */
export function maskOf(names: readonly string[], env: NodeJS.ProcessEnv): (text: string) => string {
  const secrets = spellingsOf(names, env);
  return (text) => secrets.reduce((masked, { name, value }) => masked.replaceAll(value, `[${name}]`), text);
}

/** The variables' values as programs print them: plain, in JSON, in a URL and in base64. The longest come first. */
export function spellingsOf(names: readonly string[], env: NodeJS.ProcessEnv): { name: string; value: string }[] {
  const isMaskable = (value: string): boolean => value.length >= MIN_KEY_LENGTH && !PLACEHOLDER.test(value);
  const secrets = [...new Set(names)].flatMap((name) => {
    const whole = env[name]?.trim() ?? "";
    // A private key is also printed line by line, with other line ends or indented.
    const lines = whole.split(/\r?\n/).filter((line) => /^[\w+/=]{32,}$/.test(line));
    const spellings = [whole, passwordInUrl(whole) ?? "", ...lines].filter(isMaskable).flatMap((value) => {
      const base64 = Buffer.from(value).toString("base64");
      // The last characters of base64 depend on what follows the value, such as a line end.
      const stem = base64.slice(0, Math.floor((Buffer.byteLength(value) * 4) / 3));
      return [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value), stem];
    });
    return [...new Set(spellings)].map((value) => ({ name, value }));
  });
  return secrets.sort((a, b) => b.value.length - a.value.length);
}
