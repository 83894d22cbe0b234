import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { genesSchema } from "../../src/contract/config/genes";
import { addGene, setBudget } from "../../src/setup/edit-config";
import { proposeGene } from "../../src/setup/genes/propose";

test("a gene is added without moving a comment or a line end", () => {
  const before = '{\r\n\t"seed": 1 // mine\r\n}\r\n';
  const once = addGene(before, "src\\a.h", "A", { type: "bool" });
  expect(addGene(once, "src/a.h", "B", { type: "bool" }).split("\r\n")).toEqual([
    "{",
    '\t"seed": 1, // mine',
    '\t"genes": {',
    '\t\t"src/a.h": {',
    '\t\t\t"A": { "type": "bool" },',
    '\t\t\t"B": { "type": "bool" }',
    "\t\t}",
    "\t}",
    "}",
    "",
  ]);
});

test.each([
  "{}",
  "{ // mine\n}",
  '{"budget": {}}',
  '{"budget": { "jobs": 1, }}',
  '{\n  "budget": {\n    "jobs": 1, // mine\n  },\n}',
  '{\n  "seed": 1 /* mine */,\n  // "budget": {}\n}',
])("a budget is set in %j", (before) => {
  const errors = [];
  const after = setBudget(before, { jobs: 5, usd: 2, minutes: undefined });
  expect(parse(after, errors, { allowTrailingComma: true }).budget).toEqual({ jobs: 5, usd: 2 });
  expect([errors, after.includes("mine")]).toEqual([[], before.includes("mine")]);
});

test("a broken config is not edited", () => {
  expect(() => setBudget('{"seed": }', { jobs: 1 })).toThrow(/not changed/);
});

test("a proposed gene is valid and holds the present value", () => {
  const number = fc.oneof(
    fc.integer({ min: -9, max: 9 }),
    fc.maxSafeInteger(),
    fc.float({ noNaN: true, noDefaultInfinity: true }),
  );
  fc.assert(
    fc.property(fc.oneof(number, fc.boolean(), fc.string(), fc.array(fc.nat(3), { minLength: 1 })), (value) => {
      const gene = proposeGene({ key: "key", value }).gene;
      expect(genesSchema.safeParse({ file: { key: gene } }).error).toBeUndefined();
      return typeof value !== "number" || (gene.min <= value && value <= gene.max && gene.min < gene.max);
    }),
    { seed: 1, numRuns: 500 },
  );
});
