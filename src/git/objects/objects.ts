import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../contract";
import { createScratchDir, removeTree, type ScratchDir } from "../../host";
import { BatchProcess } from "./batch-process";

export type ObjectType = "blob" | "tree" | "commit";

const MAX_REMEMBERED_BYTES = 2 * 1024 * 1024;
const MAX_REMEMBERED_OBJECTS = 200;

/** Reads and writes a repository's objects through long-lived git processes. No filter applies. It must be closed. */
export class GitObjects {
  private readonly reader: BatchProcess;
  private readonly writers = new Map<ObjectType, BatchProcess>();
  /** The objects used last, oldest first. A job reads the same few again and again, and those that it has just written. */
  private readonly remembered = new Map<string, Buffer>();
  private rememberedBytes = 0;
  private scratch: ScratchDir | null = null;
  private writeCount = 0;

  /** `cwd` is any folder of the repository. */
  constructor(readonly cwd: string) {
    this.reader = new BatchProcess(["cat-file", "--batch"], { cwd });
  }

  /** `name` is an object's id, or any revision on one line. Null when there is no such object. */
  async find(name: string): Promise<Buffer | null> {
    const { body } = await this.reader.ask(`${name}\n`, (header) => Number(/ (\d+)$/.exec(header)?.[1] ?? -1) + 1);
    return body.length === 0 ? null : body.subarray(0, -1);
  }

  /** The bytes are shared, and must not be changed. */
  async read(name: string): Promise<Buffer> {
    const bytes = this.remembered.get(name) ?? (await this.find(name));
    if (bytes && isObjectId(name)) this.remember(name, bytes);
    if (bytes) return bytes;
    throw new UserError(
      `The repository ${this.cwd} has no object ${name}.`,
      "Fetch or restore it, then try again.",
      "git-failed",
    );
  }

  /** Gives the object's id once it is synced to disk, so that no stored result can name a commit that was lost. */
  async write(type: ObjectType, content: Uint8Array | string): Promise<string> {
    this.scratch ??= createScratchDir();
    const path = join(this.scratch.path, `${this.writeCount++}`);
    // The system may have cleaned the temporary folder during a long run.
    mkdirSync(this.scratch.path, { recursive: true, mode: 0o700 });
    writeFileSync(path, content);
    try {
      const id = (await this.writer(type).ask(`${path}\n`)).header;
      this.remember(id, Buffer.from(content));
      return id;
    } finally {
      removeTree(path);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.reader, ...this.writers.values()].map((batch) => batch.close()));
    this.scratch?.remove();
    this.scratch = null;
  }

  private remember(id: string, bytes: Buffer): void {
    if (!this.remembered.delete(id)) this.rememberedBytes += bytes.length;
    this.remembered.set(id, bytes);
    for (const [oldest, { length }] of this.remembered) {
      if (this.rememberedBytes <= MAX_REMEMBERED_BYTES && this.remembered.size <= MAX_REMEMBERED_OBJECTS) return;
      this.remembered.delete(oldest);
      this.rememberedBytes -= length;
    }
  }

  private writer(type: ObjectType): BatchProcess {
    const args = ["-c", "core.fsync=loose-object", "hash-object", "-w", "-t", type, "--no-filters", "--stdin-paths"];
    const writer = this.writers.get(type) ?? new BatchProcess(args, { cwd: this.cwd });
    this.writers.set(type, writer);
    return writer;
  }
}

function isObjectId(name: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(name);
}
