export type TextEncoding = "utf8" | "utf8-bom" | "utf16le" | "utf16le-bom" | "utf16be" | "utf16be-bom" | "latin1";

export interface DecodedText {
  /** Without a byte order mark, and with its line ends as they were. */
  readonly text: string;
  readonly encoding: TextEncoding;
}

const BYTE_ORDER_MARK = "\uFEFF";

/** Reads text as editors and shells save it. Bytes that are not UTF-8 are taken as Latin-1, which loses none. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const byteOrder = utf16ByteOrder(buffer);
  if (byteOrder) {
    const littleEndian = byteOrder === "utf16le" ? buffer : Buffer.from(buffer).swap16();
    return withoutMark(littleEndian.toString("utf16le"), byteOrder);
  }
  const text = buffer.toString("utf8");
  const isUtf8 = !text.includes("\uFFFD") || Buffer.from(text).equals(buffer);
  return isUtf8 ? withoutMark(text, "utf8") : { text: buffer.toString("latin1"), encoding: "latin1" };
}

/** The inverse of `decodeText`. */
export function encodeText({ text, encoding }: DecodedText): Buffer {
  const marked = encoding.endsWith("-bom") ? BYTE_ORDER_MARK + text : text;
  if (encoding.startsWith("utf16le")) return Buffer.from(marked, "utf16le");
  if (encoding.startsWith("utf16be")) return Buffer.from(marked, "utf16le").swap16();
  return Buffer.from(marked, encoding === "latin1" ? "latin1" : "utf8");
}

function utf16ByteOrder(bytes: Buffer): "utf16le" | "utf16be" | null {
  if (bytes.length < 2 || bytes.length % 2 !== 0) return null;
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) return "utf16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth)) return "utf16be";
  return null;
}

function withoutMark(text: string, encoding: "utf8" | "utf16le" | "utf16be"): DecodedText {
  return text.startsWith(BYTE_ORDER_MARK) ? { text: text.slice(1), encoding: `${encoding}-bom` } : { text, encoding };
}
