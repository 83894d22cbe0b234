// `.loreley/<name>` may hold results that did not come from the home: a backup, another clone's experiment, or one
// that an earlier version stored. They then become the home's.
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { UserError, type Workspace } from "../../contract";
import { listFolder, removeTree } from "../../host";
import { folderDisk } from "../disk";
import { SNAPSHOT_FILE, writeError } from "../files";
import { listSegments, readSegment } from "../outcomes/entries";
import { loadState } from "../reader";
import {
  COPIED_LIST,
  copyEntry,
  databaseDigest,
  HOME_ONLY,
  isSameFile,
  type Part,
  readCopiedList,
  SEGMENT_NAME,
  statOf,
} from "./copy";

/** The files in a part's copy that its home never had. What `git stash pop` puts back is older, but known. */
export function foreignFiles({ stateDir, copyDir }: Workspace, part: Part): string[] {
  const [home, copy] = [join(stateDir, part), join(copyDir, part)];
  return listFolder(copy).filter((name) => {
    if (!isResultFile(name)) return false;
    const [own, copied] = [statOf(home, name), statOf(copy, name)];
    if (!copied || isSameFile(own, copied)) return false;
    if (name !== SNAPSHOT_FILE) return own ? copied.size > own.size : !readCopiedList(home).includes(name);
    const digest = databaseDigest(copy);
    return digest !== null && !(own && readCopiedList(home).includes(digest)) && digest !== databaseDigest(home);
  });
}

/** Call it under the part's lock. Results that are replaced, and a copy that is damaged, are kept under another name. */
export async function adoptCopy(workspace: Workspace, part: Part): Promise<void> {
  const foreign = foreignFiles(workspace, part);
  if (foreign.length === 0) return;
  const [home, copy] = [join(workspace.stateDir, part), join(workspace.copyDir, part)];
  const hasOwn = listFolder(home).some(isResultFile);
  const isRefused = hasOwn && !(await isReadable(copy, part));
  try {
    if (isRefused) {
      for (const name of foreign) renameSync(join(copy, name), join(copy, `${name}.${datedName("damaged")}`));
      return;
    }
    removeTree(join(home, COPIED_LIST));
    if (hasOwn) {
      const replaced = join(home, datedName("replaced"));
      mkdirSync(replaced);
      for (const name of contentOf(home).reverse()) renameSync(join(home, name), join(replaced, name));
    }
    // The database comes last, so an adoption that is interrupted is repeated.
    for (const name of ["inbox", ...contentOf(copy)]) copyEntry(copy, home, name, new Set());
    for (const name of ["inbox", "lock"]) removeTree(join(copy, name));
  } catch (error) {
    throw writeError(home, error);
  }
}

/** Such as "damaged-20250131T093000123Z". */
export function datedName(word: "damaged" | "replaced"): string {
  return `${word}-${new Date().toISOString().replace(/[-:.]/g, "")}`;
}

export function isResultFile(name: string): boolean {
  return name === SNAPSHOT_FILE || SEGMENT_NAME.test(name);
}

/** False for damage. A newer format is thrown. */
export async function isReadable(dir: string, part: Part): Promise<boolean> {
  const disk = folderDisk(dir);
  try {
    if (part === "arms") for (const name of listSegments(disk)) readSegment(disk, name, null);
    else (await loadState(disk, { forWriting: false })).database.close();
    return true;
  } catch (error) {
    if (error instanceof UserError && error.code === "damaged") return false;
    throw error;
  }
}

function contentOf(dir: string): string[] {
  return listFolder(dir)
    .filter((name) => !HOME_ONLY.test(name))
    .sort((a, b) => Number(a === SNAPSHOT_FILE) - Number(b === SNAPSHOT_FILE));
}
