import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeOutput, decodeText, encodeText } from "../../src/host/files/text-encoding";

test("any bytes survive decoding and encoding", () => {
  const byte = fc.oneof(fc.constantFrom(0, 0xff, 0xfe, 0xef, 0xbb, 0xbf, 0xd8, 0x61), fc.nat(255));
  const check = (bytes) => encodeText(decodeText(Buffer.from(bytes)), "a").equals(Buffer.from(bytes));
  fc.assert(fc.property(fc.array(byte, { maxLength: 12 }), check), { seed: 1, numRuns: 3000 });
});

test("what Windows saves as ANSI keeps its euro signs and quotes, and takes no character that it lacks", () => {
  const file = decodeText(Buffer.from([0x93, 0x35, 0x80, 0x94]));
  expect(file.text).toBe("“5€”");
  expect(() => encodeText({ ...file, text: "λ" }, "prices.csv")).toThrow(/prices.csv is not UTF-8/);
});

test("each line of an output has its own encoding", () => {
  const lines = [
    Buffer.from("größe\r\n", "latin1"),
    Buffer.from("\x1b[1mgröße\x1b[0m\r"),
    Buffer.from("a\n", "utf16le"),
  ];
  expect(decodeOutput(Buffer.concat(lines))).toBe("größe\ngröße\na\n");
});
