import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { posix } from "node:path";
import { pathMatcher } from "../../agents";
import { fromRaw, type TrackedFolder, toRaw } from "../../git";
import { removeTree } from "../../host";

/** Some file systems keep times to two seconds, so a younger folder can change again without its time showing it. */
const COARSEST_TIME_MS = 2100;

interface Found {
  /** Raw, from the checkout's top. */
  readonly path: string;
  readonly isFolder: boolean;
}

/**
 * The files of a checkout that git does not track. Those that `setup` and `copy` made and those that `keep` matches
 * outlast a job. Comparing folders with trees here, in place of `git clean`, saves a process for each job.
 */
export class UntrackedFiles {
  private readonly rawTop: string;
  private readonly isKept: (path: string) => boolean;
  private readonly listings = new Map<string, { readonly changedMs: number; readonly entries: Dirent[] }>();
  private made = new Set<string>();
  private madeTops: readonly string[] = [];

  constructor(
    top: string,
    prefix: string,
    private readonly keep: readonly string[],
  ) {
    const matches = pathMatcher(keep);
    const rawPrefix = toRaw(prefix);
    this.rawTop = toRaw(top);
    this.isKept = (path) =>
      keep.length > 0 && path.startsWith(rawPrefix) && matches(fromRaw(path.slice(rawPrefix.length)));
  }

  /** Whether a path from the top is, or lies in, something that outlasts a job. */
  owns(path: string): boolean {
    const raw = toRaw(path).replace(/\/$/, "");
    return this.made.has(raw) || this.isKept(raw) || this.madeTops.some((top) => raw.startsWith(`${top}/`));
  }

  /** Removes all that is neither in `tracked` nor meant to last. */
  clean(tracked: TrackedFolder): void {
    for (const found of this.untrackedIn(tracked, "")) this.prune(found);
  }

  /** Takes all that is untracked now as made by the set-up. */
  adopt(tracked: TrackedFolder): void {
    // Python trusts bytecode whose source has the same size and second, as two quick candidates' may.
    const tops = this.untrackedIn(tracked, "").filter(({ path }) => posix.basename(path) !== "__pycache__");
    this.madeTops = tops.map(({ path }) => path);
    this.made = new Set(tops.flatMap((top) => this.outsideCaches(top)).map(({ path }) => path));
  }

  disown(): void {
    this.made = new Set();
    this.madeTops = [];
    this.listings.clear();
  }

  isSetupComplete(): boolean {
    return this.madeTops.every((path) => this.stampOf(path) !== null);
  }

  /**
   * Notes the state of all that lasts. The function that it returns removes the caches that have changed since, and
   * tells whether the set-up's files are as they were.
   */
  watch(tracked: TrackedFolder): () => boolean {
    const lasting = this.untrackedIn(tracked, "").flatMap((top) => this.outsideCaches(top));
    const before = new Map(lasting.map((found) => [found.path, this.stateOf(found)]));
    return () => {
      const now = this.untrackedIn(tracked, "").flatMap((top) => this.outsideCaches(top));
      const unchanged = new Set<string>();
      for (const found of now) {
        if (before.get(found.path) === this.stateOf(found)) unchanged.add(found.path);
        else if (this.isKept(found.path)) removeTree(this.locate(found.path));
      }
      return lasting.every(({ path }) => unchanged.has(path) || !this.made.has(path));
    };
  }

  /** The topmost untracked entries below a tracked folder. */
  private untrackedIn(folder: TrackedFolder, path: string, found: Found[] = []): Found[] {
    for (const entry of this.list(path)) {
      if (folder.repository && entry.name === ".git") continue;
      const inner = folder.folders.get(entry.name);
      if (inner && entry.isDirectory()) this.untrackedIn(inner, below(path, entry.name), found);
      else if (inner || entry.isDirectory() || !folder.entries.has(entry.name)) found.push(foundIn(path, entry));
    }
    return found;
  }

  /** Whether anything of it stays. */
  private prune(found: Found): boolean {
    if (this.isKept(found.path)) return true;
    const isMade = this.made.has(found.path);
    const mayHoldLasting = isMade || this.keep.length > 0;
    const staying = mayHoldLasting ? this.childrenOf(found).filter((child) => this.prune(child)) : [];
    if (isMade || staying.length > 0) return true;
    this.listings.delete(found.path);
    removeTree(this.locate(found.path));
    return false;
  }

  /** The entry and all below it, with each cache as one entry. */
  private outsideCaches(found: Found): Found[] {
    if (this.isKept(found.path)) return [found];
    return [found, ...this.childrenOf(found).flatMap((child) => this.outsideCaches(child))];
  }

  /** A cache is judged as a whole. Another folder may gain files, since `clean` removes them. */
  private stateOf(found: Found): string | null {
    if (!found.isFolder) return this.stampOf(found.path);
    if (!this.isKept(found.path)) return "folder";
    return [this.stampOf(found.path), ...this.childrenOf(found).map((child) => this.stateOf(child))].join();
  }

  /** No program can set a file's change time back. */
  private stampOf(path: string): string | null {
    const stats = lstatSync(this.locate(path), { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : null;
  }

  private childrenOf({ path, isFolder }: Found): Found[] {
    return isFolder ? this.list(path).map((entry) => foundIn(path, entry)) : [];
  }

  private list(path: string): Dirent[] {
    const location = this.locate(path);
    const stats = lstatSync(location, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) {
      removeTree(location);
      return [];
    }
    const known = this.listings.get(path);
    if (known?.changedMs === stats.ctimeMs) return known.entries;
    const entries = readdirSync(location, { withFileTypes: true, encoding: "latin1" });
    if (Date.now() - stats.ctimeMs > COARSEST_TIME_MS) this.listings.set(path, { changedMs: stats.ctimeMs, entries });
    return entries;
  }

  private locate(path: string): Buffer {
    return Buffer.from(path === "" ? this.rawTop : `${this.rawTop}/${path}`, "latin1");
  }
}

function below(path: string, name: string): string {
  return path === "" ? name : `${path}/${name}`;
}

function foundIn(path: string, entry: Dirent): Found {
  return { path: below(path, entry.name), isFolder: entry.isDirectory() };
}
