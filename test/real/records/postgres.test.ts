import { readdirSync, readFileSync, statSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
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

/** The synthetic service's mean quality, which is 0.95 at its best. */
function qualityOf({ model, temperature, top_k }) {
  const fit = 1 - Math.abs(temperature - 0.3) / 2 - Math.abs(top_k - 14) / 40;
  return 0.95 * { small: 0.6, medium: 1, large: 0.8 }[model] * fit;
}

test("from a history of the root alone, cycles of evolving, serving and logging lift the traffic", async () => {
  const random = new Random(1);
  const root = { model: "small", temperature: 0.7, top_k: 5 };
  await database.query(
    "CREATE TABLE executions (config text, quality float, at timestamp DEFAULT (now() AT TIME ZONE 'UTC'))",
  );
  const log = (config) =>
    database.query("INSERT INTO executions VALUES ($1, $2)", [
      JSON.stringify(config),
      qualityOf(config) + 0.05 * random.normal(),
    ]);
  for (let row = 0; row < 100; row++) await log(root);
  await database.query("INSERT INTO executions VALUES (NULL, NULL)");

  const postgres = { urlEnv: "HISTORY_URL", query: "SELECT config, quality, at AS time FROM executions;" };
  const repo = makeRepository(
    { "config.json": JSON.stringify(root) },
    {
      objectives: [{ name: "quality", direction: "max" }],
      evaluator: { check: 'test -z "$HISTORY_URL"', records: { postgres, maxAgeDays: 0.25 } },
      genes: { "config.json": GENES },
      strategy: "generational",
      generational: { population: 10, generations: 2 },
    },
  );
  // Read as local time there, every row would be too old.
  const server = await serve(repo, { env: { HISTORY_URL: database.url, TZ: "Asia/Tokyo" } });
  const gains = [];
  for (const evolution of [1, 2, 3, 4, 5]) {
    expect(await server.post("/ga/evolve", { wait: true })).toMatchObject({ status: 200, body: { evolution } });
    const qualities = [];
    while (qualities.length < 600) {
      // The quality goes to the database alone, so only an evolution can tell a good trial from a bad one.
      const { decision_id, configuration } = (await server.post("/arms/select")).body;
      await Promise.all([log(configuration), server.post("/arms/outcome", { decision_id, success: true })]);
      qualities.push(qualityOf(configuration));
    }
    gains.push((mean(qualities) - qualityOf(root)) / (0.95 - qualityOf(root)));
  }
  expect(gains.at(-1), String(gains)).toBeGreaterThan(0.7);
  const { best } = (await server.get("/ga/fitness")).body;
  expect(best.configuration.model).toBe("medium");
  expect(best.fitness).toBeCloseTo(qualityOf(best.configuration), 1);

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

test("an interval is a number, whatever the server's styles", async () => {
  await database.query("ALTER ROLE tester SET IntervalStyle = postgres_verbose");
  const { snapshot } = await read("SELECT 'a' AS chain, 1 AS x, interval '1 day 1.5 seconds' AS quality");
  expect(snapshot.points[0].means).toEqual([86_401.5]);
});

test("each sslmode connects where psql does, to a server without TLS and to one that demands it", async () => {
  const secure = await startPostgres({ tls: true });
  onTestFinished(secure.stop);
  const trusting = `sslrootcert=${secure.certificate}`;
  const modes = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"].map((mode) => `sslmode=${mode}`);
  const seen = new Set();
  for (const server of [database, secure]) {
    for (const settings of ["", ...modes, ...modes.slice(-2).map((mode) => `${mode}&${trusting}`)]) {
      const url = `${server.url}?${settings}`;
      const error = await read("SELECT 'a' AS chain, 1 AS x, 1 AS quality", { url }).then(
        () => null,
        (error) => error,
      );
      expect(error === null, `${settings}: ${error?.message}`).toBe(server.psqlConnects(url));
      expect(error?.remedy ?? "").not.toMatch(/password/);
      seen.add(error === null);
    }
  }
  expect(seen.size).toBe(2);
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
