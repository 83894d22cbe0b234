// `git gc --prune=now` and `git prune` first find what is reachable and then delete every other loose object, also one
// that got its ref in between. So each new object has a spare until it is in a pack, which they would not delete.
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, UserError } from "../../contract";
import { linkOrCopy, listFolder, removeTree } from "../../host";
import { readCommit } from "../objects/commits";
import type { GitObjects } from "../objects/objects";
import { readTree, type Tree } from "../objects/trees";

/** Second names for loose objects, in a folder outside git's reach. */
export class SpareObjects {
  /** By id, the file name that helps git to find similar objects for a pack. */
  private readonly names = new Map<string, string>();

  constructor(
    private readonly objects: GitObjects,
    private readonly objectsDir: string,
    private readonly dir: string,
  ) {
    // Those of a run that was killed.
    for (const id of listFolder(dir)) this.names.set(id, "");
  }

  get ids(): string[] {
    return [...this.names.keys()];
  }

  /** The objects as `git pack-objects` reads them. */
  describe(ids: readonly string[]): string[] {
    return ids.map((id) => `${id} ${this.names.get(id)}`);
  }

  /** Adds what a commit and its ancestors bring. Throws when some of that has been pruned already. */
  async addCommit(commit: string, root: string): Promise<void> {
    if (commit === root || !(await this.isUnsaved(commit))) return;
    const { tree, parents } = await readCommit(this.objects, commit);
    for (const parent of parents) await this.addCommit(parent, root);
    await this.addTree(tree, parents[0] && (await readCommit(this.objects, parents[0])).tree, "");
    await this.add(commit);
  }

  /** Call it only when all that the object names is safe, since a saved object is not looked into again. */
  async add(id: string, name = ""): Promise<void> {
    if (this.names.has(id)) return;
    try {
      mkdirSync(this.dir, { recursive: true });
      linkOrCopy(this.loosePath(id), join(this.dir, id));
      this.names.set(id, name.replace(/\W/g, ""));
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      await this.requirePacked(id);
    }
  }

  /** Puts back what is no longer loose. */
  restore(): void {
    for (const id of this.names.keys()) {
      if (existsSync(this.loosePath(id))) continue;
      try {
        mkdirSync(dirname(this.loosePath(id)), { recursive: true });
        linkOrCopy(join(this.dir, id), this.loosePath(id));
      } catch (error) {
        // The prune has just removed the empty folder. The next call tries again.
        if (codeOf(error) !== "ENOENT") throw error;
      }
    }
  }

  drop(ids: readonly string[]): void {
    for (const id of ids) {
      this.names.delete(id);
      removeTree(join(this.dir, id));
    }
    if (this.names.size === 0) removeTree(this.dir);
  }

  private async addTree(id: string, before: string | undefined, name: string): Promise<void> {
    if (id === before || !(await this.isUnsaved(id))) return;
    const known: Tree = before ? await readTree(this.objects, before) : new Map();
    for (const [entryName, entry] of await readTree(this.objects, id)) {
      const old = known.get(entryName);
      if (entry.kind === "folder") await this.addTree(entry.id, old?.kind === "folder" ? old.id : undefined, entryName);
      else if (entry.kind !== "submodule" && entry.id !== old?.id) await this.add(entry.id, entryName);
    }
    await this.add(id, name);
  }

  private async isUnsaved(id: string): Promise<boolean> {
    if (this.names.has(id)) return false;
    if (existsSync(this.loosePath(id))) return true;
    await this.requirePacked(id);
    return false;
  }

  private async requirePacked(id: string): Promise<void> {
    if (await this.objects.find(id)) return;
    throw new UserError(
      `The object ${id} was deleted while a job was making it, as \`git gc --prune=now\` and \`git prune\` do.`,
      "Resume the run, which repeats that job. Your repository and every stored result are whole.",
      "missing-commit",
    );
  }

  private loosePath(id: string): string {
    return join(this.objectsDir, id.slice(0, 2), id.slice(2));
  }
}
