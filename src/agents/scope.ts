import { posix } from "node:path";
import picomatch from "picomatch";
import { CONFIG_FILE_NAME, type Experiment } from "../contract";

/** These steer Loreley or git itself, so no config can open them to an agent. */
const ALWAYS_PROTECTED = [`**/*${CONFIG_FILE_NAME}`, "**/.loreley", "**/.git", "**/.gitattributes", "**/.gitmodules"];

/** Through these, a candidate could give the agent of a later job more tools or permissions. */
const AGENT_SETTINGS = [
  "**/.claude/settings*.json",
  "**/{.codex,.gemini,.opencode}",
  "**/{.mcp.json,opencode.json,opencode.jsonc}",
];

/** Says why an agent may not change a path, given from the repository's top; null when it may. */
export type Scope = (path: string) => string | null;

/** Matches paths relative to the config's folder. Dot files count, and a pattern that names a folder covers all in it. */
export function pathMatcher(patterns: readonly string[], { nocase = false } = {}): (path: string) => boolean {
  const matching = (some: readonly string[]): ((path: string) => boolean) => {
    const plain = some.map((pattern) => posix.normalize(pattern.replaceAll("\\", "/")).replace(/\/$/, ""));
    const globs = plain.flatMap((pattern) => (pattern === "." ? ["**"] : coverFolder(pattern)));
    const matchesGlob = picomatch(globs, { dot: true, nocase, windows: false, flags: nocase ? "si" : "s" });
    // Names such as app/[id] or (group) are also taken literally.
    return (path) => matchesGlob(path) || plain.some((name) => path === name || path.startsWith(`${name}/`));
  };
  const included = matching(patterns.filter((pattern) => !isNegated(pattern)));
  const excluded = matching(patterns.filter(isNegated).map((pattern) => pattern.slice(1)));
  const onlyExclusions = patterns.length > 0 && patterns.every(isNegated);
  return (path) => (onlyExclusions || included(path)) && !excluded(path);
}

export function createScope({ config, workspace }: Experiment): Scope {
  const isEditable = pathMatcher(config.editable);
  // On macOS and Windows, Test/a.js is test/a.js.
  const isProtected = pathMatcher(config.protected, { nocase: true });
  const isAlwaysProtected = pathMatcher([...ALWAYS_PROTECTED, ...AGENT_SETTINGS], { nocase: true });
  const configName = workspace.configPath.split(/[/\\]/).at(-1);
  return (path) => {
    if (!path.startsWith(workspace.prefix)) return "is outside the config's folder";
    const inner = path.slice(workspace.prefix.length);
    if (inner === configName || isAlwaysProtected(inner)) return "is always protected";
    if (isProtected(inner)) return "is protected";
    return isEditable(inner) ? null : "is not editable";
  };
}

/** As in a shell, `src/*` stays on one level. */
function coverFolder(pattern: string): string[] {
  return pattern.endsWith("*") ? [pattern] : [pattern, `${pattern}/**`];
}

function isNegated(pattern: string): boolean {
  return pattern.startsWith("!") && !pattern.startsWith("!(");
}
