import fc from "fast-check";
import { expect, test } from "vitest";
import { checkConfig, parseConfig } from "../../src/contract/config/parse";
import { configJsonSchema } from "../../src/contract/config/schema";
import { decodeText, encodeText } from "../../src/host/files/text-encoding";

const minimal = {
  objectives: [{ name: "score", direction: "max" }],
  evaluator: { command: "node bench.js" },
  genes: { "params.json": { level: { type: "int", min: 1, max: 9 } } },
};
const parse = (changes, fileName = "loreley.json") =>
  parseConfig(JSON.stringify({ ...minimal, ...changes }, null, 2), fileName);
const withGene = (gene) => ({ genes: { "p.json": { x: gene } } });

test("the defaults are the documented ones", () => {
  expect(parse({})).toMatchObject({
    name: "default",
    root: "HEAD",
    ordering: "ordinal",
    maxUnfinishedJobs: 8,
    budget: { jobs: 200, agentCalls: null, minutes: null, usd: null },
    evaluator: { timeoutSeconds: 900, repeats: 1, exclusive: "under-noise" },
    search: {
      seed: 0,
      islands: ["main"],
      migrationIntervalJobs: 50,
      inspirations: 3,
      archive: {
        dimensions: 2,
        cellsPerDimension: 8,
        frontMaxSize: 8,
        epsilon: 0,
        warmupJobs: 16,
        refitIntervalJobs: 50,
        exploit: 0.8,
      },
    },
  });
});

test("agents, the strategy, the objectives and the file's name each move a default", () => {
  expect(parse({ agents: [{ type: "codex" }, { type: "codex" }] })).toMatchObject({
    ordering: "arrival",
    budget: { agentCalls: 48 },
    search: { agents: ["codex", "codex#2"], archive: { warmupJobs: 4 } },
  });
  expect(parse({ strategy: "generational", islands: ["a", "b"] }).budget.jobs).toBe(24 * 100 * 2);
  expect(parse({ objectives: [{ name: "wall_ms", direction: "min" }] }).evaluator.exclusive).toBe(true);
  expect(parse({}, "size.loreley.json").name).toBe("size");
});

test.for([
  [{ objectivs: [] }, /loreley.json:\d+:3: "objectivs" is not a known key; did you mean "objectives"\?/],
  [{ evaluator: { command: "x", timeout: 5 } }, /"evaluator.timeout" is not a known key.*"timeoutSeconds"/],
  [withGene({ type: "int", min: 1, max: 2, stpe: 1 }), /did you mean "step"/],
  [{ objectives: undefined }, /"objectives" is missing/],
  [{ objectives: [] }, /"objectives" must not be empty/],
  [{ objectives: [{ name: "a", direction: "up" }] }, /"objectives\[0\].direction" must be one of "max", "min"/],
  [{ objectives: [minimal.objectives[0], minimal.objectives[0]] }, /must not name a metric twice/],
  [{ genes: {} }, /"genes" or "agents" must hold something/],
  [withGene({ type: "integer" }), /must be one of "int", "float"/],
  [withGene({ type: "int", min: 5, max: 1 }), /"genes.p.json.x.max" must not be less than "min"/],
  [withGene({ type: "int", min: 0.5, max: 1 }), /must be a whole number/],
  [withGene({ type: "float", min: 0, max: 1, log: true }), /must be above 0 when "log" is true/],
  [{ genes: { "../p.json": minimal.genes["params.json"] } }, /must be relative to the config's folder/],
  [{ islands: [] }, /"islands" must not be empty/],
  [{ islands: ["a", "a"] }, /must not name an island twice/],
  [{ name: "../x" }, /"name" must be up to 64 letters/],
  [{ seed: "1" }, /"seed" must be a number/],
  [{ agents: [{ type: "openai", model: "m", apiKeyEnv: "sk-123" }] }, /name of an environment variable, not its value/],
])("%j is refused with its cause", ([changes, message]) => {
  expect(() => parse(changes)).toThrow(message);
});

test.for([
  ["", /is empty/],
  ['{\n  "seed": 1\n  "name": "x" }', /loreley.json:3:3: is not valid JSON: comma expected/],
  ["{ “seed”: 1 }", /straight double quotes/],
  ['{ "seed": 1, "seed": 2 }', /"seed" is set twice/],
  ["[".repeat(500_000), /nests deeper than 32 levels/],
])("broken text %# is refused with its place", ([text, message]) => {
  expect(() => parseConfig(text, "loreley.json")).toThrow(message);
});

test("a config gives the same result however an editor saved it", () => {
  const goal = "Schneller, größer";
  const text = `// A comment\n${JSON.stringify({ ...minimal, goal }, null, "\t").replace(/\n}$/, ",\n}")}\n`.replaceAll(
    "\n",
    "\r\n",
  );
  for (const encoding of ["utf8", "utf8-bom", "utf16le", "utf16le-bom", "utf16be", "utf16be-bom", "latin1"]) {
    expect(parseConfig(decodeText(encodeText({ text, encoding })).text, "loreley.json"), encoding).toEqual(
      parse({ goal }),
    );
  }
});

test("no edit of a config makes the check throw", () => {
  const text = JSON.stringify({ ...minimal, agents: [{ type: "codex" }], budget: { jobs: 5 } });
  const insert = fc.oneof(fc.json({ maxDepth: 1 }), fc.constantFrom("", ",", "{", "]", '"', "/*", '"__proto__":1,'));
  fc.assert(
    fc.property(fc.nat(text.length), fc.nat(12), insert, (start, length, inserted) => {
      const check = checkConfig(text.slice(0, start) + inserted + text.slice(start + length), "loreley.json");
      expect("config" in check || check.problems.length > 0).toBe(true);
    }),
    { seed: 1, numRuns: 800 },
  );
});

test("the editor's schema describes every top-level key", () => {
  const { properties, required } = configJsonSchema();
  expect(required).toEqual(["objectives", "evaluator"]);
  expect(Object.keys(properties).filter((key) => !properties[key].description)).toEqual(["$schema"]);
});
