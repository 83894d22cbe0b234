import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  CONFIG_FILE_NAME,
  type Config,
  type Experiment,
  isConfigFileName,
  MAX_CONFIG_BYTES,
  messageOf,
  parseConfig,
  UserError,
} from "../contract";
import { findCheckout, findCommit } from "../git";
import { decodeText, listFolder } from "../host";
import { placeExperiment, settleHome } from "../store";

/** The config that a command means: the one named, else the nearest from `cwd` up to the top of the checkout. */
export function findConfig(cwd: string, named?: string): string {
  for (let dir = resolve(cwd); ; dir = dirname(dir)) {
    const path = resolve(dir, named ?? CONFIG_FILE_NAME);
    if (existsSync(path)) return path;
    const others = named ? [] : listFolder(dir).filter(isConfigFileName).sort();
    if (others.length === 1) return join(dir, ...others);
    if (others.length > 1) {
      throw new UserError(
        `${dir} holds several experiments: ${others.join(", ")}.`,
        "Choose one with --config FILE.",
        "bad-call",
      );
    }
    if (dir === dirname(dir) || existsSync(join(dir, ".git"))) break;
  }
  if (named) throw new UserError(`There is no config ${named}.`, "Check the path after --config.", "no-config");
  throw new UserError(
    `There is no ${CONFIG_FILE_NAME} in ${cwd} or above it.`,
    "Write one with `loreley init`, or try `loreley init demo --example circle-packing`.",
    "no-config",
  );
}

/** `savedPath` is a file to read in place of the config. */
export async function loadExperiment(configPath: string, savedPath: string = configPath): Promise<Experiment> {
  const config = readConfig(savedPath);
  const dir = realpathSync.native(dirname(configPath));
  const checkout = await findCheckout(dir);
  if (!checkout) {
    throw new UserError(
      `${dir} is not in a git repository.`,
      "Loreley works on commits: put the config into your repository, or run `git init` and commit your files.",
      "bad-repository",
    );
  }
  const workspace = await settleHome(placeExperiment(join(dir, basename(configPath)), checkout, config.name));
  if (config.root === "HEAD" && !existsSync(workspace.stateDir) && !(await findCommit(dir, "HEAD"))) {
    throw new UserError(
      "The repository has no commits yet.",
      "Commit the files that Loreley should improve.",
      "bad-repository",
    );
  }
  return { config, workspace };
}

function readConfig(path: string): Config {
  let bytes: Buffer | null;
  try {
    bytes = statSync(path).size > MAX_CONFIG_BYTES ? null : readFileSync(path);
  } catch (error) {
    throw new UserError(
      `Cannot read ${path}: ${messageOf(error)}.`,
      "Name a config file that you may read.",
      "bad-config",
    );
  }
  if (!bytes)
    throw new UserError(
      `${path} is larger than the 1 MiB that a config may have.`,
      "Check that it is the right file.",
      "bad-config",
    );
  return parseConfig(decodeText(bytes).text, path);
}
