import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CONFIG_FILE_NAME, type Experiment, isConfigFileName, UserError } from "../contract";
import { findCheckout, gitFields } from "../git";
import { listFolder } from "../host";
import { findConfig, loadExperiment } from "../views";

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

async function configsBelow(cwd: string): Promise<string[]> {
  const listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", `*${CONFIG_FILE_NAME}`];
  const listed = (await findCheckout(cwd)) ? await gitFields(listing, { cwd }) : [];
  const paths = [...listFolder(cwd), ...listed].map((path) => join(cwd, path));
  return [...new Set(paths)].filter((path) => isConfigFileName(basename(path)) && existsSync(path)).sort();
}
