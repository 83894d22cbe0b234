import { chmodSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { loadWorkspace } from "../../src/live/workspace";
import { createGuard } from "../../src/server/access";
import { readOrMakeToken } from "../../src/server/token";
import { loadExperiment } from "../../src/views/load";
import { readExperiment } from "../../src/views/watch";
import { LEVELS, levelsRepository } from "../records/project";
import { openFolder, scratchFolder, TUNING, until } from "../support/repository";
import { serve } from "./serve";

const refusal = (status, error) => ({
  status,
  body: { error: expect.stringMatching(error), remedy: expect.any(String) },
});

test("elites become arms, and their outcomes feed the next evolution", async () => {
  const repo = levelsRepository();
  const server = await serve(repo, { args: ["--arms", "4"] });
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const { paths } = (await server.get("/openapi.json")).body;
  /** Holds each answer against the schema that the document gives for it. */
  const ask = async (method, path, body?) => {
    const answer = await server[method](path, body);
    expect(answer.status, JSON.stringify(answer.body)).toBe(200);
    return z.fromJSONSchema(paths[path][method].responses[200].content["application/json"].schema).parse(answer.body);
  };
  const levels = async () => (await ask("get", "/arms")).arms.map(({ configuration }) => configuration.level);
  expect(await levels()).toEqual([2]);

  expect(await ask("post", "/ga/evolve", { wait: true })).toMatchObject({
    best_fitness: 20,
    evolving: false,
    evolution: 1,
  });
  const { default: optimizer } = (await ask("get", "/ga/convergence")).optimizers;
  expect(optimizer).toMatchObject({ converged: true, improvement_rate: 0, error: null });
  expect(optimizer.fitness_history).toHaveLength(optimizer.current_generation + 1);
  const { best, population } = await ask("get", "/ga/fitness");
  expect(best).toMatchObject({ configuration: { level: 7 }, fitness: 20 });
  expect(population).toHaveLength(8);
  expect(await levels()).toEqual([7, expect.any(Number), 2]);

  // In service the favourite fails, and the others do as the file says.
  const watch = await readExperiment(await loadExperiment(repo.path("loreley.json")));
  const served = [];
  for (let request = 0; request < 100; request++) {
    const { decision_id, configuration } = await ask("post", "/arms/select");
    served.push(configuration.level);
    const success = configuration.level !== 7 && request > 20;
    await ask("post", "/arms/outcome", {
      decision_id,
      success,
      metrics: configuration.level === 7 ? { Quality: 0 } : {},
    });
  }
  const { arms } = await ask("get", "/arms");
  // While every arm fails, chance decides who is served, so only the later requests count.
  expect(served.slice(50).filter((level) => level === 7).length).toBeLessThan(10);
  expect(arms[0]).toMatchObject({ alpha: 1, successes: 0, failures: arms[0].selections, fitness: 0 });
  expect(await watch.refresh()).toEqual({ reset: false, jobs: [] });
  expect(watch.arms().map(({ failures }) => failures)).toEqual(arms.map(({ failures }) => failures));

  expect(await ask("post", "/ga/evolve", { wait: true })).toMatchObject({ best_fitness: 19, evolution: 2 });
  expect((await levels()).length).toBeLessThanOrEqual(4);

  const { decision_id } = await ask("post", "/arms/select");
  expect((await repo.loreley("clean", "--yes")).code).toBe(0);
  await until(async () => `${await levels()}` === "2");
  expect((await server.post("/arms/outcome", { decision_id, success: true })).status).toBe(404);
  expect((await server.kill("SIGTERM")).code).toBe(0);
});

test("every experiment is served, and a wrong request gets a JSON error", async () => {
  const repo = levelsRepository({ evaluator: { records: { file: "absent.csv" } } });
  repo.commit(Object.fromEntries(Object.entries(TUNING.files).map(([name, text]) => [`app/${name}`, text])));
  repo.configure(TUNING.config, "app/timed.loreley.json");
  const { get, post, url } = await serve(repo);
  expect(Object.keys((await get("/ga/convergence")).body.optimizers)).toEqual(["timed", "default"]);

  expect(await post("/ga/evolve", { experiment: "timed" }, { authorization: "" })).toEqual(refusal(401, /token/));
  expect(await post("/arms/select")).toEqual(refusal(400, /Several experiments/));
  expect(await get("/arms?experiment=other")).toEqual(refusal(404, /no experiment "other"/));
  expect(await post("/arms/select", { experiment: "timed" })).toEqual(refusal(409, /has no arms/));
  expect(await post("/arms/select", "{")).toEqual(refusal(400, /not a JSON object/));
  expect(await post("/arms/select", { experimnt: "timed" })).toEqual(refusal(400, /experimnt/));
  expect(await get("/arms/select")).toEqual(refusal(405, /does not take GET/));
  expect(await get("/nowhere")).toEqual(refusal(404, /no such path/));
  const large = { experiment: "x".repeat(20_000) };
  expect(await post("/arms/select", large, { connection: "close" })).toEqual(refusal(413, /16 KiB/));
  expect(await post("/arms/select", large, { connection: "close", "transfer-encoding": "chunked" })).toEqual(
    refusal(413, /16 KiB/),
  );

  const { decision_id } = (await post("/arms/select?experiment=default")).body;
  expect(await post("/arms/outcome", { decision_id })).toEqual(refusal(400, /^success/));
  expect(await post("/arms/outcome", { decision_id, success: true, metrics: { cost: "1" } })).toEqual(
    refusal(400, /^metrics.cost/),
  );
  expect(await post("/arms/outcome", { decision_id: decision_id.slice(0, -1), success: true })).toEqual(
    refusal(404, /no such decision/),
  );
  expect(await post("/ga/evolve", { experiment: "default", wait: true })).toEqual(
    refusal(422, /absent.csv: it does not exist.$/),
  );

  expect(await post("/ga/evolve", { experiment: "timed" }, { origin: "https://example.com" })).toEqual(
    refusal(403, /other web pages/),
  );
  expect(await get("/ga/convergence", { host: "example.com" })).toEqual(refusal(403, /Host/));
  expect((await get("/ga/convergence", { origin: url })).body.optimizers.timed).toMatchObject({
    evolving: false,
    jobs: 0,
  });

  // A run that was started elsewhere gives arms too.
  await repo.json("run", "--config", "app/timed.loreley.json", "--max-jobs", "3", "--processes", "1");
  await until(async () => (await post("/arms/select", { experiment: "timed" })).status === 200);
  expect(await repo.loreley("serve", "--port", "0")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already served"),
  });
});

