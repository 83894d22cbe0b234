import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { CONFIG_FILE_NAME, UserError } from "../contract";
import { findCheckout } from "../git";
import { MANIFESTS } from "./ecosystems/ecosystems";

/**
 * Where a new config goes: into `dir` if one is named, else into the nearest project from `cwd` up to the top of
 * its checkout.
 */
export async function newConfigPath(
  cwd: string,
  dir: string | undefined,
  name: string = CONFIG_FILE_NAME,
): Promise<string> {
  const named = resolve(cwd, dir ?? "", name);
  const folder = dirname(named);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(
      `There is no folder ${folder}.`,
      "Name a folder of your repository, or add --example circle-packing to create one.",
      "bad-call",
    );
  }
  if (!(await findCheckout(folder))) {
    throw new UserError(
      `${folder} is not in a git repository.`,
      "Run `git init` and commit your files, or try `loreley init demo --example circle-packing`.",
      "bad-repository",
    );
  }
  if (dir !== undefined || folder !== resolve(cwd)) return named;
  const isProject = (path: string): boolean =>
    [".git", CONFIG_FILE_NAME, ...MANIFESTS].some((file) => existsSync(join(path, file)));
  for (let candidate = folder; candidate !== dirname(candidate); candidate = dirname(candidate)) {
    if (isProject(candidate)) return join(candidate, name);
  }
  return named;
}
