import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/repository";

/** Without what the enclosing `npm run` passes down about this project. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|VITEST|NODE_ENV)/i.test(name),
  ),
);
const run = (cwd, file, ...args) => execFileSync(file, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** What a stranger would clone: the last commit, and nothing that was built or installed here. */
function freshClone() {
  const clone = join(scratchFolder(), "loreley");
  run(".", "git", "clone", "--quiet", ".", clone);
  return clone;
}

function expectToRunTheExample(source) {
  const dir = scratchFolder();
  run(dir, "npm", "install", "--prefix", dir, "--prefer-offline", "--no-audit", source);
  const installed = join(dir, "node_modules");
  expect(readdirSync(installed).filter((name) => !name.startsWith("."))).toEqual(["loreley"]);
  expect(readdirSync(join(installed, "loreley")).sort()).toEqual([
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "README.md",
    "dist",
    "docs",
    "examples",
    "package.json",
    "templates",
  ]);
  const loreley = join(installed, ".bin/loreley");
  run(dir, loreley, "init", "demo", "--example", "circle-packing");
  const status = JSON.parse(run(join(dir, "demo"), loreley, "run", "--max-jobs", "6", "--json"));
  expect(status).toMatchObject({ state: "finished", jobs: { succeeded: 6 } });
}

test("on a fresh clone `npm start` ends in a verified, shrunk branch, and the packed tarball runs it too", {
  timeout: 600_000,
}, () => {
  const clone = freshClone();
  const output = execFileSync("npm", ["start"], {
    cwd: clone,
    env: { ...env, TMPDIR: scratchFolder() },
    encoding: "utf8",
    stdio: "pipe",
  });
  const [baseline, best] = ["root", "best"].map((row) =>
    Number(new RegExp(`^${row} .*sum_radii ([\\d.]+)`, "m").exec(output)[1]),
  );
  expect(best).toBeGreaterThan(Math.max(2.5, baseline * 1.03));
  expect(output).toMatch(/The front[\s\S]*verified (gain|trade-off)[\s\S]*Created the branch[\s\S]*code --install/);
  const demo = /tuning a solver, in (.+)/.exec(output)[1];
  expect(run(demo, "git", "rev-list", "--count", "HEAD..better-packing").trim()).toBe("1");

  const tarball = run(clone, "npm", "pack", "--silent").trim().split("\n").at(-1);
  expectToRunTheExample(join(clone, tarball));
});

test("a local git URL installs and runs the example", { timeout: 600_000 }, () => {
  expectToRunTheExample(`git+${pathToFileURL(freshClone())}`);
});
