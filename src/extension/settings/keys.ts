import type * as vscode from "vscode";
import { type Config, UserError } from "../../contract";

export interface KeyUse {
  /** The environment variable that the config names. */
  readonly variable: string;
  readonly origin: string;
}

/** The keys that a config's `openai` agents and its embedding endpoint would send, and where to. */
export function keyUses({ agents, challenger, embedding }: Config): KeyUse[] {
  const uses = [...agents, challenger, embedding].flatMap((user) =>
    user && "baseUrl" in user ? [{ variable: user.apiKeyEnv, origin: new URL(user.baseUrl).origin }] : [],
  );
  return [...new Map(uses.map((use) => [secretName(use), use])).values()];
}

/** Secret storage serves every workspace, so a key is filed under its server: another config cannot redirect it. */
export function secretName({ variable, origin }: KeyUse): string {
  return `${variable} ${origin}`;
}

/** The stored keys as environment variables for a run. */
export async function storedKeys(secrets: vscode.SecretStorage, config: Config): Promise<Record<string, string>> {
  const uses = keyUses(config);
  const keys: Record<string, string> = {};
  for (const use of uses) {
    const key = await secrets.get(secretName(use));
    const hasOneServer = uses.every(({ variable, origin }) => variable !== use.variable || origin === use.origin);
    if (key && !hasOneServer) {
      throw new UserError(
        `${use.variable} is stored for ${use.origin}, but the config would also send it to another server.`,
        'Give each server an "apiKeyEnv" of its own.',
        "bad-config",
        { key: ["agents"] },
      );
    }
    if (key) keys[use.variable] = key;
  }
  return keys;
}
