import { createHash } from "node:crypto";
import { join, relative, resolve } from "node:path";
import type { Experiment } from "../../contract";
import { removeTree } from "../../host";
import { BatchProcess } from "../objects/batch-process";
import { writeCommit } from "../objects/commits";
import { GitObjects } from "../objects/objects";
import { findCommit } from "../repository";
import { git } from "../run";
import { Packer } from "./packer";
import { SpareObjects } from "./spare-objects";

/** Git starts a gc of its own at 6,700 loose objects, and a job leaves about four. */
const COMMITS_PER_PACK = 1000;
/** How soon objects are back after a prune. */
const RESTORE_MS = 2000;
const MAX_PARENTS = 500;

/**
 * Protects commits from git's garbage collection. A ref for each would slow every fetch and log, so a single ref points
 * at a chain of empty commits that have the protected ones as extra parents.
 */
export class Keeper {
  private readonly restoring: NodeJS.Timeout;
  private readonly refs: BatchProcess;
  private readonly kept = new Map<string, Promise<void>>();
  private batch: { readonly commits: string[]; readonly done: Promise<void> } | null = null;
  private lastBatch: Promise<unknown> = Promise.resolve();
  private emptyTree: string | undefined;
  private looseCommits = 0;

  private constructor(
    private readonly top: string,
    private readonly ref: string,
    private readonly root: string,
    private tip: string | null,
    private readonly objects: GitObjects,
    private readonly spares: SpareObjects,
    private readonly packer: Packer,
  ) {
    const settings = ["-c", "core.logAllRefUpdates=false", "-c", "core.fsync=reference"];
    this.refs = new BatchProcess([...settings, "update-ref", "--stdin"], { cwd: top });
    // An error here, such as a full disk, is met again and reported at the next `keep`.
    const restore = async (): Promise<void> => spares.restore();
    this.restoring = setInterval(() => restore().catch(() => {}), RESTORE_MS).unref();
  }

  /**
   * Only one process may write a ref of a given `name`. The default name belongs to the holder of the experiment's
   * lock.
   */
  static async open(experiment: Experiment, root: string, name = "candidates"): Promise<Keeper> {
    const { top, stateDir } = experiment.workspace;
    const ref = (await refPrefix(experiment)) + name;
    // A run that was killed while it moved the ref has left git's lock behind.
    removeTree(`${await gitPath(top, ref)}.lock`);
    const [objects, objectsDir] = [new GitObjects(top), await gitPath(top, "objects")];
    const spares = new SpareObjects(objects, objectsDir, join(stateDir, "spare-objects", name));
    spares.restore();
    const packer = new Packer(top, join(objectsDir, "pack"));
    return new Keeper(top, ref, root, await findCommit(top, ref), objects, spares, packer);
  }

  /** True when the ref did not exist. */
  get isEmpty(): boolean {
    return this.tip === null;
  }

  /** Rejects, and leaves the ref alone, when a prune has already taken a part of the commit. */
  keep(commit: string): Promise<void> {
    const kept = this.kept.get(commit) ?? this.spares.addCommit(commit, this.root).then(() => this.joinBatch(commit));
    this.kept.set(commit, kept);
    // A job that is repeated writes the commit again.
    kept.catch(() => this.kept.delete(commit));
    return kept;
  }

  /** With `release`, the commits are no longer kept. */
  async close({ release = false }: { readonly release?: boolean } = {}): Promise<void> {
    await Promise.allSettled(this.kept.values());
    await Promise.all([this.objects.close(), this.refs.close()]);
    if (release) await git(["update-ref", "-d", this.ref], { cwd: this.top });
    this.packer.pack(this.spares);
    await this.packer.close();
    clearInterval(this.restoring);
  }

  private joinBatch(commit: string): Promise<void> {
    if (!this.batch || this.batch.commits.length === MAX_PARENTS) {
      const commits: string[] = [];
      const done = this.lastBatch.then(() => this.link(commits));
      this.batch = { commits, done };
      // Those who wait for `done` get its error; the next batch tries afresh.
      this.lastBatch = done.catch(() => {});
    }
    this.batch.commits.push(commit);
    return this.batch.done;
  }

  private async link(commits: readonly string[]): Promise<void> {
    if (this.batch?.commits === commits) this.batch = null;
    this.emptyTree ??= await this.writeEmptyTree();
    const tip = await writeCommit(this.objects, {
      tree: this.emptyTree,
      parents: this.tip ? [this.tip, ...commits] : commits,
      seconds: Math.floor(Date.now() / 1000),
      message: "Keep Loreley's candidates from garbage collection",
    });
    await this.spares.add(tip);
    await this.refs.ask(`start\nupdate ${this.ref} ${tip}\ncommit\n`, () => "commit: ok\n".length);
    this.tip = tip;
    this.looseCommits += commits.length;
    if (this.looseCommits < COMMITS_PER_PACK) return;
    this.packer.pack(this.spares);
    this.looseCommits = 0;
  }

  private async writeEmptyTree(): Promise<string> {
    const tree = await this.objects.write("tree", "");
    await this.spares.add(tree);
    return tree;
  }
}

/** Keeps one commit under a ref of its own. Any process may do so, with or without the lock. */
export async function keepSingle(experiment: Experiment, commit: string): Promise<void> {
  await git(["update-ref", `${await refPrefix(experiment)}kept/${commit}`, commit], { cwd: experiment.workspace.top });
}

/** The commit whose files `apply` last wrote into the working tree. */
export async function findApplied(experiment: Experiment): Promise<string | null> {
  return findCommit(experiment.workspace.top, `${await refPrefix(experiment)}applied`);
}

export async function noteApplied(experiment: Experiment, commit: string): Promise<void> {
  await git(["update-ref", `${await refPrefix(experiment)}applied`, commit], { cwd: experiment.workspace.top });
}

export async function removeRefs(experiment: Experiment): Promise<void> {
  const cwd = experiment.workspace.top;
  const input = await git(["for-each-ref", "--format=delete %(refname)", await refPrefix(experiment)], { cwd });
  if (input !== "") await git(["update-ref", "--stdin"], { cwd, input: `${input}\n` });
}

/** Linked worktrees and a monorepo's folders share their refs, and each may hold an experiment of the same name. */
async function refPrefix({ config, workspace: { top, prefix } }: Experiment): Promise<string> {
  const output = await git(["rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir"], { cwd: top });
  const [commonDir = "", gitDir = ""] = output.split("\n");
  const place = `${relative(commonDir, gitDir).replaceAll("\\", "/")}:${prefix}`;
  return `refs/loreley/${config.name}/${place === ":" ? "top" : createHash("sha256").update(place).digest("hex").slice(0, 12)}/`;
}

async function gitPath(top: string, path: string): Promise<string> {
  return resolve(top, await git(["rev-parse", "--git-path", path], { cwd: top }));
}
