import { createReadStream } from "node:fs";
import { UserError } from "../../contract";
import { decodeOutput, withoutUtf16 } from "../../host";

const CHUNK_BYTES = 256 * 1024;
export const MAX_ROW_CHARS: number = 1024 * 1024;

/** A text file of any size and common encoding, in pieces that end with a whole line. Every line end becomes \n. */
export async function* textChunks(path: string, name: string): AsyncGenerator<string, void> {
  let rest: Buffer | undefined;
  for await (const bytes of withoutUtf16(createReadStream(path, { highWaterMark: CHUNK_BYTES }))) {
    if (!rest && bytes.subarray(0, 1024).includes(0)) {
      throw new UserError(
        `${name} is not text; it may be a workbook or an archive.`,
        "Save it as CSV or JSON Lines.",
        "bad-records",
      );
    }
    rest = rest ? Buffer.concat([rest, bytes]) : bytes;
    // A final \r may be half of a line end.
    const end = Math.max(rest.lastIndexOf("\n"), rest.lastIndexOf("\r", -2)) + 1;
    if (end > 0) yield decodeOutput(rest.subarray(0, end));
    rest = rest.subarray(end);
    if (rest.length > MAX_ROW_CHARS) {
      throw new UserError(
        `${name} has a line of more than 1 MiB.`,
        "Save it with one record on each line.",
        "bad-records",
      );
    }
  }
  if (rest?.length) yield decodeOutput(rest);
}
