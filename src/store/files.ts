import { randomBytes } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { codeOf, messageOf, UserError } from "../contract";
import type { Disk } from "./disk";

export const SNAPSHOT_FILE = "experiment.db";

/** The journal is cut into segments at each snapshot, so that writing can go on while the snapshot is saved. */
export interface Segment {
  readonly name: string;
  readonly firstSequence: number;
}

/** The random part keeps a reader from mistaking a new experiment's journal for the one that it was following. */
export function newSegmentName(firstSequence: number): string {
  return `journal-${firstSequence}-${randomBytes(4).toString("hex")}.log`;
}

export function listSegments(disk: Disk): Segment[] {
  return disk
    .list()
    .flatMap((name) => {
      const match = /^journal-(\d+)-[0-9a-f]+\.log$/.exec(name);
      return match ? [{ name, firstSequence: Number(match[1]) }] : [];
    })
    .sort((a, b) => a.firstSequence - b.firstSequence);
}

export function damageError(disk: Disk, file: string, cause: unknown): UserError {
  if (cause instanceof UserError) return cause;
  const [issue] = cause instanceof z.ZodError ? cause.issues : [];
  const detail = issue ? `"${issue.path.join(".")}" is not as it was stored (${issue.message})` : messageOf(cause);
  return new UserError(
    `${join(disk.location, file)} is damaged: ${detail}. Nothing was changed.`,
    "Run `loreley repair`. It saves all that is whole, and keeps the damaged file.",
    "damaged",
  );
}

export function writeError(location: string, cause: unknown): UserError {
  const isFull = codeOf(cause) === "ENOSPC" || codeOf(cause) === "EDQUOT";
  return new UserError(
    `Cannot write to ${location}: ${isFull ? "the disk is full" : messageOf(cause)}.`,
    `${isFull ? "Free some space" : "Make that folder writable"}, then run again. Every reported result is kept.`,
    "cannot-write",
  );
}
