import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { messageOf, UserError } from "../contract";
import type { Disk } from "./disk";
import type { Change } from "./state";

export const SNAPSHOT_FILE = "experiment.db";

/** Changes that happen together or not at all. */
export interface JournalRecord {
  readonly sequence: number;
  readonly changes: readonly Change[];
}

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
  return new UserError(
    `${join(disk.location, file)} is damaged: ${messageOf(cause)}. Nothing was changed.`,
    "Restore that folder from a backup, or start again with `loreley clean`.",
    "damaged",
  );
}
