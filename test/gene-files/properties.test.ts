import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { UserError } from "../../src/contract/errors";
import { findGeneAt } from "../../src/gene-files/find";
import { readGenes, writeGenes } from "../../src/gene-files/gene-file";

const awkward = fc.constantFrom(..."\"'`\\\n\r\t#$:,-[]{}&*! aé1", "no", "null", "${", "*/", "\u2028", "😀");
const scalar = fc.oneof(
  fc.string({ unit: awkward }),
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => value !== 0),
  fc.boolean(),
);

function orRefused(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

test.each([
  ["p.json", '{"v": "x", "l": ["x", "x"], "z": 1}', JSON.parse],
  ["p.yml", "v: x\nl:\n  - 'x'\n  - x\nz: 1\n", (text) => parseYaml(text, { version: "1.1" })],
  ["p.yml", "{ v: 'x', l: [x], z: 1 }\n", parseYaml],
  ["p.toml", "v = 'x'\nl = [\n  \"x\",\n]\nz = 1\n", (text) => getStaticTOMLValue(parseTOML(text))],
  [
    "t.js",
    "const v = 'x', l = [\"x\"], z = 1;",
    (text) => JSON.parse(runInNewContext(`${text} JSON.stringify({ v, l, z })`)),
  ],
])("the format's own reader finds what was written to %s %j", (file, text, parse) => {
  fc.assert(
    fc.property(scalar, fc.array(scalar, { maxLength: 4 }), (v, l) => {
      fc.pre(file !== "t.js" || ![v, ...l].join().includes("\u2028"));
      const slots = [
        { file, key: "v", gene: { type: "choice", values: ["x", v] } },
        { file, key: "l", gene: { type: "list", values: ["x", ...l] } },
      ];
      const written = writeGenes(file, Buffer.from(text), slots, [v, l]);
      expect(parse(Buffer.from(written).toString())).toEqual({ v, l, z: 1 });
    }),
    { seed: 1, numRuns: 400 },
  );
});

const FILES = [
  ..."json yml toml env ini c js rs go kt py rb sh lua x conf properties mk cmake xml dockerfile".split(" "),
].map((end) => `f.${end}`);

test.each(FILES)("any text in %s gives a value that can be changed, or a UserError", (file) => {
  const piece = fc.constantFrom(
    ..."\"'`\\\n\r#/*=:,;()[]{}<-. 1N",
    "N = 1",
    "N: 1",
    '"N"',
    "#define ",
    "\nN=2\n",
    "N 3",
    "set(N 1)",
    "<N>1</N>",
    "ENV ",
  );
  const slots = [{ file, key: "N", gene: { type: "int", min: 0, max: 9 } }];
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 16, size: "max" }), fc.nat(20), (text, offset) => {
      orRefused(() => findGeneAt(file, text, offset));
      if (!orRefused(() => readGenes(file, Buffer.from(text), slots))) return;
      expect(readGenes(file, writeGenes(file, Buffer.from(text), slots, [7]), slots)).toEqual([7]);
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test.each(FILES.slice(0, 6))("%s is refused when it is too large or too deep", (file) => {
  const slots = [{ file, key: "N", gene: { type: "bool" } }];
  expect(() => readGenes(file, Buffer.alloc(3 * 2 ** 20, " "), slots)).toThrow(/larger than 2 MiB/);
  const deep = `${{ "f.json": "", "f.yml": "N: " }[file] ?? "N = "}${"[".repeat(20_000)}${"]".repeat(20_000)}`;
  expect(() => readGenes(file, Buffer.from(deep), slots)).toThrow(UserError);
});
