import { agentKeyNames } from "../agents/keys";
import type { Config } from "../contract/config/config";
import type { Variables } from "../host/environment";

/** Shorter values are flags or placeholders, and masking them would garble ordinary words and numbers. */
const MIN_SECRET_LENGTH = 8;

/** Removes from the evaluator's environment the keys that `passEnv` does not name. */
export function withheldVariables(config: Config): Variables {
  const withheld = secretNames(config).filter((name) => !config.evaluator.passEnv.includes(name));
  return Object.fromEntries(withheld.map((name) => [name, undefined]));
}

/** Gives the function that replaces each secret's value in a text by its name. */
export function secretMask(config: Config, env: Variables): (text: string) => string {
  const secrets = secretNames(config)
    .map((name) => ({ name, value: env[name]?.trim() ?? "" }))
    .filter(({ value }) => value.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.value.length - a.value.length);
  return (text) => secrets.reduce((masked, { name, value }) => masked.replaceAll(value, `[${name}]`), text);
}

function secretNames(config: Config): string[] {
  // The queue's URL may hold a password.
  return [...agentKeyNames(config), "LORELEY_QUEUE", ...config.evaluator.passEnv];
}
