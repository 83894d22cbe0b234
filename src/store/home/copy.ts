// An experiment's home is in the git folder, where `git clean -x` and `git stash -a` do not reach. `.loreley/<name>`
// is a copy of it for people to read and back up, and the second source for a repair.
import { createHash } from "node:crypto";
import {
  appendFileSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  renameSync,
  type Stats,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, type Workspace } from "../../contract";
import { isInLatestStash } from "../../git";
import { linkOrCopy, listFolder, removeTree } from "../../host";
import { folderDisk } from "../disk";
import { SNAPSHOT_FILE } from "../files";

/** The parts of an experiment that have a writer of their own: the results, a server's arms, a queue worker's logs. */
export type Part = "" | "arms" | "logs";

/** In a part's home: the names of the journal segments that its copy was last given, and the database's digest. */
export const COPIED_LIST = "copied.txt";
export const SEGMENT_NAME: RegExp = /^(journal|outcomes)-[\w-]+\.log$/;
/** What a part's copy leaves out. */
export const HOME_ONLY: RegExp =
  /^(arms|lock|inbox|detached|hosted|config|spare-objects|copied\.txt)$|\.tmp$|(damaged|replaced)-\d/;

const INTERVAL_MS = 500;
const STASH_INTERVAL_MS = 3000;
/** Listing a long run's logs takes a while, so the copy rests this many times as long as it worked. */
const REST_FACTOR = 100;
const OVERLAP_BYTES = 64;

export interface FollowingCopy {
  /** Brings the copy up to date for the last time. */
  end(): Promise<void>;
}

/** Keeps a part's copy up to date. The caller is that part's writer, and has read it, so no damage is copied. */
export async function followWithCopy(workspace: Workspace, part: Part): Promise<FollowingCopy> {
  const { stateDir, copyDir, dir } = workspace;
  const [from, to] = [join(stateDir, part), join(copyDir, part)];
  const ignoreFile = join(dirname(copyDir), ".gitignore");
  const linked = new Set<string>();
  let wasStashed = false;

  /** Gives the time until the next update. */
  const update = async (): Promise<number> => {
    if (from === to || !existsSync(from)) return INTERVAL_MS;
    const isMissing = !existsSync(ignoreFile) || !existsSync(to);
    // `git stash pop` fails when a file that it would put back exists, so the copy stays away until then.
    if (isMissing || wasStashed) {
      const isStashed = await isInLatestStash(dir, `${basename(dirname(copyDir))}/.gitignore`).catch(() => false);
      wasStashed = isStashed && isMissing;
      if (isStashed) return STASH_INTERVAL_MS;
    }
    const startMs = performance.now();
    try {
      if (isMissing) createIgnoredFolder(ignoreFile);
      if (part === "logs") copyFolder(from, to, linked);
      else withCopiedList(from, () => copyFolder(from, to, linked));
    } catch (error) {
      // A `git clean` is under way, or the disk is full. The home has everything, and the next update tries again.
      if (codeOf(error) === undefined) throw error;
    }
    return Math.max(INTERVAL_MS, Math.min(REST_FACTOR * (performance.now() - startMs), 10 * INTERVAL_MS));
  };

  const ending = new AbortController();
  const rest = (ms: number): Promise<boolean> =>
    sleep(ms, true, { signal: ending.signal, ref: false }).catch(() => false);
  const firstRestMs = await update();
  const following = (async () => {
    for (let restMs = firstRestMs; await rest(restMs); ) restMs = await update();
  })();
  return {
    async end() {
      ending.abort();
      await following;
      await update();
    },
  };
}

export async function updateCopy(workspace: Workspace, part: Part): Promise<void> {
  await (await followWithCopy(workspace, part)).end();
}

/** A copy is given its source's time, so that telling whether it is current takes no reading. */
export function isSameFile(a: Stats | undefined, b: Stats | undefined): boolean {
  return a !== undefined && b !== undefined && a.size === b.size && Math.abs(a.mtimeMs - b.mtimeMs) < 1;
}

export function statOf(...path: string[]): Stats | undefined {
  return statSync(join(...path), { throwIfNoEntry: false });
}

/** Of the database in a folder. Null when there is none. */
export function databaseDigest(dir: string): string | null {
  const bytes = folderDisk(dir).read(SNAPSHOT_FILE);
  return bytes && createHash("sha256").update(bytes).digest("hex");
}

export function readCopiedList(home: string): string[] {
  return folderDisk(home).read(COPIED_LIST)?.toString().split("\n") ?? [];
}

/** Logs are many and can be spared, so they share their source's bytes. The rest is really copied. */
export function copyEntry(from: string, to: string, name: string, linked: Set<string>): void {
  const [source, target] = [join(from, name), join(to, name)];
  const [stats, copied] = [statOf(source), statOf(target)];
  if (stats?.isDirectory()) copyFolder(source, target, linked);
  if (!stats?.isFile()) return;
  if (!isSameFile(stats, copied)) {
    if (basename(from) === "logs") {
      removeTree(target);
      linkOrCopy(source, target);
    } else if (!(copied && SEGMENT_NAME.test(name) && copied.size < stats.size && appendRest(source, target, copied))) {
      // When the disk is full, Node removes what it has written.
      copyFileSync(source, `${target}.tmp`, constants.COPYFILE_FICLONE);
      renameSync(`${target}.tmp`, target);
    }
    if (statOf(target)?.ino !== stats.ino) utimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }
  if (name.startsWith("job-")) linked.add(target);
}

/** `linked` holds the logs of finished jobs that need no second look. */
function copyFolder(from: string, to: string, linked: Set<string>): void {
  mkdirSync(to, { recursive: true });
  const names = listFolder(from).filter((name) => !HOME_ONLY.test(name));
  const present = new Set(listFolder(to));
  for (const name of names) if (!present.has(name) || !linked.has(join(to, name))) copyEntry(from, to, name, linked);
  for (const name of present) if (SEGMENT_NAME.test(name) && !names.includes(name)) removeTree(join(to, name));
}

/** False when the copy is not the source's beginning. */
function appendRest(source: string, target: string, copied: Stats): boolean {
  const offset = Math.max(0, copied.size - OVERLAP_BYTES);
  const [rest, overlap] = [source, target].map((path) => folderDisk(dirname(path)).read(basename(path), offset));
  if (!rest || !overlap?.equals(rest.subarray(0, overlap.length))) return false;
  appendFileSync(target, rest.subarray(overlap.length));
  return true;
}

/** Lists the old files and the new while `copy` runs. After a crash, one that is not listed would count as a backup. */
function withCopiedList(home: string, copy: () => void): void {
  let listed = readCopiedList(home);
  const write = (list: string[]): void => {
    if (list.join() === listed.join()) return;
    writeFileSync(join(home, `${COPIED_LIST}.tmp`), list.join("\n"));
    renameSync(join(home, `${COPIED_LIST}.tmp`), join(home, COPIED_LIST));
    listed = list;
  };
  const time = `time ${statOf(home, SNAPSHOT_FILE)?.mtimeMs}`;
  const digest = (listed[0] === time ? listed[1] : databaseDigest(home)) ?? "none";
  const present = [time, digest, ...listFolder(home).filter((name) => SEGMENT_NAME.test(name))];
  write([...new Set([...present, ...listed])]);
  copy();
  write(present);
}

function createIgnoredFolder(ignoreFile: string): void {
  mkdirSync(dirname(ignoreFile), { recursive: true });
  // Opening without truncation leaves no moment at which git would see the folder.
  writeFileSync(ignoreFile, "", { flag: "a" });
  writeFileSync(ignoreFile, "*\n", { flag: "r+" });
}
