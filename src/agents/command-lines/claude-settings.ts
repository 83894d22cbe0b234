// "--restricted" drops all of the user's settings. Those that say how to reach the model are handed back.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";

const COMMANDS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "otelHeadersHelper"];
const VALUES = ["model", "modelOverrides", "effortLevel", "forceLoginMethod", "forceLoginOrgUUID"];

const settingsSchema = z.looseObject({
  env: z.record(z.string(), z.coerce.string()).catch({}),
  permissions: z.object({ deny: z.array(z.string()) }).catch({ deny: [] }),
});

/** Variables and commands may hold keys, so they go into `env`, and `settings` holds nothing secret. */
export function readClaudeSettings(env: NodeJS.ProcessEnv): { settings: object; env: Record<string, string> } {
  const path = join(env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");
  const own = existsSync(path) ? settingsSchema.safeParse(parse(readFileSync(path, "utf8").trimStart())).data : null;
  if (!own) return { settings: {}, env: {} };
  const commands = COMMANDS.filter((key) => typeof own[key] === "string");
  const variableOf = (key: string): string => `LORELEY_CLAUDE_${key.toUpperCase()}`;
  const run = (name: string): string => (process.platform === "win32" ? `%${name}%` : `eval "$${name}"`);
  return {
    settings: {
      ...Object.fromEntries(VALUES.map((key) => [key, own[key]])),
      ...Object.fromEntries(commands.map((key) => [key, run(variableOf(key))])),
      permissions: own.permissions,
    },
    env: { ...own.env, ...Object.fromEntries(commands.map((key) => [variableOf(key), String(own[key])])) },
  };
}
