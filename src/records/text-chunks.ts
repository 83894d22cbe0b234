import { createReadStream } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { UserError } from "../contract";
import { decodeText } from "../host";

const CHUNK_BYTES = 256 * 1024;
export const MAX_ROW_CHARS: number = 1024 * 1024;

/** A text file of any size and common encoding, in pieces that end with a whole line. Every line end becomes \n. */
export async function* textChunks(path: string, name: string): AsyncGenerator<string, void> {
  let utf16: InstanceType<typeof TextDecoder> | null | undefined;
  let rest = "";
  // Other text travels as Latin-1, a character for each byte, until its lines are whole and can be decoded.
  const finish = (lines: string): string =>
    stripVTControlCharacters(utf16 ? lines : decodeText(Buffer.from(lines, "latin1")).text)
      .replace(/\r\n?/g, "\n")
      .replaceAll("\uFEFF", "");
  for await (const bytes of createReadStream(path, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    if (utf16 === undefined) utf16 = utf16Decoder(bytes, name);
    rest += utf16 ? utf16.decode(bytes, { stream: true }) : bytes.toString("latin1");
    // A final \r may be half of a line end.
    const end = Math.max(rest.lastIndexOf("\n"), rest.lastIndexOf("\r", rest.length - 2)) + 1;
    if (end > 0) yield finish(rest.slice(0, end));
    rest = rest.slice(end);
    if (rest.length > MAX_ROW_CHARS) {
      throw new UserError(
        `${name} has a line of more than 1 MiB.`,
        "Save it with one record on each line.",
        "bad-records",
      );
    }
  }
  if (rest !== "") yield finish(rest);
}

function utf16Decoder(start: Buffer, name: string): InstanceType<typeof TextDecoder> | null {
  const { encoding } = decodeText(start.subarray(0, 4));
  if (encoding.startsWith("utf16")) return new TextDecoder(encoding.startsWith("utf16le") ? "utf-16le" : "utf-16be");
  if (!start.subarray(0, 1024).includes(0)) return null;
  throw new UserError(
    `${name} is not text; it may be a workbook or an archive.`,
    "Save it as CSV or JSON Lines.",
    "bad-records",
  );
}
