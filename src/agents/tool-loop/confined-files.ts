import { lstatSync, realpathSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { type DecodedText, decodeText } from "../../host";
import type { Workplace } from "../agent";

const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** A call that the model can mend. It is told the message. */
export class ToolRefusal extends Error {}

/** The worktree as a model may see it: without `.git`, and without what the set-up put there, which may be secret. */
export class ConfinedFiles {
  private readonly top: string;
  private readonly dir: string;

  constructor(private readonly place: Workplace) {
    this.top = realpathSync.native(place.top);
    this.dir = realpathSync.native(place.dir);
  }

  /** Where a model's path really leads, with every symbolic link followed. */
  readable(path: string): string {
    const real = followLinks(resolve(this.dir, path));
    const fromTop = slashed(this.top, real);
    if (isAbsolute(fromTop) || fromTop.split("/")[0] === "..") {
      throw new ToolRefusal(`${path} is outside the repository.`);
    }
    if (this.isHidden(fromTop)) throw new ToolRefusal(`${path} is not part of the repository's source.`);
    return real;
  }

  writable(path: string): string {
    const real = this.readable(path);
    const objection = this.place.scope(slashed(this.top, real));
    if (objection) throw new ToolRefusal(`${path} ${objection}.`);
    return real;
  }

  /** The path in the form that the model uses. */
  nameOf(real: string): string {
    return slashed(this.dir, real);
  }

  /** The regular files at or below a readable path. Links are not followed. */
  async *walk(real: string): AsyncGenerator<string> {
    if (!(await stat(real)).isDirectory()) return yield real;
    const entries = await readdir(real, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(real, entry.name);
      if (this.isHidden(slashed(this.top, path))) continue;
      if (entry.isDirectory()) yield* this.walk(path);
      else if (entry.isFile()) yield path;
    }
  }

  private isHidden(fromTop: string): boolean {
    return /(^|\/)\.git(\/|$)/i.test(fromTop) || (fromTop !== "" && this.place.isSetupPath(fromTop));
  }
}

/** Null for a folder, and for a file that is binary or too large. */
export async function readText(path: string): Promise<DecodedText | null> {
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return null;
  const decoded = decodeText(await readFile(path));
  return decoded.text.includes("\0") ? null : decoded;
}

/** The path need not exist yet. A link that leads nowhere throws, since writing to it would create its target. */
function followLinks(path: string): string {
  const exists = dirname(path) === path || lstatSync(path, { throwIfNoEntry: false });
  return exists ? realpathSync.native(path) : join(followLinks(dirname(path)), basename(path));
}

function slashed(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, "/");
}
