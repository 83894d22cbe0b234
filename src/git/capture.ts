import { type BigIntStats, lstatSync, readdirSync } from "node:fs";
import { codeOf } from "../contract";
import { fromRaw } from "./objects/trees";
import { type GitCall, git, gitBytes, tryGit } from "./run";

const MAX_CHANGED_FILES = 1000;
const MAX_CHANGED_BYTES = 20 * 1024 * 1024;

export const GITLINK_MODE = "160000";
export const SYMLINK_MODE = "120000";

/** See `toRaw`: a file's name need not be UTF-8. */
type RawPath = string;

export type Capture = { readonly tree: string } | { readonly refusal: string };

/**
 * Notes the state of a worktree's files. The function that it gives makes a tree of the index and what has changed on
 * disk since. It trusts neither the worktree's own `.git` nor modification times, as an agent can set both.
 *
 * `call` runs git at the worktree's top with a private index. Untracked paths that `isLeftOut` are not captured. A
 * capture changes the index, so each but the last must be given a copy of it to work on.
 */
export async function watchWorktree(
  watched: GitCall,
  isLeftOut: (path: string) => boolean,
): Promise<(indexCopy?: string) => Promise<Capture>> {
  const files = new RawFiles(watched.cwd, isLeftOut);
  const entries = (await rawFields(["ls-files", "-z", "--stage"], watched)).map((line) => ({
    line,
    path: line.slice(line.indexOf("\t") + 1),
    isGitlink: line.startsWith(GITLINK_MODE),
  }));
  const tracked = entries.filter(({ isGitlink }) => !isGitlink);
  const inSubmodules = entries.filter(({ isGitlink }) => isGitlink).flatMap(({ path }) => files.below(path));
  const stamps = new Map(
    [...tracked.map(({ path }) => path), ...inSubmodules].map((path) => [path, files.stamp(path)]),
  );
  const isTouched = (path: RawPath): boolean => files.stamp(path) !== stamps.get(path);

  return async (indexCopy) => {
    const call = indexCopy ? { ...watched, env: { ...watched.env, GIT_INDEX_FILE: indexCopy } } : watched;
    const touched = tracked.filter(({ path }) => isTouched(path));
    // Writing an entry anew clears its cached file status, so git must read the file, also to undo a refused change.
    await gitBytes(["update-index", "-z", "--index-info"], {
      ...call,
      input: rawList(touched.map(({ line }) => line)),
    });
    const deleted = new Set(await rawFields(["diff-files", "-z", "--name-only", "--diff-filter=D"], call));
    const untracked = await rawFields(["ls-files", "-z", "--others", "--exclude-standard"], call);
    const written = [
      ...touched.map(({ path }) => path).filter((path) => !deleted.has(path)),
      ...untracked.filter((path) => !isLeftOut(fromRaw(path).replace(/\/$/, ""))),
    ];
    const refusal = objectTo(written, inSubmodules.find(isTouched), files);
    if (refusal) return { refusal };

    await gitBytes(["update-index", "-z", "--force-remove", "--stdin"], { ...call, input: rawList([...deleted]) });
    const add = ["update-index", "-z", "--add", "--replace", "--stdin"];
    const { exitCode, stderr } = await tryGit(add, { ...call, input: rawList(written) });
    if (exitCode !== 0) return { refusal: `git cannot store the change: ${stderr.trim()}` };
    return { tree: await git(["write-tree"], call) };
  };
}

/** Why these files below `top` are too much to store, or null. */
export function objectToFiles(top: string, paths: readonly RawPath[]): string | null {
  return objectTo(paths, undefined, new RawFiles(top, () => false));
}

function objectTo(written: readonly RawPath[], inSubmodule: RawPath | undefined, files: RawFiles): string | null {
  if (inSubmodule) return `${fromRaw(inSubmodule)} is in a submodule, which a candidate cannot change.`;
  const nested = written.find((path) => path.endsWith("/"));
  if (nested) return `${fromRaw(nested)} is a git repository of its own, which a candidate cannot hold.`;
  const advice = "If they are build output, list them in .gitignore.";
  if (written.length > MAX_CHANGED_FILES) {
    return `The change has ${written.length} files, and the limit is ${MAX_CHANGED_FILES}. ${advice}`;
  }
  const bytes = written.reduce((total, path) => total + Number(files.status(path)?.size ?? 0), 0);
  return bytes > MAX_CHANGED_BYTES ? `The changed files hold more than 20 MiB. ${advice}` : null;
}

class RawFiles {
  constructor(
    private readonly top: string,
    private readonly isLeftOut: (path: string) => boolean,
  ) {}

  status(path: RawPath): BigIntStats | undefined {
    try {
      return lstatSync(this.locate(path), { bigint: true });
    } catch (error) {
      // The file is gone, or a folder above it has become something else.
      if (["ENOENT", "ENOTDIR", "ELOOP", "EACCES"].includes(codeOf(error) ?? "")) return undefined;
      throw error;
    }
  }

  /** No program can set a file's ctime back. */
  stamp(path: RawPath): string {
    const status = this.status(path);
    return status ? [status.ctimeNs, status.mtimeNs, status.size, status.ino, status.mode].join() : "";
  }

  below(path: RawPath): RawPath[] {
    if (!this.status(path)?.isDirectory()) return [path];
    return readdirSync(this.locate(path), "latin1")
      .filter((name) => name !== ".git" && !this.isLeftOut(fromRaw(`${path}/${name}`)))
      .flatMap((name) => this.below(`${path}/${name}`));
  }

  private locate(path: RawPath): Buffer {
    return Buffer.concat([Buffer.from(`${this.top}/`), Buffer.from(path, "latin1")]);
  }
}

export async function rawFields(args: readonly string[], call: GitCall): Promise<RawPath[]> {
  return (await gitBytes(args, call)).toString("latin1").split("\0").slice(0, -1);
}

export function rawList(items: readonly string[]): Buffer {
  return Buffer.from(items.map((item) => `${item}\0`).join(""), "latin1");
}
