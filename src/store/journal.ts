// A journal is a file of lines: a checksum, a space, and one JSON value.
import { createHash } from "node:crypto";

const CHECKSUM_LENGTH = 16;
const LINE_END = 0x0a;

export interface JournalContent {
  /** The whole records, as JSON, each with the offset at which the next begins. */
  readonly records: readonly { readonly json: string; readonly end: number }[];
  /** A broken record stands before a whole one, which no interrupted append can cause. */
  readonly damaged: boolean;
}

export function encodeRecord(value: unknown): Buffer {
  const json = JSON.stringify(value);
  return Buffer.from(`${checksum(json)} ${json}\n`);
}

/** Reads up to the first record that is not whole. */
export function decodeRecords(bytes: Buffer): JournalContent {
  const records: { json: string; end: number }[] = [];
  let broken = false;
  for (
    let start = 0, end = bytes.indexOf(LINE_END);
    end !== -1;
    start = end + 1, end = bytes.indexOf(LINE_END, start)
  ) {
    const json = bytes.toString("utf8", start + CHECKSUM_LENGTH + 1, end);
    const isWhole = bytes.toString("latin1", start, start + CHECKSUM_LENGTH + 1) === `${checksum(json)} `;
    if (isWhole && broken) return { records, damaged: true };
    if (isWhole) records.push({ json, end: end + 1 });
    else broken = true;
  }
  return { records, damaged: false };
}

function checksum(json: string): string {
  return createHash("sha256").update(json).digest("hex").slice(0, CHECKSUM_LENGTH);
}
