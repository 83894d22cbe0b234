import { agentKeyNames, maskOf } from "../agents";
import { type Config, TOKEN_VARIABLE } from "../contract";
import type { Variables } from "../host";

/** Removes from the evaluator's environment the keys that `passEnv` does not name. */
export function withheldVariables(config: Config): Variables {
  const withheld = secretNames(config).filter((name) => !config.evaluator.passEnv.includes(name));
  return Object.fromEntries(withheld.map((name) => [name, undefined]));
}

/** Gives the function that replaces each secret's value in a text by its name. */
export function secretMask(config: Config, env: Variables): (text: string) => string {
  return maskOf(secretNames(config), env);
}

function secretNames(config: Config): string[] {
  const { records, passEnv } = config.evaluator;
  // The URLs of the queue and of the database may hold passwords.
  const urls = ["LORELEY_QUEUE", ...(records?.postgres ? [records.postgres.urlEnv] : [])];
  return [...agentKeyNames(config), ...urls, TOKEN_VARIABLE, ...passEnv];
}
