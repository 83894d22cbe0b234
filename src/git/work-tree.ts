import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { removeTree, stampTree } from "../host";
import { readCommit } from "./objects/commits";
import { GitObjects } from "./objects/objects";
import { fromRaw, readTree, type Tree } from "./objects/trees";
import {
  createPrivateRepository,
  describePrivateRepository,
  isPrivateRepository,
  pointPrivateRepository,
  type RepositoryTemplate,
} from "./private-repository";
import { type GitCall, git } from "./run";

/** Overrides the user's settings that would leave files out, trust a stale index, or write next to the user's index. */
const SETTINGS = Object.entries({
  "core.sparseCheckout": "false",
  "index.sparse": "false",
  "core.splitIndex": "false",
  "core.untrackedCache": "false",
  "core.ignoreStat": "false",
  "core.trustCtime": "true",
  "core.checkStat": "default",
  "core.safeCrlf": "false",
  "submodule.recurse": "false",
});

/** A commit's folder with all below it. A submodule that the user has checked out is a folder like any other. */
export interface TrackedFolder {
  readonly id: string;
  readonly entries: Tree;
  /** By raw name. */
  readonly folders: ReadonlyMap<string, TrackedFolder>;
  /** Set on the top folder of a repository. */
  readonly repository?: { readonly workTree: WorkTree; readonly commit: string };
}

/**
 * A folder that git fills from the user's repository, with the user's filters and line ends but through an index of
 * its own. Unlike `git worktree add`, it leaves no trace in that repository.
 */
export class WorkTree {
  private readonly submodules = new Map<string, WorkTree>();
  private lastListing: TrackedFolder | undefined;
  /** The state of `.git` in which it is kept for the next commit; null to have it made anew. */
  private soundStamp: string | null = null;
  private holdsSetupChanges = false;

  private constructor(
    readonly objects: GitObjects,
    readonly top: string,
    private readonly indexFile: string,
    private readonly gitDir: string,
    private readonly template: RepositoryTemplate,
  ) {}

  /** `source` is the top of the user's checkout. Nothing is written yet. */
  static async open(source: string, top: string, indexFile: string): Promise<WorkTree> {
    const [gitDir, template] = await Promise.all([
      git(["rev-parse", "--absolute-git-dir"], { cwd: source }),
      describePrivateRepository(source),
    ]);
    return new WorkTree(new GitObjects(source), top, indexFile, gitDir, template);
  }

  /** Makes a git command work on these files and their index, and on the user's objects. */
  get gitCall(): Required<Pick<GitCall, "cwd" | "env">> {
    const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
    const settings = SETTINGS.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]);
    const env = {
      ...Object.fromEntries(settings),
      GIT_CONFIG_COUNT: `${first + SETTINGS.length}`,
      GIT_DIR: this.gitDir,
      GIT_WORK_TREE: this.top,
      GIT_INDEX_FILE: this.indexFile,
    };
    return { cwd: this.top, env };
  }

  /** Reads only the folders that differ from the commit listed before. */
  async list(commit: string): Promise<TrackedFolder> {
    const { tree } = await readCommit(this.objects, commit);
    this.lastListing = await this.listFolder(tree, "", this.lastListing);
    return { ...this.lastListing, repository: { workTree: this, commit } };
  }

  /** Makes every tracked file what the listing says, and leaves untracked ones. */
  async write(folder: TrackedFolder): Promise<void> {
    await folder.repository?.workTree.writeCommit(folder.repository.commit);
    if (this.submodules.size > 0) for (const inner of folder.folders.values()) await this.write(inner);
  }

  /** Keeps what a set-up has done to the `.git` folders, such as a setting or a tag, until a later command changes them. */
  adoptRepository(): void {
    const stamp = this.stampRepository();
    this.holdsSetupChanges = stamp !== null && stamp !== this.soundStamp;
    this.soundStamp = stamp;
    for (const submodule of this.submodules.values()) submodule.adoptRepository();
  }

  /** Whether the next `write` will make a `.git` anew that holds a set-up's changes. */
  willLoseSetup(): boolean {
    const isLost = this.holdsSetupChanges && this.stampRepository() !== this.soundStamp;
    return isLost || [...this.submodules.values()].some((submodule) => submodule.willLoseSetup());
  }

  /** Removes the files and what git knows of them. */
  wipe(): void {
    for (const path of [this.top, this.indexFile, `${this.indexFile}.lock`]) removeTree(path);
    for (const submodule of this.submodules.values()) submodule.wipe();
  }

  async close(): Promise<void> {
    await Promise.all([this.objects, ...this.submodules.values()].map((part) => part.close()));
  }

  private async writeCommit(commit: string): Promise<void> {
    mkdirSync(this.top, { recursive: true });
    await git(["read-tree", "-u", "--reset", commit], this.gitCall);
    const privateDir = join(this.top, ".git");
    if (this.soundStamp === null || this.stampRepository() !== this.soundStamp) {
      createPrivateRepository(privateDir, this.template);
      this.soundStamp = this.stampRepository();
      this.holdsSetupChanges = false;
    }
    pointPrivateRepository(privateDir, commit, this.indexFile);
  }

  /** HEAD and the index are written for each commit anyway. */
  private stampRepository(): string | null {
    const privateDir = join(this.top, ".git");
    return isPrivateRepository(privateDir) ? stampTree(privateDir, ["HEAD", "index", "modules"]) : null;
  }

  private async listFolder(id: string, path: string, known: TrackedFolder | undefined): Promise<TrackedFolder> {
    if (known?.id === id && !known.repository) return known;
    const entries = await readTree(this.objects, id);
    const folders = new Map<string, TrackedFolder>();
    for (const [name, entry] of entries) {
      if (entry.kind === "folder") {
        folders.set(name, await this.listFolder(entry.id, join(path, fromRaw(name)), known?.folders.get(name)));
      } else if (entry.kind === "submodule") {
        folders.set(name, await this.listSubmodule(entry.id, join(path, fromRaw(name))));
      }
    }
    return { id, entries, folders };
  }

  private async listSubmodule(commit: string, path: string): Promise<TrackedFolder> {
    const source = join(this.objects.cwd, path);
    if (!existsSync(join(source, ".git"))) return { id: commit, entries: new Map(), folders: new Map() };
    const workTree =
      this.submodules.get(path) ??
      (await WorkTree.open(source, join(this.top, path), `${this.indexFile}-${this.submodules.size}`));
    this.submodules.set(path, workTree);
    return workTree.list(commit);
  }
}