test("a token is checked and never shown, and an evolution sees none and dies with its server", async () => {
  const token = "0123456789abcdef-token";
  const check = 'echo "[$LORELEY_TOKEN] $$" > "$LORELEY_WORKSPACE/../seen"; exec sleep 600';
  const repo = levelsRepository({ evaluator: { ...LEVELS.config.evaluator, check } });
  const server = await serve(repo, { env: { LORELEY_TOKEN: token } });
  expect(await server.get("/arms")).toEqual(refusal(401, /token/));
  expect(await server.get("/arms", { authorization: "Bearer wrong" })).toEqual(refusal(401, /token/));
  const headers = { authorization: `Bearer ${token}` };
  expect(await server.post("/ga/evolve", {}, headers)).toMatchObject({ status: 202, body: { evolving: true } });
  expect(await server.post("/ga/evolve", {}, headers)).toEqual(refusal(409, /already running/));
  expect(await until(() => repo.exists("../seen") && repo.read("../seen"))).toMatch(/^\[\] \d+/);
  expect((await server.post("/arms/select", {}, headers)).status).toBe(200);

  expect(JSON.stringify(await server.kill())).not.toContain(token);
  const watch = await readExperiment(await loadExperiment(repo.path("loreley.json")));
  await until(() => watch.refresh().then(() => watch.status().state === "stopped"));
});

test("any address but loopback, and any other name, needs a token", () => {
  const guardOf = (host, token?, allowedHosts = []) => createGuard({ host, token, allowedHosts });
  for (const host of ["0.0.0.0", "::", "", "127.example.com"]) expect(() => guardOf(host)).toThrow(/needs a token/);
  expect(() => guardOf("127.0.0.1", "", ["tuner.example"])).toThrow(/needs a token/);
  expect(() => createGuard({ host: "0.0.0.0", token: "x".repeat(16), tokenFile: "token", allowedHosts: [] })).toThrow(
    /of its own/,
  );
  expect(() => guardOf("0.0.0.0", "short")).toThrow(/shorter than 16/);
  const guard = guardOf("0.0.0.0", "x".repeat(16), ["tuner.example"]);
  const from = (host) => () => guard((name) => ({ host, authorization: `Bearer ${"x".repeat(16)}` })[name]);
  for (const host of ["Tuner.example:80", "[::1]:7411"]) expect(from(host)).not.toThrow();
  expect(from("other.example")).toThrow(/Host/);
});

test("the default token lasts, and only its owner can read it", () => {
  const path = join(scratchFolder(), "loreley", "token");
  const token = readOrMakeToken(path);
  expect(token).toMatch(/^[0-9a-f]{64}$/);
  expect(readOrMakeToken(path)).toBe(token);
  expect(readOrMakeToken(`${path}2`)).not.toBe(token);
  writeFileSync(path, "");
  expect(() => readOrMakeToken(path)).toThrow(/shorter than 16/);
  expect(() => readOrMakeToken(join(path, "below"))).toThrow(/Cannot keep a token.*\nSet LORELEY_TOKEN/);
  if (process.platform === "win32") return;
  expect(statSync(path).mode & 0o777).toBe(0o600);
  chmodSync(path, 0o644);
  expect(() => readOrMakeToken(path)).toThrow(/Other users can read/);
});

test("repositories that lie side by side are all found, in a plain folder and within a repository", async () => {
  const folder = openFolder();
  for (const [dir, name] of [
    ["routing", "a"],
    ["more/rag", "b"],
    ["node_modules/other", "c"],
  ]) {
    folder.write({ [`${dir}/loreley.json`]: JSON.stringify({ ...LEVELS.config, name }) });
    folder.git("-C", dir, "init", "--quiet");
    folder.git("-C", dir, "commit", "--quiet", "--allow-empty", "-m", "Start");
  }
  const names = async () => (await loadWorkspace(folder.path("."))).map(({ config }) => config.name);
  expect(await names()).toEqual(["b", "a"]);
  folder.git("init", "--quiet");
  folder.write({ ".gitignore": "node_modules\n" });
  expect(await names()).toEqual(["b", "a"]);
});
