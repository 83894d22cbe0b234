import { constants, existsSync, lstatSync, statSync } from "node:fs";
import { copyFile, cp, mkdir, readdir, realpath, symlink } from "node:fs/promises";
import { dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import picomatch from "picomatch";
import { pathMatcher } from "../../agents";
import type { Workspace } from "../../contract";

const NEVER_COPIED = new Set([".git", ".loreley"]);

/**
 * Brings the workspace's files that match `globs` into the checkout at `top`, but never over the commit's own.
 * Returns how many there were.
 */
export async function copyFromWorkspace(workspace: Workspace, globs: readonly string[], top: string): Promise<number> {
  const matches = pathMatcher(globs);
  const links: string[] = [];
  let count = 0;

  const visit = async (path: string, isStart: boolean): Promise<void> => {
    const [source, target] = [join(workspace.dir, path), join(top, workspace.prefix, path)];
    const stats = (isStart && !matches(path) ? statSync : lstatSync)(source, { throwIfNoEntry: false });
    if (!stats || NEVER_COPIED.has(posix.basename(path))) return;
    const present = lstatSync(target, { throwIfNoEntry: false });
    if (present && !(present.isDirectory() && stats.isDirectory())) return;
    if (stats.isDirectory()) {
      if (matches(path)) await mkdir(target, { recursive: true });
      for (const name of await readdir(source)) await visit(posix.join(path, name), false);
    } else if (matches(path) && (stats.isFile() || stats.isSymbolicLink())) {
      count++;
      await mkdir(dirname(target), { recursive: true });
      if (stats.isFile()) await copyFile(source, target, constants.COPYFILE_FICLONE);
      else links.push(join(workspace.prefix, path));
    }
  };

  for (const glob of globs) await visit(picomatch.scan(glob.replaceAll("\\", "/")).base.replace(/\/$/, ""), true);
  for (const link of new Set(links)) await copyLink(link, await realpath(workspace.top), top);
  return count;
}

/** A link never leads back into the user's checkout, where a command could then write. */
async function copyLink(path: string, from: string, to: string): Promise<void> {
  if (!existsSync(join(from, path))) return;
  const destination = await realpath(join(from, path));
  const inner = relative(from, destination);
  const type = statSync(destination).isDirectory() ? "junction" : "file";
  if (inner.split(sep)[0] === ".." || isAbsolute(inner)) await symlink(destination, join(to, path), type);
  else if (existsSync(join(to, inner))) await symlink(join(to, inner), join(to, path), type);
  else await cp(destination, join(to, path), { recursive: true, dereference: true });
}
