import { readdirSync, readFileSync, statSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { mean } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";
import { configOf, gather } from "../../records/read";
import { serve } from "../../server/serve";
import { makeRepository } from "../../support/repository";
import { startPostgres } from "./postgres";

const MODELS = ["small", "medium", "large"];
const GENES = {
  model: { type: "choice", values: MODELS },
  temperature: { type: "float", min: 0, max: 1, step: 0.05 },
  top_k: { type: "int", min: 1, max: 20 },
};

let database: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  database = await startPostgres();
  return database.stop;
});

/** The simulated service's chance of success. */
function successRate({ model, temperature, top_k }) {
  const fit = 1 - Math.abs(temperature - 0.3) - Math.abs(top_k - 14) / 20;
  return 0.95 * { small: 0.4, medium: 1, large: 0.6 }[model] * Math.max(0.05, fit);
}

test("three rounds of evolving and serving lift the traffic's reward well above uniform choice", async () => {
  const random = new Random(1);
  const anyConfiguration = () => ({
    model: random.pick(MODELS),
    temperature: random.int(0, 20) / 20,
    top_k: random.int(1, 20),
  });
  const uniform = mean(Array.from({ length: 20_000 }, () => successRate(anyConfiguration())));
  await database.query("CREATE TABLE executions (config jsonb, ok boolean, at timestamptz DEFAULT now())");
  const log = (config, ok) => database.query("INSERT INTO executions VALUES ($1, $2)", [config, ok]);
  for (const config of Array.from({ length: 400 }, anyConfiguration))
    await log(config, random.chance(successRate(config)));

  const postgres = { urlEnv: "HISTORY_URL", query: "SELECT config, ok AS success, at AS time FROM executions;" };
  const repo = makeRepository(
    { "config.json": '{ "model": "small", "temperature": 0.7, "top_k": 5 }\n' },
    {
      objectives: [{ name: "success", direction: "max" }],
      evaluator: { check: 'test -z "$HISTORY_URL"', records: { postgres, neighbors: 15, maxAgeDays: 1 } },
      genes: { "config.json": GENES },
      strategy: "generational",
      generational: { population: 20, generations: 6, mutationRate: 0.3 },
    },
  );
  const server = await serve(repo, { env: { HISTORY_URL: database.url } });
  const rounds = [];
  for (const evolution of [1, 2, 3]) {
    expect(await server.post("/ga/evolve", { wait: true })).toMatchObject({ status: 200, body: { evolution } });
    const rewards = [];
    while (rewards.length < 600) {
      const { decision_id, configuration } = (await server.post("/arms/select")).body;
      const success = random.chance(successRate(configuration));
      expect((await server.post("/arms/outcome", { decision_id, success })).body.recorded).toBe(true);
      rewards.push(Number(success));
    }
    const { arms } = (await server.get("/arms")).body;
    expect(arms.length).toBeLessThanOrEqual(8);
    rounds.push({ reward: mean(rewards), anyArm: mean(arms.map(({ configuration }) => successRate(configuration))) });
  }
  console.log(JSON.stringify({ uniform, rounds }));
  expect(rounds[2].reward).toBeGreaterThan(2 * uniform);
  expect(rounds[0].reward).toBeGreaterThan(rounds[0].anyArm);
  // The table has 400 rows, so more support can only come from the posted outcomes.
  const jobs = await repo.json("jobs");
  expect(Math.max(...jobs.map(({ metrics }) => metrics?.support ?? 0))).toBeGreaterThan(100);

  const { stdout, stderr } = await server.kill("SIGTERM");
  const files = readdirSync(repo.path(".loreley"), { recursive: true }).map((name) => repo.path(`.loreley/${name}`));
  const stored = files.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "latin1"));
  expect([stdout, stderr, ...stored].filter((text) => text.includes(database.password))).toEqual([]);
}, 400_000);

function read(query, { url = database.url, timeoutSeconds = 60 } = {}) {
  const genes = { chain: { type: "list", values: ["a", "b"] }, x: { type: "int", min: 0, max: 9 } };
  const config = configOf(genes, {}, { evaluator: { timeoutSeconds, records: { postgres: { query } } } });
  return gather(config, undefined, { DATABASE_URL: url });
}

test("a query's rows are streamed, whatever their types", async () => {
  const { snapshot } = await read(
    `SELECT ARRAY['a', 'b'] AS chain, (n % 2)::bigint AS "X", 1.500::numeric AS quality FROM generate_series(1, 5000) n -- all`,
  );
  expect(snapshot.points).toEqual(
    [0, 1].map((x) => ({ leaves: [["a", "b"], x], records: 2500, counts: [2500], means: [1.5] })),
  );
  await expect(read("SELECT 'a' AS chain, NULL AS x, 1 AS quality")).rejects.toThrow(
    /row 1, column "x": the value is missing/,
  );
});

test("a query can neither write nor hang, and no message holds the password", async () => {
  await database.query("CREATE TABLE kept AS SELECT 1 AS x; CREATE SEQUENCE counter");
  await expect(read("SELECT nextval('counter')")).rejects.toThrow(/read-only transaction/);
  await expect(read("SELECT 1; COMMIT; DELETE FROM kept")).rejects.toThrow(/multiple commands/);
  expect(await database.query("SELECT * FROM kept")).toEqual([{ x: 1 }]);
  await expect(read("SELECT pg_sleep(600)", { timeoutSeconds: 5 })).rejects.toThrow(/did not end within/);
  const refused = await read("SELECT 1", { url: database.url.replace("password", "passwort") }).catch((error) => error);
  expect(refused.message).toMatch(/^Cannot connect to the database in DATABASE_URL: password authentication failed/);
  expect(refused.message).not.toContain("throwaway");
  await expect(read("SELECT 1", { url: "" })).rejects.toThrow(/DATABASE_URL is not set/);
});
