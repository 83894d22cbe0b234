import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { codeOf } from "../contract";
import { listFolder } from "./files/list-folder";
import { removeTree } from "./files/remove-tree";
import { guardFolder } from "./guardian";
import { killMarked, OWNER_ID } from "./owner";
import { currentProcess, isAlive, parseIdentity } from "./process-identity";

const OWNED_FOLDER = /^loreley-(\d+-\d+-\d+)-[0-9a-f]{8}$/;

export interface ScratchDir {
  readonly path: string;
  remove(): void;
}

const inUse = new Set<string>();
let ownFolder = "";
let dirCount = 0;

/** A private folder in the system's temporary folder, which goes when this process does, however it ends. */
export function createScratchDir(): ScratchDir {
  if (inUse.size === 0) {
    ownFolder = join(realpathSync.native(tmpdir()), OWNER_ID);
    guardFolder(ownFolder);
  }
  const path = join(ownFolder, `${dirCount++}`);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  inUse.add(path);
  return {
    path,
    remove() {
      if (inUse.delete(path)) removeTree(inUse.size === 0 ? ownFolder : path);
    },
  };
}

/** Kills the processes and removes the scratch folders that this user's dead processes left behind. */
export function sweepScratch(): void {
  for (const name of listFolder(tmpdir())) {
    const owner = parseIdentity(OWNED_FOLDER.exec(name)?.[1] ?? "");
    if (!owner || owner.host !== currentProcess().host || isAlive(owner)) continue;
    const path = join(tmpdir(), name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    killMarked(name);
    try {
      removeTree(path);
    } catch (error) {
      // On Windows another program may still have a file open there. A later sweep tries again.
      if (codeOf(error) === undefined) throw error;
    }
  }
}
