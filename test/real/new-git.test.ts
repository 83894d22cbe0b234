// With the versions of git that .ci/install-gits installs.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectHistoryInPartialClone } from "../git/partial-clone";
import { tuningRepository } from "../support/repository";

const folderOf = (version) =>
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "loreley", `git-${version}`, "bin");

test.each(["2.54", "2.56"])("git %s runs no hook that is set in its config", async (version) => {
  const check = `git version | grep -qF ${version} && git commit --allow-empty -m Try`;
  const repo = tuningRepository({ evaluator: { command: "sh score.sh", check }, budget: { jobs: 3 } });
  const [marker, config] = ["ran", "gitconfig"].map((name) => join(repo.outside, name));
  const events = ["reference-transaction", "post-index-change", "post-checkout", "pre-commit"];
  const hook = `[hook "a=b.c"]\ncommand = touch ${marker} && true\n${events.map((event) => `event = ${event}\n`).join("")}`;
  writeFileSync(config, hook);
  const env = { PATH: `${folderOf(version)}:${repo.env.PATH}`, GIT_CONFIG_GLOBAL: config };

  for (const args of [
    ["run", "--processes", "1"],
    ["branch", "best"],
    ["apply", "best"],
    ["clean", "--yes"],
  ]) {
    expect(await repo.start(args, { env }).exited).toMatchObject({ code: 0 });
    expect(existsSync(marker), args[0]).toBe(false);
  }
  execFileSync("git", ["branch", "mine"], { cwd: repo.dir, env: { ...repo.env, ...env } });
  expect(existsSync(marker)).toBe(true);
});

test("git 2.56 lets an evaluator read a partial clone's history", () =>
  expectHistoryInPartialClone({ PATH: `${folderOf("2.56")}:/usr/bin:/bin` }));
