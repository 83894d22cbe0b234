import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { makeRepository, scratchFolder } from "../support/repository";
import { PROJECTS } from "./optimize/projects";

/** Without what the enclosing `npm run` passes down about this project. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|VITEST|NODE_ENV)/i.test(name),
  ),
);
const run = (cwd, file, ...args) => execFileSync(file, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** What a stranger would clone: the last commit, and nothing that was built or installed here. */
function freshClone(dir = scratchFolder()) {
  const clone = join(dir, "loreley");
  run(".", "git", "clone", "--quiet", ".", clone);
  return clone;
}

function install(source, dir) {
  run(dir, "npm", "install", "--prefix", dir, "--prefer-offline", "--no-audit", source);
}

function expectToRunTheExample(dir) {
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
  run(join(dir, "demo"), loreley, "report", "--html", "page.html");
  expect(readdirSync(join(dir, "demo"))).toContain("page.html");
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
  const dir = scratchFolder();
  install(join(clone, tarball), dir);
  expectToRunTheExample(dir);
});

describe("installed from a git URL", { timeout: 400_000 }, () => {
  const dir = mkdtempSync(join(tmpdir(), "loreley-test-"));
  const program = join(dir, "node_modules/.bin/loreley");
  const flags = ["--calls", "1", "--processes", "1", "--yes"];
  beforeAll(() => install(`git+${pathToFileURL(freshClone(dir))}`, dir), 600_000);
  afterAll(() => rmSync(dir, { recursive: true }));

  test("it runs the example", () => expectToRunTheExample(dir));

  test.each(PROJECTS)("$name: optimize --yes ends in a verified branch, in the sandbox", async (project) => {
    const subject = "Compare each item with the one before it only";
    const repo = Object.assign(makeRepository(project.files), { program });
    project.install(repo);
    const [file, before, after] = project.edit;
    const edited = project.files[file].replace(before, after);
    repo.write({ "../edited": edited });
    const agent = `cp ${repo.outside}/edited ${file} && echo "${subject}"`;
    const { verdict, branch, verification } = await repo.json(
      "optimize",
      project.command,
      "--agent-command",
      agent,
      ...flags,
    );
    expect([verdict, verification.objectives.calls.value]).toEqual(["improved", 199]);
    expect(repo.git("log", "--format=%s", `main..${branch}`)).toBe(subject);
    expect(repo.git("show", `${branch}:${file}`)).toBe(edited.trimEnd());
    expect(repo.git("status", "--porcelain", "--ignored")).not.toMatch(/^ M|build|__pycache__/m);
  });
});
