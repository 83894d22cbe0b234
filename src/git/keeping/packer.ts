import { existsSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "../../host";
import { git } from "../run";
import type { SpareObjects } from "./spare-objects";

const FLAGS = ["--local", "--non-empty", "--delta-base-offset", "--threads=1", "--quiet"];

/** Packs a run's loose objects in the background, so that they neither slow git down nor set off its gc. */
export class Packer {
  /** The file names of the packs written so far, without their extensions. */
  private readonly names: string[] = [];
  private work: Promise<void> = Promise.resolve();

  constructor(
    private readonly top: string,
    private readonly packDir: string,
  ) {}

  /** Packs the objects that have a spare now, after which they need none. */
  pack(spares: SpareObjects): void {
    const wanted = new Set(spares.ids);
    this.enqueue(async () => {
      const ids = spares.ids.filter((id) => wanted.has(id));
      if (ids.length === 0) return;
      spares.restore();
      this.names.push(...(await this.write([], spares.describe(ids))));
      spares.drop(ids);
      await git(["prune-packed", "--quiet"], { cwd: this.top });
    });
  }

  /** Merges this run's packs into one, since each pack slows every git command a little. */
  close(): Promise<void> {
    this.enqueue(() => this.merge());
    return this.work;
  }

  private async merge(): Promise<void> {
    const has = (file: string): boolean => existsSync(join(this.packDir, file));
    // Skip the packs that the user's gc has removed meanwhile. If a multi-pack index lists them, they must not be
    // removed at all.
    const parts = this.names.filter((name) => has(`${name}.pack`) && !has(`${name}.keep`));
    if (parts.length < 2 || has("multi-pack-index") || has("multi-pack-index.d")) return;
    const merged = await this.write(
      ["--stdin-packs", "--window=0"],
      parts.map((name) => `${name}.pack`),
    );
    if (merged.length === 0) return;
    for (const name of parts) {
      if (merged.includes(name)) continue;
      for (const extension of ["idx", "pack", "rev"]) removeTree(join(this.packDir, `${name}.${extension}`));
    }
  }

  /** Gives the new packs' names. `pack.packSizeLimit` can make several. */
  private async write(flags: readonly string[], lines: readonly string[]): Promise<string[]> {
    const call = { cwd: this.top, input: `${lines.join("\n")}\n` };
    const hashes = await git(["pack-objects", ...flags, ...FLAGS, join(this.packDir, "pack")], call);
    return hashes.match(/\w+/g)?.map((hash) => `pack-${hash}`) ?? [];
  }

  private enqueue(task: () => Promise<void>): void {
    // Objects that could not be packed stay where they are, with their spares.
    this.work = this.work.then(task).catch(() => {});
  }
}
