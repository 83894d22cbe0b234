import { agentKeyNames, maskOf, spellingsOf } from "../agents";
import { type Config, TOKEN_VARIABLE } from "../contract";
import { type GitObjects, type TreeChange, treeHoldsText } from "../git";
import { findSecretVariables, isNeededVariable, type Variables } from "../host";

/** Removes from the evaluator's environment, `env`, the secrets that `passEnv` does not name. */
export function withheldVariables(config: Config, env: Variables): Variables {
  const isPassed = (name: string): boolean => config.evaluator.passEnv.includes(name) || isNeededVariable(name);
  return Object.fromEntries(secretNames(config, env).flatMap((name) => (isPassed(name) ? [] : [[name, undefined]])));
}

/** Gives the function that replaces each secret's value in a text by its name. */
export function secretMask(config: Config, env: Variables): (text: string) => string {
  return maskOf(secretNames(config, env), env);
}

/**
 * Says which secret a change from `base` would commit, in a file of any kind or in a file's name; null for none. A
 * value that the base holds already is not the change's doing.
 */
export async function findCommittedSecret(
  config: Config,
  objects: GitObjects,
  base: string,
  changes: readonly TreeChange[],
): Promise<string | null> {
  const secrets = spellingsOf(secretNames(config, process.env), process.env);
  if (secrets.length === 0) return null;
  for (const { path, newObject } of changes) {
    if (/^0+$/.test(newObject)) continue;
    const bytes = Buffer.concat([Buffer.from(`${path}\n`), await objects.read(newObject)]);
    for (const { name, value } of secrets) {
      const isHeld = bytes.includes(value) || bytes.includes(Buffer.from(value, "utf16le"));
      if (isHeld && !(await treeHoldsText(objects.cwd, base, value))) return `the value of ${name} into ${path}`;
    }
  }
  return null;
}

function secretNames(config: Config, env: Variables): string[] {
  const { records, passEnv } = config.evaluator;
  // The URLs of the queue and of the database may hold passwords.
  const urls = ["LORELEY_QUEUE", ...(records?.postgres ? [records.postgres.urlEnv] : [])];
  return [...agentKeyNames(config), ...urls, TOKEN_VARIABLE, ...passEnv, ...findSecretVariables(env)];
}
