import { closeSync, fstatSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { open, rename } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../contract";
import { listFolder, removeTree } from "../host";

/** One folder of files. The store is handed it, so that tests can tear writes and fill the disk. */
export interface Disk {
  /** Names the folder in messages. */
  readonly location: string;
  list(): string[];
  /** Null when the file does not exist. */
  read(name: string, fromByte?: number): Buffer | null;
  /** Differs whenever the file was replaced; null when it does not exist. */
  stamp(name: string): string | null;
  append(name: string, bytes: Uint8Array): void;
  write(name: string, bytes: Uint8Array): Promise<void>;
  /** Makes a file's content outlast a power cut. */
  sync(name: string): Promise<void>;
  /** Makes new names and renames outlast a power cut. */
  syncFolder(): Promise<void>;
  rename(from: string, to: string): Promise<void>;
  remove(name: string): void;
}

const RENAME_ATTEMPTS = 20;

export function folderDisk(dir: string): Disk {
  return {
    location: dir,
    list: () => listFolder(dir),
    read: (name, fromByte = 0) => readFrom(join(dir, name), fromByte),
    stamp(name) {
      const stat = statSync(join(dir, name), { throwIfNoEntry: false });
      return stat ? `${stat.ino}:${stat.size}:${stat.mtimeMs}` : null;
    },
    append: (name, bytes) => writeFileSync(join(dir, name), bytes, { flag: "a" }),
    write: (name, bytes) => withFile(join(dir, name), "w", (file) => file.writeFile(bytes)),
    sync: (name) => withFile(join(dir, name), "r+", (file) => file.datasync()),
    async syncFolder() {
      // Windows cannot open a folder, and journals its names by itself.
      if (process.platform !== "win32") await withFile(dir, "r", (folder) => folder.sync());
    },
    rename: (from, to) => renamePatiently(join(dir, from), join(dir, to)),
    remove: (name) => removeTree(join(dir, name)),
  };
}

/** Replaces a file so that a crash leaves the old content or the new, and never a part. */
export async function replaceFile(disk: Disk, name: string, bytes: Uint8Array): Promise<void> {
  const draft = `${name}.tmp`;
  await disk.write(draft, bytes);
  await disk.sync(draft);
  await disk.rename(draft, name);
  await disk.syncFolder();
}

type OpenFile = Awaited<ReturnType<typeof open>>;

async function withFile(path: string, flags: string, use: (file: OpenFile) => Promise<void>): Promise<void> {
  const file = await open(path, flags);
  try {
    await use(file);
  } finally {
    await file.close();
  }
}

function readFrom(path: string, fromByte: number): Buffer | null {
  let descriptor: number;
  try {
    descriptor = openSync(path, "r");
  } catch (error) {
    if (codeOf(error) === "ENOENT") return null;
    throw error;
  }
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, fstatSync(descriptor).size - fromByte));
    let filled = 0;
    for (let read = -1; filled < bytes.length && read !== 0; filled += read) {
      read = readSync(descriptor, bytes, filled, bytes.length - filled, fromByte + filled);
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(descriptor);
  }
}

/** On Windows a rename fails while a reader or a virus scanner has the target open. */
async function renamePatiently(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      const isBusy = process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "");
      if (!isBusy || attempt === RENAME_ATTEMPTS) throw error;
      await sleep(attempt * 25);
    }
  }
}
