import { cargo } from "./cargo";
import { cmake } from "./cmake";
import type { Ecosystem, Recipe } from "./ecosystem";
import { go } from "./go";
import { gradle } from "./gradle";
import { make } from "./make";
import { maven } from "./maven";
import { node } from "./node";
import type { Project } from "./project";
import { python } from "./python";

/** Make comes last: it often only wraps the tools of another kind. */
const ECOSYSTEMS: readonly Ecosystem[] = [node, cargo, python, go, cmake, maven, gradle, make];

export const MANIFESTS: readonly string[] = ECOSYSTEMS.flatMap(({ manifests }) => manifests);

export function ecosystemsOf(project: Project): Ecosystem[] {
  return ECOSYSTEMS.filter(({ manifests, isUsedBy }) => manifests.some(project.has) || isUsedBy?.(project));
}

/** The parts of `evaluator` for a benchmark. `check` is undefined when no tests are known. */
export interface Evaluator {
  readonly setup: string | undefined;
  readonly copy: readonly string[];
  readonly keep: readonly string[];
  readonly check: string | undefined;
  readonly command: string;
  readonly protected: readonly string[];
}

/** `tests` takes the place of the project's own. */
export function evaluatorFor(project: Project, command: string, tests?: string): Evaluator {
  const present = ecosystemsOf(project);
  const languages = present.filter((kind) => kind !== make);
  const named = languages.filter(({ tools }) => tools.test(command));
  const used = [named, languages.filter(({ manifests }) => manifests.some(project.has)), present].find(
    (kinds) => kinds.length > 0,
  );
  const recipesOf = (kinds: readonly Ecosystem[] = []): Recipe[] => kinds.map((kind) => kind.recipe(project, command));
  const recipes = recipesOf(used);
  const variables = recipes.flatMap((recipe) => Object.entries(recipe.variables ?? {}));
  const chain = (steps: readonly (string | undefined)[]): string | undefined => {
    const line = [...new Set(steps)].filter(Boolean).join(" && ");
    return line === "" ? undefined : exporting(variables) + line;
  };
  const found = tests ?? [...recipes, ...recipesOf(present)].find((recipe) => recipe.tests)?.tests;
  return {
    setup: chain(recipes.map(({ setup }) => setup)),
    copy: recipes.flatMap(({ copy = [] }) => copy),
    keep: recipes.flatMap(({ keep = [] }) => keep),
    check: found && chain([...recipes.map(({ build }) => build), found]),
    command: exporting(variables) + command,
    protected: recipes.flatMap((recipe) => recipe.protected ?? []),
  };
}

function exporting(variables: readonly (readonly [string, string])[]): string {
  const settings = variables.map(([name, value]) => `${name}=${value}`);
  if (process.platform === "win32") return settings.map((setting) => `set "${setting}" && `).join("");
  return settings.length > 0 ? `export ${settings.join(" ")} && ` : "";
}
