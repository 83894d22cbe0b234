// SQLite does not notice a changed bit inside a value. So the file holds a digest of all its other bytes, as the one
// row of a table near its start.
import { createHash } from "node:crypto";

const MARK = "loreley-sha256:";
const DIGEST_LENGTH = 64;

export const CHECKSUM_TABLE: string = `
  CREATE TABLE checksum (value TEXT NOT NULL);
  INSERT INTO checksum VALUES ('${MARK}${"0".repeat(DIGEST_LENGTH)}');`;

/** Writes the digest into the bytes of a database. */
export function seal(bytes: Buffer): Buffer {
  const start = digestStart(bytes);
  if (start !== null) bytes.write(digestOf(bytes, start), start, "latin1");
  return bytes;
}

/** Format 1 has no digest, and passes. */
export function passesChecksum(bytes: Buffer): boolean {
  const start = digestStart(bytes);
  return start === null || bytes.toString("latin1", start, start + DIGEST_LENGTH) === digestOf(bytes, start);
}

function digestStart(bytes: Buffer): number | null {
  const index = bytes.indexOf(MARK);
  return index === -1 ? null : index + MARK.length;
}

function digestOf(bytes: Buffer, start: number): string {
  return createHash("sha256")
    .update(bytes.subarray(0, start))
    .update(bytes.subarray(start + DIGEST_LENGTH))
    .digest("hex");
}
