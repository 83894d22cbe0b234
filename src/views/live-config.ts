// A run keeps the config with which it started, while the file may be half typed, renamed, stashed or cleaned away.
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { type Experiment, parseConfig, UserError } from "../contract";
import { findCheckout } from "../git";
import { decodeText } from "../host";
import { runHolders, type StartedConfig, saveStartedConfig, startedConfigs } from "../store";
import { loadExperiment } from "./load";

/** Call it under the lock, when a run starts. */
export function noteStart({ config, workspace }: Experiment): void {
  saveStartedConfig(workspace, (bytes) => {
    try {
      return parseConfig(decodeText(bytes).text, workspace.configPath).name === config.name;
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  });
}

/** The experiment to look at or steer: as its run has it, if one has started from this config and is live. */
export async function asRunning(experiment: Experiment): Promise<Experiment> {
  const { stateDir, top, configPath } = experiment.workspace;
  const live = startedConfigs(dirname(stateDir), top).filter((each) => each.configPath === configPath && isLive(each));
  const started = live.find((each) => each.stateDir === stateDir) ?? live[0];
  return started ? loadExperiment(configPath, started.savedPath) : experiment;
}

/** The live run of a config that cannot be loaded: the one at `named`, else the nearest from `cwd` up. */
export async function findRunning(cwd: string, named?: string): Promise<Experiment | null> {
  const started = (await startedAbove(cwd, named)).find(isLive);
  return started ? loadExperiment(started.configPath, started.savedPath) : null;
}

/** The error for a config that has gone while its results are still there. Null when there are none. */
export async function explainMissingConfig(cwd: string, named?: string): Promise<UserError | null> {
  const started = (await startedAbove(cwd, named)).find(({ configPath }) => !existsSync(configPath));
  if (!started) return null;
  return new UserError(
    `${started.configPath} has gone, as an uncommitted file does in \`git clean\` or \`git stash\`. Its results are kept.`,
    `Put it back. The last run's version is ${started.savedPath}.`,
    "no-config",
  );
}

async function startedAbove(cwd: string, named: string | undefined): Promise<StartedConfig[]> {
  const from = dirname(resolve(cwd, named ?? "config"));
  const checkout = existsSync(from) ? await findCheckout(from) : null;
  if (!checkout) return [];
  const dir = realpathSync.native(from) + sep;
  return startedConfigs(join(checkout.gitDir, "loreley"), checkout.top)
    .filter(({ configPath }) => dir.startsWith(dirname(configPath) + sep))
    .filter(({ configPath }) => named === undefined || basename(configPath) === basename(named))
    .sort((a, b) => dirname(b.configPath).length - dirname(a.configPath).length);
}

function isLive({ stateDir }: StartedConfig): boolean {
  return runHolders(stateDir).length > 0;
}
