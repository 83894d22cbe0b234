import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { parseConfig } from "../../src/contract/config/parse";
import { encodeText } from "../../src/host/files/text-encoding";
import { migrateEnvFile } from "../../src/setup/migrate";
import { openFolder } from "../support/repository";

function migrate(text) {
  const folder = openFolder();
  folder.write({ ".env": text });
  return migrateEnvFile(folder.path(".env"));
}

const CURRENT = `# Production
export EXPERIMENT_ID=parser v2
WORKER_EVOLUTION_GLOBAL_GOAL="Make it \\"fast\\".
Keep #1 working."
MAPELITES_EXPERIMENT_ROOT_COMMIT=1234567
MAPELITES_OBJECTIVES='[
  {"name": "p99", "direction": "min"}
]'
MAPELITES_FITNESS_METRIC=old
MAPELITES_ISLANDS=["a", "b"] # two
MAPELITES_DEFAULT_ISLAND_ID=old
MAPELITES_PARETO_EPSILON=1e-3
MAPELITES_ARCHIVE_EPSILON=5
MAPELITES_PARETO_FRONT_MAX_SIZE=4
MAPELITES_MIGRATION_INTERVAL_JOBS=0
MAPELITES_SEED_POPULATION_SIZE=6
MAPELITES_SAMPLER_INSPIRATION_COUNT=2
mapelites_sampler_seed=7
SCHEDULER_MAX_TOTAL_JOBS=500
SCHEDULER_MAX_UNFINISHED_JOBS=3
MAPELITES_FITNESS_FLOOR=-1
OPENAI_API_KEY=hunter2
DATABASE_URL=postgres://me:hunter2@localhost/db
Hunter2aGk=
`;

test("the command converts every setting, names what it drops, and keeps secrets and an existing config", async () => {
  const folder = openFolder();
  folder.write({ ".env": encodeText({ text: CURRENT.replaceAll("\n", "\r\n"), encoding: "utf16le-bom" }) });
  const { stdout } = await folder.loreley("migrate-config", ".env");
  const text = folder.read("loreley.json");
  expect(parse(text)).toEqual({
    name: "parser-v2",
    goal: 'Make it "fast".\nKeep #1 working.',
    root: "1234567",
    seed: 7,
    objectives: [{ name: "p99", direction: "min" }],
    evaluator: { command: "", timeoutSeconds: 900 },
    islands: ["a", "b"],
    migrationIntervalJobs: 0,
    inspirations: 2,
    maxUnfinishedJobs: 3,
    archive: { epsilon: 0.001, frontMaxSize: 4, warmupJobs: 6 },
    budget: { jobs: 500 },
  });
  expect(stdout.match(/(?<=^ {2})[A-Z_]+/gm)).toEqual([
    ...["FITNESS_METRIC", "DEFAULT_ISLAND_ID", "ARCHIVE_EPSILON", "FITNESS_FLOOR"].map((key) => `MAPELITES_${key}`),
    "OPENAI_API_KEY",
    "DATABASE_URL",
  ]);
  expect(stdout).toContain('"evaluator.command"');
  expect(text + stdout).not.toMatch(/hunter2/i);
  const filledIn = text.replace('"command": ""', '"command": "x"').replace('// "agents"', '"agents"');
  expect(parseConfig(filledIn, "loreley.json").name).toBe("parser-v2");

  folder.write({ "loreley.json": filledIn });
  expect((await folder.loreley("migrate-config", ".env")).code).toBe(2);
  expect(folder.read("loreley.json")).toBe(filledIn);
});

test.each([
  ["MAPELITES_DEFAULT_ISLAND_ID=", { islands: ["main"], objectives: [{ name: "composite_score", direction: "max" }] }],
  ["MAPELITES_ISLANDS=\nMAPELITES_DEFAULT_ISLAND_ID=x", { islands: ["x"] }],
  [
    "MAPELITES_FITNESS_METRIC=t\nMAPELITES_FITNESS_HIGHER_IS_BETTER=False",
    { objectives: [{ name: "t", direction: "min" }] },
  ],
  ["MAPELITES_ARCHIVE_EPSILON=0.5", { archive: { epsilon: 0.5 } }],
])("converts the old spelling %j", async (text, expected) => {
  expect(parse((await migrate(text)).configText)).toMatchObject(expected);
});

test.each([
  ["MAPELITES_PARETO_EPSILON=0,5", /MAPELITES_PARETO_EPSILON in .* is not a number/],
  ["MAPELITES_PARETO_FRONT_MAX_SIZE=0", /MAPELITES_PARETO_FRONT_MAX_SIZE in .* at least 1/],
  ['MAPELITES_OBJECTIVES=[{"name": "a"', /MAPELITES_OBJECTIVES in .* JSON/],
  ['MAPELITES_ISLANDS=["a", "a"]', /twice/],
  ["MAPELITES_FITNESS_HIGHER_IS_BETTER=maybe", /neither true nor false/],
  ["PORT=80", /none of the original system's settings/],
])("refuses %j", async (text, message) => {
  await expect(migrate(text)).rejects.toThrow(message);
});
