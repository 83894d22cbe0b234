// A journal is a series of files, its segments. Each line of one is an entry: a checksum, a space, and one JSON value.
import { createHash } from "node:crypto";
import { codeOf } from "../contract";
import type { Disk } from "./disk";
import { damageError, writeError } from "./files";

const CHECKSUM_LENGTH = 16;
const LINE_END = 0x0a;

export function encodeEntry(value: unknown): Buffer {
  const json = JSON.stringify(value);
  return Buffer.from(`${checksum(json)} ${json}\n`);
}

export interface SegmentContent {
  /** The values of the whole entries, for the caller's schema. */
  readonly entries: readonly unknown[];
  /** The offset at which the next entry begins. */
  readonly end: number;
}

/** Reads a segment from an offset, and leaves out a torn last entry. Null when the segment does not exist. */
export function readEntries(disk: Disk, name: string, offset = 0): SegmentContent | null {
  const bytes = disk.read(name, offset);
  if (!bytes) return null;
  const { entries, end, hasGap } = scanEntries(bytes);
  // An interrupted append cannot leave a whole entry after a broken one.
  if (hasGap) throw damageError(disk, name, "an entry in its middle fails its checksum");
  return { entries, end: offset + end };
}

/** Every entry that passes its checksum. `hasGap` says that a broken line comes before one of them. */
export function scanEntries(bytes: Buffer | null): SegmentContent & { brokenLines: number; hasGap: boolean } {
  const found = { entries: [] as unknown[], end: 0, brokenLines: 0, hasGap: false };
  if (!bytes) return found;
  for (
    let start = 0, end = bytes.indexOf(LINE_END);
    end !== -1;
    start = end + 1, end = bytes.indexOf(LINE_END, start)
  ) {
    const json = bytes.toString("utf8", start + CHECKSUM_LENGTH + 1, end);
    if (bytes.toString("latin1", start, start + CHECKSUM_LENGTH + 1) === `${checksum(json)} `) {
      found.entries.push(JSON.parse(json));
      found.end = end + 1;
      found.hasGap = found.brokenLines > 0;
    } else {
      found.brokenLines++;
    }
  }
  return found;
}

interface OpenSegment {
  readonly name: string;
  bytes: number;
  /** Whether its name in the folder would outlast a power cut. */
  isListed: boolean;
}

/** Appends to a journal. A failed write may have left a torn entry, so every later write is refused with its error. */
export class JournalWriter {
  /** Where entries go. Replace it only when `isDurable`: a segment must be whole on the disk before the next begins. */
  segment: OpenSegment | null = null;
  private failure: Error | null = null;
  private appended = 0;
  private synced = 0;
  private syncing: Promise<void> | null = null;

  constructor(private readonly disk: Disk) {}

  get isWritable(): boolean {
    return this.failure === null;
  }

  get isDurable(): boolean {
    return this.synced === this.appended;
  }

  /** The entry outlasts this process at once, and a power cut after `durable`. */
  append(value: unknown): void {
    this.guard(() => {
      if (!this.segment) throw new RangeError("The journal has no segment");
      const entry = encodeEntry(value);
      this.disk.append(this.segment.name, entry);
      this.segment.bytes += entry.length;
      this.appended++;
    });
  }

  /** Resolves when all that was appended is on the disk. Callers that wait together share one sync. */
  async durable(): Promise<void> {
    for (const wanted = this.appended; this.synced < wanted; ) {
      this.syncing ??= this.guardAsync(() => this.sync()).finally(() => {
        this.syncing = null;
      });
      await this.syncing;
    }
  }

  assertWritable(): void {
    if (this.failure) throw this.failure;
  }

  /** Runs a write that belongs with the journal, such as a snapshot, under the same rule for failures. */
  guard(write: () => void): void {
    this.assertWritable();
    try {
      write();
    } catch (error) {
      throw this.fail(error);
    }
  }

  async guardAsync(write: () => Promise<void>): Promise<void> {
    this.assertWritable();
    try {
      await write();
    } catch (error) {
      throw this.fail(error);
    }
  }

  close(): void {
    this.failure ??= new Error("The journal is closed");
  }

  private async sync(): Promise<void> {
    const { segment, appended } = this;
    if (segment) {
      await this.disk.sync(segment.name);
      if (!segment.isListed) await this.disk.syncFolder();
      segment.isListed = true;
    }
    this.synced = appended;
  }

  private fail(error: unknown): Error {
    this.failure ??= codeOf(error) ? writeError(this.disk.location, error) : (error as Error);
    return this.failure;
  }
}

function checksum(json: string): string {
  return createHash("sha256").update(json).digest("hex").slice(0, CHECKSUM_LENGTH);
}
