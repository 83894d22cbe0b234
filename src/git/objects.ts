import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../contract/errors";
import { createScratchDir, type ScratchDir } from "../host/scratch";
import { BatchProcess } from "./batch-process";

export type ObjectType = "blob" | "tree" | "commit";

/** Reads and writes a repository's objects through long-lived git processes. No filter applies. It must be closed. */
export class GitObjects {
  private readonly reader: BatchProcess;
  private readonly writers = new Map<ObjectType, BatchProcess>();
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

  async read(name: string): Promise<Buffer> {
    const bytes = await this.find(name);
    if (bytes) return bytes;
    throw new UserError(`The repository ${this.cwd} has no object ${name}.`, "Fetch or restore it, then try again.", 1);
  }

  /** Gives the object's id once it is synced to disk, so that no stored result can name a commit that was lost. */
  async write(type: ObjectType, content: Uint8Array | string): Promise<string> {
    this.scratch ??= createScratchDir();
    const path = join(this.scratch.path, `${this.writeCount++}`);
    writeFileSync(path, content);
    try {
      return (await this.writer(type).ask(`${path}\n`)).header;
    } finally {
      rmSync(path, { force: true });
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.reader, ...this.writers.values()].map((batch) => batch.close()));
    this.scratch?.remove();
    this.scratch = null;
  }

  private writer(type: ObjectType): BatchProcess {
    const args = ["-c", "core.fsync=loose-object", "hash-object", "-w", "-t", type, "--no-filters", "--stdin-paths"];
    const writer = this.writers.get(type) ?? new BatchProcess(args, { cwd: this.cwd });
    this.writers.set(type, writer);
    return writer;
  }
}
