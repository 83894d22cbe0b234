import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync, lstatSync, readdirSync, type Stats, statSync } from "node:fs";
import { copyFile, cp, mkdir, readFile, readlink, realpath, symlink, writeFile } from "node:fs/promises";
import { dirname, join, posix, relative } from "node:path";
import picomatch from "picomatch";
import { pathMatcher } from "../../agents";
import type { Copied } from "../../contract";
import { type Experiment, START_OVER, UserError, type Workspace } from "../../contract";
import { fromRaw, listFiles, toRaw } from "../../git";
import { isInside } from "../../host";

const NEVER_COPIED = new Set([".git", ".loreley"]);
/** Programs write these as the user works, and they decide no score. */
const CACHE = /(?:^|\/)(?:__pycache__|\.cache|\.vite|\.\w+_cache|\.DS_Store)(?:\/|$)/;
/** The files in which Python notes where an editable install or a virtual environment is. */
const NAMES_ITS_PLACE = /\.(?:pth|egg-link)$|(?:^|\/)(?:__editable__|_editable_impl_)[^/]*\.py$/;
const MAX_REWRITTEN_BYTES = 256 * 1024;

/**
 * Brings the workspace's files that match `globs` into the checkout at `top`, but never over the commit's own.
 * Returns how many there were.
 */
export async function copyFromWorkspace(workspace: Workspace, globs: readonly string[], top: string): Promise<number> {
  const targetOf = (path: string): string => join(top, workspace.prefix, path);
  const isFree = (path: string, stats: Stats): boolean => {
    const present = lstatSync(targetOf(path), { throwIfNoEntry: false });
    return !present || (present.isDirectory() && stats.isDirectory());
  };
  const links = new Set<string>();
  let count = 0;
  for (const { path, stats } of matching(workspace, globs, isFree)) {
    await mkdir(stats.isDirectory() ? targetOf(path) : dirname(targetOf(path)), { recursive: true });
    if (stats.isDirectory()) continue;
    count++;
    if (stats.isSymbolicLink()) links.add(join(workspace.prefix, path));
    else {
      await copyFile(join(workspace.dir, path), targetOf(path), constants.COPYFILE_FICLONE);
      const isScript =
        posix.basename(posix.dirname(path)) === "bin" && existsSync(join(workspace.dir, path, "../../pyvenv.cfg"));
      const isRewritable = stats.size <= MAX_REWRITTEN_BYTES && (stats.mode & 0o200) !== 0;
      if (isRewritable && (isScript || NAMES_ITS_PLACE.test(path))) await repoint(targetOf(path), workspace.top, top);
    }
  }
  for (const link of links) await copyLink(link, await realpath(workspace.top), top);
  return count;
}

/** For each glob of `evaluator.copy`, a hash of the names and contents of the files that it brings over. */
export async function fingerprintCopies({ config, workspace }: Experiment, root: string): Promise<Copied> {
  const { copy, keep } = config.evaluator;
  if (copy.length === 0) return { root, hashes: {} };
  const isKept = pathMatcher(keep);
  const tracked = new Set((await listFiles(workspace.top, root)).map(({ rawPath }) => fromRaw(rawPath)));
  const counts = (path: string): boolean => !CACHE.test(path) && !isKept(path) && !tracked.has(workspace.prefix + path);
  const exclusions = copy.filter((glob) => glob.startsWith("!"));
  const hashes: [string, string][] = [];
  for (const glob of copy.filter((each) => !exclusions.includes(each))) {
    const hash = createHash("sha1");
    for (const { path, stats } of matching(workspace, [glob, ...exclusions], counts)) {
      const source = join(workspace.dir, path);
      if (stats.isDirectory()) continue;
      hash.update(`\0${path}\0`);
      // Paths in the workspace are left out, so that the repository can be moved.
      if (stats.isSymbolicLink()) hash.update((await readlink(source)).replace(workspace.top, ""));
      const isFile = stats.isFile() || statSync(source, { throwIfNoEntry: false })?.isFile();
      const isOwn = stats.isFile() || (isFile && !isInside(workspace.top, await realpath(source)));
      if (isOwn) for await (const chunk of createReadStream(source, { highWaterMark: 1 << 20 })) hash.update(chunk);
    }
    hashes.push([glob, hash.digest("hex")]);
  }
  return { root, hashes: Object.fromEntries(hashes) };
}

/** The experiment, for checkouts that must all get the files that `evaluator.copy` brings over now. */
export async function withSameCopies(experiment: Experiment, root: string): Promise<Experiment> {
  if (experiment.config.evaluator.copy.length === 0) return experiment;
  return { ...experiment, copied: await fingerprintCopies(experiment, root) };
}

export function assertSameCopies(before: Copied["hashes"], now: Copied["hashes"]): void {
  const changed = Object.entries(before).find(([glob, hash]) => now[glob] !== hash);
  if (!changed) return;
  throw new UserError(
    `What "evaluator.copy" brings over for "${changed[0]}" has changed since the root was measured, so new scores would not compare with the stored ones.`,
    `Put it back, ${START_OVER}.`,
    "results-do-not-fit",
    { key: ["evaluator", "copy"] },
  );
}

/** The files, links and folders that match, in a fixed order. What `admits` refuses is left out with all below it. */
function* matching(
  workspace: Workspace,
  globs: readonly string[],
  admits: (path: string, stats: Stats) => boolean,
): Generator<{ path: string; stats: Stats }> {
  const matches = pathMatcher(globs);
  function* visit(path: string, isStart: boolean): Generator<{ path: string; stats: Stats }> {
    const source = join(workspace.dir, path);
    const stats = (isStart && !matches(path) ? statSync : lstatSync)(source, { throwIfNoEntry: false });
    if (!stats || NEVER_COPIED.has(posix.basename(path)) || !admits(path, stats)) return;
    if (matches(path) && (stats.isDirectory() || stats.isFile() || stats.isSymbolicLink())) yield { path, stats };
    if (stats.isDirectory()) for (const name of readdirSync(source).sort()) yield* visit(posix.join(path, name), false);
  }
  for (const glob of globs) yield* visit(picomatch.scan(glob.replaceAll("\\", "/")).base.replace(/\/$/, ""), true);
}

/** Else a copied virtual environment would go on importing the code in the user's checkout. */
async function repoint(file: string, from: string, to: string): Promise<void> {
  const text = await readFile(file, "latin1");
  const [first = "", ...rest] = text.split(toRaw(from));
  if (rest.length === 0 || text.includes("\0")) return;
  const parts = rest.map((after) => toRaw(/^[\w.-]/.test(after) ? from : to) + after);
  await writeFile(file, first + parts.join(""), "latin1");
}

/** A link never leads back into the user's checkout, where a command could then write. */
async function copyLink(path: string, from: string, to: string): Promise<void> {
  if (!existsSync(join(from, path))) return;
  const destination = await realpath(join(from, path));
  const inner = relative(from, destination);
  const type = statSync(destination).isDirectory() ? "junction" : "file";
  if (!isInside(from, destination)) await symlink(destination, join(to, path), type);
  else if (existsSync(join(to, inner))) await symlink(join(to, inner), join(to, path), type);
  else await cp(destination, join(to, path), { recursive: true, dereference: true });
}
