// Where experiments are stored, and how to find one whose config has changed or gone.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { codeOf, UserError, type Workspace } from "../../contract";
import type { UserCheckout } from "../../git";
import { listFolder, removeTree } from "../../host";
import { SNAPSHOT_FILE } from "../files";
import { runHolders, takeLock } from "../lock/lock";
import { adoptCopy, foreignFiles, isReadable, isResultFile } from "./adopt";
import { type Part, updateCopy } from "./copy";

const PARTS: readonly Part[] = ["", "arms"];

/** A config as it was when a run last started from it. */
export interface StartedConfig {
  readonly stateDir: string;
  /** Where the user has it, or had it. */
  readonly configPath: string;
  readonly savedPath: string;
}

/** The workspace of the experiment `name`, whose config is at `configPath` in the checkout's folder `prefix`. */
export function placeExperiment(configPath: string, { top, prefix, gitDir }: UserCheckout, name: string): Workspace {
  const dir = join(configPath, "..");
  const folder = prefix === "" ? name : `${name}@${prefix.slice(0, -1).replace(/[%/]/g, encodeURIComponent)}`;
  const stateDir = join(gitDir, "loreley", folder);
  return { configPath, dir, top, prefix, stateDir, copyDir: join(dir, ".loreley", name) };
}

/** Moves results that are new in the copy into the home, and makes a missing copy again. */
export async function settleHome(workspace: Workspace): Promise<Workspace> {
  const inCopy = { ...workspace, stateDir: workspace.copyDir };
  // An earlier version, which knows no home, is at work there.
  if (PARTS.some((part) => runHolders(join(workspace.copyDir, part)).length > 0)) return inCopy;
  try {
    for (const part of PARTS) await settlePart(workspace, part);
    return workspace;
  } catch (error) {
    if (!(error instanceof UserError && error.code === "cannot-write")) throw error;
    // A repository that is read-only can still be looked at.
    return existsSync(join(workspace.stateDir, SNAPSHOT_FILE)) ? workspace : inCopy;
  }
}

async function settlePart(workspace: Workspace, part: Part): Promise<void> {
  const [home, copy] = [join(workspace.stateDir, part), join(workspace.copyDir, part)];
  const lacksCopy = (): boolean => listFolder(home).some(isResultFile) && !listFolder(copy).some(isResultFile);
  if (runHolders(home).length > 0 || (!lacksCopy() && foreignFiles(workspace, part).length === 0)) return;
  const lock = await takeLock(home, "edit");
  if ("heldBy" in lock) return;
  try {
    await adoptCopy(workspace, part);
    if (await isReadable(home, part)) await updateCopy(workspace, part);
  } finally {
    lock.release();
  }
}

/** Keeps the config's text for `startedConfigs`, unless `isValid` says that it is being edited. */
export function saveStartedConfig({ stateDir, configPath }: Workspace, isValid: (bytes: Buffer) => boolean): void {
  try {
    const bytes = readFileSync(configPath);
    if (!isValid(bytes)) return;
    const dir = join(stateDir, "config");
    removeTree(dir);
    mkdirSync(dir);
    writeFileSync(join(dir, basename(configPath)), bytes);
  } catch (error) {
    // The run has its config already, and the store reports a disk that cannot be written.
    if (codeOf(error) === undefined) throw error;
  }
}

/** Of every experiment that has run in the checkout. `homes` is the folder of their homes. */
export function startedConfigs(homes: string, top: string): StartedConfig[] {
  return listFolder(homes).flatMap((folder) => {
    const stateDir = join(homes, folder);
    const prefix = (/@(.*)/s.exec(folder)?.[1] ?? "").replace(/%2[5F]/g, decodeURIComponent);
    return listFolder(join(stateDir, "config")).map((file) => ({
      stateDir,
      configPath: join(top, prefix, file),
      savedPath: join(stateDir, "config", file),
    }));
  });
}
