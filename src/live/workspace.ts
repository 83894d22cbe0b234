import { accessSync, constants, existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CONFIG_FILE_NAME, type Experiment, isConfigFileName, UserError } from "../contract";
import { findCheckout, gitFields } from "../git";
import { listFolder } from "../host";
import { findConfig, loadExperiment } from "../views";

const MAX_PLAIN_DEPTH = 3;

/** The experiments in a folder and in those below it that git does not ignore; with none, the nearest above it. */
export async function loadWorkspace(cwd: string): Promise<Experiment[]> {
  const below = await configsBelow(cwd);
  const paths = below.length > 0 ? below : await configsBelow(dirname(findConfig(cwd)));
  const experiments = new Map<string, Experiment>();
  for (const path of paths) {
    const experiment = await loadExperiment(path);
    const { name } = experiment.config;
    const namesake = experiments.get(name)?.workspace.configPath;
    if (namesake !== undefined) {
      throw new UserError(
        `Both ${namesake} and ${path} name an experiment "${name}".`,
        'Give one another "name", or serve one with --config FILE.',
        "bad-config",
      );
    }
    experiments.set(name, experiment);
  }
  return [...experiments.values()];
}

async function configsBelow(dir: string): Promise<string[]> {
  const own = listFolder(dir).map((name) => join(dir, name));
  const paths = [...own, ...((await findCheckout(dir)) ? await listedByGit(dir) : await inCheckoutsBelow(dir))];
  return [...new Set(paths)].filter((path) => isConfigFileName(basename(path)) && existsSync(path)).sort();
}

async function listedByGit(cwd: string): Promise<string[]> {
  const listed = await gitFields(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd });
  // Git lists a repository within this one as a folder.
  const inner = listed
    .filter((path) => path.endsWith("/") && path !== "./")
    .map((path) => configsBelow(join(cwd, path)));
  return [
    ...listed.filter((path) => path.endsWith(CONFIG_FILE_NAME)).map((path) => join(cwd, path)),
    ...(await Promise.all(inner)).flat(),
  ];
}

/** Outside a repository there is no list of what to ignore, so the search is shallow. */
async function inCheckoutsBelow(dir: string, depth = MAX_PLAIN_DEPTH): Promise<string[]> {
  const folders = readdirSync(dir, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith(".") && entry.name !== "node_modules")
    .map(({ name }) => join(dir, name))
    .filter(isReadable);
  const paths: string[] = [];
  for (const folder of folders) {
    if (existsSync(join(folder, ".git")) && (await findCheckout(folder))) paths.push(...(await configsBelow(folder)));
    else if (depth > 1) paths.push(...(await inCheckoutsBelow(folder, depth - 1)));
  }
  return paths;
}

function isReadable(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
