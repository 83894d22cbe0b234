import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { FORMAT_VERSION } from "../../src/store/database/format";
import { openFolder, until } from "../support/repository";

const formats = Array.from({ length: FORMAT_VERSION }, (_, index) => `test/fixtures/format-${index + 1}`);
const fixtures = formats.flatMap((dir) => readdirSync(dir).map((name) => `${dir}/${name}`));

function openFixture(fixture) {
  const repo = openFolder();
  repo.git("init", "--quiet", "--initial-branch=main");
  repo.git("fetch", "--quiet", "--update-head-ok", resolve(fixture, "repository.bundle"), "refs/*:refs/*");
  repo.git("reset", "--quiet", "--hard");
  repo.configure(JSON.parse(repo.read("loreley.json")));
  cpSync(resolve(fixture, "state"), repo.path(".loreley/default"), { recursive: true });
  return { repo, read: (name) => JSON.parse(readFileSync(resolve(fixture, name), "utf8")) };
}

// An expected.json holds what the version that stored the experiment printed, less the candidates that were refuted,
// and with conflicts among the skipped jobs.
test.for(fixtures)("%s opens whole and resumes", async (fixture) => {
  const { repo, read } = openFixture(fixture);
  const expected = read("expected.json");
  for (const [command, output] of Object.entries(expected))
    expect(await repo.json(command), command).toMatchObject(output);
  expect((await repo.json("logs", "0")).log).toBe(readFileSync(resolve(fixture, "state/logs/job-0.log"), "utf8"));
  if (existsSync(resolve(fixture, "arms.json"))) {
    const server = repo.start(["serve", "--port", "0", "--no-token"]);
    const url = await until(() => server.output.stdout.trim());
    expect(await (await fetch(`${url}/arms`)).json()).toMatchObject(read("arms.json"));
  }

  const { state, jobs } = await repo.json("run");
  expect([state, jobs.unfinished]).toEqual(["finished", 0]);
  expect(jobs.succeeded).toBeGreaterThan(expected.status.jobs.succeeded);
  const commitsOf = (all) => all.flatMap(({ commit }) => commit ?? []);
  expect(commitsOf(await repo.json("jobs"))).toEqual(expect.arrayContaining(commitsOf(expected.jobs)));
});

test("a commit that was shrunk under format 1 keeps its verdict and can be taken", async () => {
  const { repo, read } = openFixture("test/fixtures/format-1/shrunk");
  const { commit } = read("shrunk.json").shrink;
  expect((await repo.loreley("report", commit)).stdout).toContain("Verified gain");
  await repo.json("branch", commit, "kept");
  expect(repo.git("diff", "--name-only", "main", "kept")).toBe("parts/job-0\nparts/job-1\nparts/job-4");
});

test("a hint and a verdict that waited for a crashed run of format 1 arrive", async () => {
  const { repo, read } = openFixture("test/fixtures/format-1/letters");
  const { hint, verification } = read("letters.json");
  await repo.json("run");
  const jobs = await repo.json("jobs");
  expect(jobs.find(({ commit }) => commit === verification.commit).verdict).toBe(verification.verdict);
  const last = jobs.findLast(({ operator }) => operator === "command");
  expect((await repo.json("logs", String(last.ordinal))).prompt).toContain(hint);
});
