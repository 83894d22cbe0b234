import { describe, expect, test } from "vitest";
import { readGenes, writeGenes } from "../../src/gene-files/gene-file";
import { encodeText } from "../../src/host/files/text-encoding";

export const int = { type: "int", min: 0, max: 10 };
export const float = { type: "float", min: 0, max: 10 };
export const bool = { type: "bool" };
export const choice = (...values) => ({ type: "choice", values });
export const list = (...values) => ({ type: "list", values, minLength: 0, maxLength: 9, unique: false });
export const map = { type: "map", keys: ["a", "b"], of: int };
export const abc = list("a", "b", "c");
export const graph = { type: "graph", inputs: 1, outputs: 1 };

export const read = (file, text, key, gene) => readGenes(file, Buffer.from(text), [{ file, key, gene }])[0];
export const write = (file, text, key, gene, value) =>
  Buffer.from(writeGenes(file, Buffer.from(text), [{ file, key, gene }], [value]));

/** In each case's text, «old→new» marks what must change; all else must stay. */
export function describeWrites(cases) {
  describe.each(cases)("%s %j", (file, marked, key, gene, value) => {
    const [before, after] = ["$1", "$2"].map((side) => marked.replace(/«([^→]*)→([^»]*)»/g, side));

    test.each([
      ["\n", "utf8"],
      ["\r\n", "utf8-bom"],
      ["\r", "utf16le-bom"],
    ])("changes only the value, with %j in %s", (lineEnd, encoding) => {
      const saved = (text) => encodeText({ text: text.replaceAll("\n", lineEnd), encoding });
      expect(write(file, saved(before), key, gene, value).toString("latin1")).toBe(saved(after).toString("latin1"));
      expect(read(file, saved(after), key, gene)).toEqual(value);
      expect(write(file, saved(before), key, gene, read(file, before, key, gene))).toEqual(saved(before));
    });
  });
}
