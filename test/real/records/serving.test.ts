import { expect, test } from "vitest";
import { LEVELS, levelsRepository } from "../../records/project";
import { serve } from "../../server/serve";
import { makeRepository } from "../../support/repository";

const armsOf = async (server) => (await server.get("/arms")).body.arms;

/** The different answers to 200 selections. */
async function selected(server, pick) {
  const answers = await Promise.all(Array.from({ length: 200 }, () => server.post("/arms/select")));
  return [...new Set(answers.map(({ body }) => pick(body)))];
}

test("a refuted candidate leaves the arms, and neither an evolution, a rebuild nor a restart brings it back", async () => {
  const config = (max) => ({
    objectives: [{ name: "score", direction: "max" }],
    evaluator: {
      command: '. ./params.env; echo "METRIC score=$X"',
      holdout: '. ./params.env; echo "METRIC score=$((X == 4 ? 0 : X))"',
    },
    genes: { "params.env": { X: { type: "int", min: 1, max } } },
    budget: { jobs: 12 },
  });
  const repo = makeRepository({ "params.env": "X=1\n" }, config(4));
  let server = await serve(repo);
  const expectOffered = async (best) => {
    const values = (await armsOf(server)).map(({ configuration }) => configuration.X);
    expect(values).toContain(best);
    expect([...values, ...(await selected(server, ({ configuration }) => configuration.X))]).not.toContain(4);
    expect((await server.get("/ga/fitness")).body.best.configuration.X).toBe(best);
  };
  await server.post("/ga/evolve", { wait: true });
  expect(await selected(server, ({ configuration }) => configuration.X)).toContain(4);

  expect(await repo.json("verify", "best")).toMatchObject([{ verdict: "worse" }]);
  await expectOffered(3);
  repo.configure(config(5));
  expect((await server.post("/ga/evolve", { wait: true })).status).toBe(200);
  await expectOffered(5);
  await server.kill();
  server = await serve(repo);
  await expectOffered(5);
});

test("what the holdout has refuted stays out when new records begin an evolution", async () => {
  const holdout = 'grep -q 7 config.json && echo "METRIC quality=0" || echo "METRIC quality=5"';
  const generational = { population: 4, generations: 1 };
  const repo = levelsRepository({ evaluator: { ...LEVELS.config.evaluator, holdout }, generational });
  const server = await serve(repo);
  const levels = async () => (await armsOf(server)).map(({ configuration }) => configuration.level);
  await server.post("/ga/evolve", { wait: true });
  expect(await levels()).toContain(7);
  expect(await repo.json("verify", "best")).toMatchObject([{ verdict: "worse" }]);

  repo.write({ "records.csv": `${LEVELS.rows(7)}\n7,21` });
  expect((await server.post("/ga/evolve", { wait: true })).body).toMatchObject({ evolution: 2, best_fitness: 19 });
  expect(await levels()).not.toContain(7);
});

test("no arm breaks a rule, also one that is added while it is served", async () => {
  const config = (rules) => ({ ...LEVELS.config, rules, generational: { population: 4, generations: 1 } });
  const repo = levelsRepository(config(["level != 3"]), "level,quality\n2,10");
  const server = await serve(repo, { args: ["--arms", "16"] });
  const levels = async () => (await armsOf(server)).map(({ configuration }) => configuration.level);
  await server.post("/ga/evolve", { wait: true });
  const before = await levels();
  expect(Math.max(...before)).toBeGreaterThan(4);
  expect(before).not.toContain(3);

  repo.configure(config(["level <= 4"]));
  expect(await levels()).toEqual(before.filter((level) => level <= 4));
  expect((await server.post("/ga/evolve", { wait: true })).status).toBe(200);
  expect(Math.max(...(await levels()))).toBeLessThanOrEqual(4);
});

test("a timer's calls each add jobs, a given configuration is scored, and metrics may be null, late or misspelt", async () => {
  const server = await serve(levelsRepository());
  const evolve = async () => (await server.post("/ga/evolve", { wait: true, max_jobs: 2 })).body.jobs;
  expect([await evolve(), await evolve()]).toEqual([2, 4]);

  const scored = { configuration: { level: 5 }, fitness: 18, has_run: true };
  expect((await server.post("/ga/fitness", { configuration: { level: 5 } })).body.scored).toMatchObject(scored);
  expect((await server.get('/ga/fitness?configuration={"level":5}')).body.scored).toMatchObject(scored);
  expect(await server.post("/ga/fitness", { configuration: { levle: 5 } })).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining('"level"') },
  });

  const { decision_id } = (await server.post("/arms/select")).body;
  const post = async (outcome) => (await server.post("/arms/outcome", { decision_id, ...outcome })).body;
  expect(await post({ success: true, metrics: { quality: null, qualty: 3 } })).toMatchObject({
    recorded: true,
    warnings: [expect.stringContaining('the most similar is "quality"')],
  });
  expect(await post({ metrics: { quality: 3 } })).toEqual({ recorded: true, duplicate: false });
  expect(await post({ success: null, metrics: { cached: true } })).toMatchObject({ recorded: true });
  expect(await post({ success: true, metrics: { quality: 4 } })).toEqual({ recorded: false, duplicate: true });
});
