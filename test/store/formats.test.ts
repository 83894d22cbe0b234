import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { FORMAT_VERSION } from "../../src/store/database/format";
import { openFolder, until } from "../support/repository";

const formats = Array.from({ length: FORMAT_VERSION }, (_, index) => `test/fixtures/format-${index + 1}`);
const fixtures = formats.flatMap((dir) => readdirSync(dir).map((name) => `${dir}/${name}`));

test.for(fixtures)("%s opens whole and resumes", async (fixture) => {
  const repo = openFolder();
  repo.git("init", "--quiet", "--initial-branch=main");
  repo.git("fetch", "--quiet", "--update-head-ok", resolve(fixture, "repository.bundle"), "refs/*:refs/*");
  repo.git("reset", "--quiet", "--hard");
  cpSync(resolve(fixture, "state"), repo.path(".loreley/default"), { recursive: true });

  const expected = JSON.parse(readFileSync(resolve(fixture, "expected.json"), "utf8"));
  for (const [command, output] of Object.entries(expected))
    expect(await repo.json(command), command).toMatchObject(output);
  expect((await repo.json("logs", "0")).log).toBe(readFileSync(resolve(fixture, "state/logs/job-0.log"), "utf8"));
  if (existsSync(resolve(fixture, "arms.json"))) {
    const server = repo.start(["serve", "--port", "0", "--no-token"]);
    const url = await until(() => server.output.stdout.trim());
    expect(await (await fetch(`${url}/arms`)).json()).toMatchObject(
      JSON.parse(readFileSync(resolve(fixture, "arms.json"), "utf8")),
    );
  }

  const { state, jobs } = await repo.json("run");
  expect([state, jobs.unfinished]).toEqual(["finished", 0]);
  expect(jobs.succeeded).toBeGreaterThan(expected.status.jobs.succeeded);
  const commitsOf = (all) => all.flatMap(({ commit }) => commit ?? []);
  expect(commitsOf(await repo.json("jobs"))).toEqual(expect.arrayContaining(commitsOf(expected.jobs)));
});
