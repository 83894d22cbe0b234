import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";
import { posix } from "node:path";
import { pathMatcher } from "../../agents";
import { fromRaw, type TrackedFolder, toRaw } from "../../git";
import { removeTree } from "../../host";

/** Some file systems keep times to two seconds, so a younger folder can change again without its time showing it. */
const COARSEST_TIME_MS = 2100;

/** Caches that their programs make again. One that a later command has changed is removed, which saves a set-up. */
const DISPOSABLE = /\/(?:__pycache__|\.cache|\.vite)\//;
/** What a server that the set-up started goes on writing. */
const LOG_FILE = /(?:\.log|(?:^|\/)nohup\.out)$/;

interface Found {
  /** Raw, from the checkout's top. */
  readonly path: string;
  readonly isFolder: boolean;
  readonly isLink: boolean;
}

/**
 * The files of a checkout that git does not track. Those that `setup` and `copy` made and those that `keep` matches
 * outlast a job. Comparing folders with trees here, in place of `git clean`, saves a process for each job.
 */
export class UntrackedFiles {
  private readonly rawTop: string;
  private readonly isKept: (path: string) => boolean;
  private readonly listings = new Map<string, { readonly changedMs: number; readonly entries: Dirent[] }>();
  /** What the set-up made, each with its state then. */
  private made = new Map<string, string | null>();
  private madeLinks: readonly string[] = [];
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
    const made = tops.flatMap((top) => this.outsideCaches(top));
    this.made = new Map(made.map(({ path }) => [path, this.stateOfMade(path)]));
    this.madeLinks = made.filter(({ isLink }) => isLink).map(({ path }) => fromRaw(path));
  }

  disown(): void {
    this.made = new Map();
    this.madeLinks = [];
    this.madeTops = [];
    this.listings.clear();
  }

  /** The links that the set-up made, from the top. */
  get links(): readonly string[] {
    return this.madeLinks;
  }

  /** The first of the set-up's files that has changed or gone, from the top; null when all are as it left them. */
  findSpoiled(): string | null {
    for (const [path, state] of this.made) {
      if (this.stateOfMade(path) === state) continue;
      if (!DISPOSABLE.test(path)) return fromRaw(path);
      removeTree(this.locate(path));
      this.made.delete(path);
    }
    return null;
  }

  /** Notes the state of the caches. The function that it returns removes those that have changed since. */
  watchCaches(tracked: TrackedFolder): () => void {
    const caches = (): Found[] =>
      this.keep.length === 0
        ? []
        : this.untrackedIn(tracked, "")
            .flatMap((top) => this.outsideCaches(top))
            .filter(({ path }) => this.isKept(path));
    const before = new Map(caches().map((found) => [found.path, this.stateOf(found)]));
    return () => {
      for (const found of caches())
        if (before.get(found.path) !== this.stateOf(found)) removeTree(this.locate(found.path));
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

  /** Of a cache, which is judged as a whole. */
  private stateOf(found: Found): string {
    return [stampOf(this.statusOf(found.path)), ...this.childrenOf(found).map((child) => this.stateOf(child))].join();
  }

  /** A folder may gain files, since `clean` removes them. */
  private stateOfMade(path: string): string | null {
    const stats = this.statusOf(path);
    const mayChange = stats?.isDirectory() || LOG_FILE.test(path) || this.isKept(path);
    return stats && mayChange ? `${stats.isDirectory()}` : stampOf(stats);
  }

  private statusOf(path: string): Stats | undefined {
    return lstatSync(this.locate(path), { throwIfNoEntry: false });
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

/**
 * No program can set a file's change time back. But pnpm and uv link one file into many checkouts, and each new link
 * sets that time.
 */
function stampOf(stats: Stats | undefined): string | null {
  if (!stats) return null;
  return `${stats.ino} ${stats.size} ${stats.mode} ${stats.isFile() && stats.nlink > 1 ? stats.mtimeMs : stats.ctimeMs}`;
}

function below(path: string, name: string): string {
  return path === "" ? name : `${path}/${name}`;
}

function foundIn(path: string, entry: Dirent): Found {
  return { path: below(path, entry.name), isFolder: entry.isDirectory(), isLink: entry.isSymbolicLink() };
}
