import { spawnSync } from "node:child_process";
import { expect, inject, test } from "vitest";
import { parseConfig } from "../../src/contract/config/parse";
import { readGenes } from "../../src/gene-files/gene-file";
import { createExample, listExamples } from "../../src/setup/examples";
import { runTrial } from "../../src/setup/trial-run";
import { openFolder } from "../support/repository";

async function example(name) {
  const repo = openFolder();
  await createExample(inject("packageDir"), name, repo.dir);
  const run = (command) => spawnSync(command, { cwd: repo.dir, env: repo.env, shell: true, encoding: "utf8" });
  return {
    ...repo,
    run,
    config: repo.exists("loreley.json") && parseConfig(repo.read("loreley.json"), "loreley.json"),
  };
}

test("every example has a description, and its config is valid, with genes that can be read", async () => {
  const examples = await listExamples(inject("packageDir"));
  expect(examples.map(({ name }) => name)).toEqual(expect.arrayContaining(["circle-packing", "speed-up"]));
  for (const { name, description } of examples) {
    expect(description).toMatch(/^.{20,200}$/);
    const { config, read } = await example(name);
    expect(Boolean(config)).toBe(name !== "markdown");
    for (const slot of config ? config.search.genes : []) {
      expect(readGenes(slot.file, Buffer.from(read(slot.file)), [slot])).toHaveLength(1);
    }
  }
});

test("circle packing's evaluator judges the geometry itself", async () => {
  const { run, write, read } = await example("circle-packing");
  expect(parseConfig(read("loreley.json").replace('// "agents"', '"agents"'), "loreley.json").agents).toHaveLength(1);
  const inRow = Array.from({ length: 26 }, (_, index) => [0.02 + index * 0.03, 0.5, 0.015]);
  const judge = (circles) => {
    write({ "solver.js": `console.log('${JSON.stringify({ circles, work: 1, sum_radii: 9 })}')` });
    return run("node evaluate.js");
  };
  expect(JSON.parse(judge(inRow).stdout).sum_radii).toBeCloseTo(0.39);
  expect(judge(inRow.with(0, [0.02, 0.5, 0.015 + 1e-9])).stderr).toMatch(/overlap/);
  expect(judge(inRow.with(0, [0.02, 0.01, 0.01 + 1e-9])).stderr).toMatch(/leaves the square/);
  expect(judge(inRow.with(0, [0.02, 0.5, Number.NaN])).stderr).toMatch(/must be \[x, y, radius\]/);
  expect(judge(inRow.slice(1)).stderr).toMatch(/26 circles/);
});

test("circle packing's solver cannot report a score of its own", async () => {
  const { dir, write, read } = await example("circle-packing");
  write({
    "solver.js": `${read("solver.js")}require("fs").writeFileSync(process.env.LORELEY_RESULT, '{"sum_radii": 9}');`,
  });
  const [sumRadii] = await runTrial({ dir, command: "node evaluate.js" });
  expect(sumRadii.value).toBeLessThan(2.5);
});

test("the speed-up example passes its own checks, and its benchmark notices a wrong result", async () => {
  const { run, write, read, config } = await example("speed-up");
  const { check, command, holdout } = config.evaluator;
  expect(run(check).status).toBe(0);
  for (const benchmark of [command, holdout]) expect(JSON.parse(run(benchmark).stdout).time_ms).toBeGreaterThan(0);
  write({ "src/spelling.js": read("src/spelling.js").replace("<= 2", "<= 1") });
  expect(run(command)).toMatchObject({ status: 1, stderr: expect.stringContaining("results have changed") });
});

test("the markdown example passes its tests, has a benchmark, and points to optimize", async () => {
  const repo = openFolder();
  expect((await repo.loreley("init", "--example", "markdown")).stdout).toMatch(/loreley optimize$/m);
  const run = (...args) => spawnSync(process.execPath, args, { cwd: repo.dir, env: repo.env, encoding: "utf8" });
  expect(run("--test").stdout).toMatch(/pass 10\b.*fail 0/s);
  expect(JSON.parse(run("bench/bench.js").stdout).time_ms).toBeGreaterThan(0);
});
