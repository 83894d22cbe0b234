import { lstatSync, readdirSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { codeOf } from "../../contract";

/** The names in a folder; none when it does not exist. */
export function listFolder(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
    throw error;
  }
}

/** Whether `path` is `folder` or lies below it, as the two are written. */
export function isInside(folder: string, path: string): boolean {
  const inner = relative(folder, path);
  return inner.split(sep)[0] !== ".." && !isAbsolute(inner);
}

/** Differs once anything at or below `path` has changed, but for the entries of `path` that are named in `except`. */
export function stampTree(path: string, except: readonly string[] = []): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
  const names = readdirSync(path).filter((name) => !except.includes(name));
  return `(${names.map((name) => `${name} ${stampTree(join(path, name))}`).join()})`;
}
