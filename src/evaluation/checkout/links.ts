// A committed link with an absolute target leads out of the checkout, and a command would write to the user's files.
import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { codeOf, type Finding, type Workspace, warning } from "../../contract";
import { fromRaw, listLinks, type TrackedFolder } from "../../git";
import { isInside, removeTree, stampTree } from "../../host";
import { namePaths } from "../../present";

/** Of what a link leads to outside the repository. Each checkout gets a copy. */
const MAX_COPIED_BYTES = 100 * 1024 * 1024;
const MAX_COPIED_FILES = 5000;
/** Installed programs work only where they are. */
const SYSTEM_FOLDER = /^\/(?:usr|bin|sbin|lib\w*|opt|nix|dev|proc|sys|System|Library|Applications)(?:\/|$)/;

const known = new WeakMap<TrackedFolder, readonly string[]>();

/** Points a checkout's outward links at the same place in the checkout, or else at a private copy of their target. */
export class OutwardLinks {
  /** By target. Null for one that is not copied. */
  private readonly copies = new Map<string, { readonly path: string; stamp: string | null } | null>();

  constructor(
    private readonly source: string,
    private readonly top: string,
    private readonly copiesDir: string,
  ) {}

  /** Call whenever git has written the commit's files. */
  redirect(tracked: TrackedFolder): void {
    for (const link of linksIn(tracked).map((path) => join(this.top, path))) {
      // Where git cannot make links, it writes plain files.
      if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) continue;
      const written = resolve(dirname(link), readlinkSync(link));
      if (isInside(dirname(this.copiesDir), written)) continue;
      const standIn = this.standInFor(realPathOf(written));
      if (standIn === null) continue;
      unlinkSync(link);
      symlinkSync(standIn, link, statSync(standIn, { throwIfNoEntry: false })?.isDirectory() ? "junction" : "file");
    }
  }

  private standInFor(target: string): string | null {
    const isInSource = isInside(this.source, target);
    const twin = join(this.top, relative(this.source, target));
    if (isInSource && (existsSync(twin) || !existsSync(target))) return twin;
    if (!this.copies.has(target)) {
      const path = join(this.copiesDir, `${this.copies.size}`, basename(target));
      const isCopied = isInSource || !existsSync(target) || kindOf(target) === "small";
      this.copies.set(target, isCopied ? { path, stamp: null } : null);
    }
    const copy = this.copies.get(target);
    if (copy && copy.stamp !== stampTree(copy.path)) {
      removeTree(copy.path);
      if (existsSync(target))
        cpSync(target, copy.path, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
      copy.stamp = stampTree(copy.path);
    }
    return copy?.path ?? null;
  }
}

/** Warns of the root's links that lead to too much for each checkout to have a copy. */
export async function checkOutwardLinks({ top }: Workspace, root: string): Promise<Finding[]> {
  const shared = (await listLinks(top, root)).filter(
    ({ target }) =>
      isAbsolute(target) &&
      existsSync(target) &&
      !isInside(top, realPathOf(target)) &&
      kindOf(realPathOf(target)) === "large",
  );
  if (shared.length === 0) return [];
  const problem = `All checkouts share what these committed links lead to, as it is too large to copy: ${namePaths(shared.map(({ path }) => path))}.`;
  return [
    warning(
      "git",
      problem,
      'Unless the evaluator only reads there, remove the links or set "evaluator.sandbox" to true.',
    ),
  ];
}

function kindOf(target: string): "program" | "small" | "large" {
  const stats = statSync(target);
  const isProgram = stats.isDirectory()
    ? existsSync(join(target, "bin"))
    : !stats.isFile() || (stats.mode & 0o111) !== 0;
  if (isProgram || SYSTEM_FOLDER.test(target)) return "program";
  const paths = [target];
  let bytes = 0;
  try {
    for (const path of paths) {
      const entry = lstatSync(path);
      bytes += entry.size;
      if (entry.isDirectory())
        paths.push(
          ...readdirSync(path)
            .slice(0, MAX_COPIED_FILES)
            .map((name) => join(path, name)),
        );
      const isCopyable = entry.isDirectory() || entry.isFile() || entry.isSymbolicLink();
      if (!isCopyable || bytes > MAX_COPIED_BYTES || paths.length > MAX_COPIED_FILES) return "large";
    }
  } catch (error) {
    if (codeOf(error) !== "EACCES") throw error;
    return "large";
  }
  return "small";
}

/** Also of a path whose end does not exist. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

function linksIn(folder: TrackedFolder): readonly string[] {
  const links =
    known.get(folder) ??
    [...folder.entries].flatMap(([name, { kind }]) => {
      const inner = folder.folders.get(name);
      if (inner) return linksIn(inner).map((path) => join(fromRaw(name), path));
      return kind === "link" ? [fromRaw(name)] : [];
    });
  known.set(folder, links);
  return links;
}
