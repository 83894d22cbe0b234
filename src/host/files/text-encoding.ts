// Bytes to text and back. Fixed rules give the encoding, because statistical detectors misread short files.
import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { windows1252fromString, windows1252toString } from "@exodus/bytes/single-byte.js";
import { UserError } from "../../contract";

/** "latin1" is Windows-1252, as on the web: Latin-1 with the euro sign, dashes and curly quotes. */
export type TextEncoding = "utf8" | "utf8-bom" | "utf16le" | "utf16le-bom" | "utf16be" | "utf16be-bom" | "latin1";

export interface DecodedText {
  /** Without a byte order mark, and with its line ends as they were. */
  readonly text: string;
  readonly encoding: TextEncoding;
}

const BYTE_ORDER_MARK = "\uFEFF";

/** By the byte order mark or, since some Windows programs write none, by the zeros in the first two characters. */
const UTF16_STARTS: Readonly<Record<string, "utf16le" | "utf16be">> = {
  "utf-16le": "utf16le",
  "utf-16be": "utf16be",
  x0x0: "utf16le",
  "0x0x": "utf16be",
};

function utf16Of(bytes: Uint8Array): "utf16le" | "utf16be" | undefined {
  const zeros = Array.from(bytes.subarray(0, 4), (byte) => (byte === 0 ? "0" : "x")).join("");
  return UTF16_STARTS[getBOMEncoding(bytes) ?? zeros];
}

/** Reads a file as editors and shells save it. `encodeText` gives the same bytes back, whatever they were. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const encoding = (bytes.length % 2 === 0 && utf16Of(bytes)) || (isUtf8(bytes) ? "utf8" : "latin1");
  if (encoding === "latin1") return { text: windows1252toString(bytes), encoding };
  const copy = Buffer.from(bytes);
  const text = encoding === "utf16be" ? copy.swap16().toString("utf16le") : copy.toString(encoding);
  return text.startsWith(BYTE_ORDER_MARK) ? { text: text.slice(1), encoding: `${encoding}-bom` } : { text, encoding };
}

/** Refuses a character that the encoding lacks. `name` is what the refusal calls the file. */
export function encodeText({ text, encoding }: DecodedText, name: string): Buffer {
  const marked = encoding.endsWith("-bom") ? BYTE_ORDER_MARK + text : text;
  if (encoding.startsWith("utf8")) return Buffer.from(marked);
  if (encoding.startsWith("utf16le")) return Buffer.from(marked, "utf16le");
  if (encoding.startsWith("utf16be")) return Buffer.from(marked, "utf16le").swap16();
  try {
    return Buffer.from(windows1252fromString(text));
  } catch {
    throw new UserError(
      `${name} is not UTF-8, and its encoding lacks a character of the new text.`,
      "Save it as UTF-8, or do without that character.",
      "bad-gene",
    );
  }
}

/**
 * Reads what programs have printed, without colour codes and with \n for every line end. Several programs may share
 * one output or log, so each line has its own encoding.
 */
export function decodeOutput(bytes: Uint8Array): string {
  const whole = decodeText(bytes);
  const decodeLine = (line: string): string => decodeText(windows1252fromString(line)).text;
  const text = whole.encoding === "latin1" ? whole.text.replace(/[^\r\n]+/g, decodeLine) : whole.text;
  return stripVTControlCharacters(text.replace(/[\0\uFEFF]/g, "")).replace(/\r\n?/g, "\n");
}

/** Turns UTF-16 into UTF-8 and passes other bytes on, so that a long file can be cut into lines before it is decoded. */
export async function* withoutUtf16(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  let decoder: InstanceType<typeof TextDecoder> | null | undefined;
  for await (const bytes of chunks) {
    if (decoder === undefined) {
      const encoding = utf16Of(bytes);
      decoder = encoding ? new TextDecoder(encoding.replace("utf", "utf-")) : null;
    }
    yield decoder ? Buffer.from(decoder.decode(bytes, { stream: true })) : bytes;
  }
}
