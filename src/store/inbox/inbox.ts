import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Request, requestSchema, UserError } from "../../contract";
import { type Disk, folderDisk, replaceFile } from "../disk";
import { type OldRequest, oldRequestSchema } from "../format-1/upgrade";

export interface Letter {
  /** The name of its file. */
  readonly id: string;
  readonly request: Request | OldRequest;
  /** The holders of the lock when it was sent. A stop or a pause is meant for those runs, and for no later one. */
  readonly to: readonly string[];
}

const letterSchema = z.object({ request: z.union([requestSchema, oldRequestSchema]), to: z.array(z.string()) });

/** Requests from processes that do not hold the lock. */
export interface Inbox {
  /** Oldest first. */
  peek(): Letter[];
  remove(id: string): void;
}

/** Resolves with the letter's id once it is on the disk. */
export async function postLetter(stateDir: string, letter: Omit<Letter, "id">): Promise<string> {
  const disk = inboxDisk(stateDir);
  const id = `${String(Date.now()).padStart(15, "0")}-${randomBytes(4).toString("hex")}.json`;
  mkdirSync(disk.location, { recursive: true });
  await replaceFile(disk, id, Buffer.from(JSON.stringify(letter)));
  return id;
}

export function openInbox(stateDir: string): Inbox {
  const disk = inboxDisk(stateDir);
  return {
    peek: () =>
      disk
        .list()
        .filter((name) => /^\d+-[0-9a-f]+\.json$/.test(name))
        .sort()
        .flatMap((id) => {
          const bytes = disk.read(id);
          return bytes ? [readLetter(disk, id, bytes)] : [];
        }),
    remove: disk.remove,
  };
}

function readLetter(disk: Disk, id: string, bytes: Buffer): Letter {
  try {
    return { ...letterSchema.parse(JSON.parse(bytes.toString())), id };
  } catch {
    throw new UserError(
      `${join(disk.location, id)} is damaged.`,
      "Delete it and run again. It held one request, such as a stop, a hint or a verdict, and no result.",
      "damaged-request",
    );
  }
}

function inboxDisk(stateDir: string): Disk {
  return folderDisk(join(stateDir, "inbox"));
}
