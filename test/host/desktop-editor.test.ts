// What differs in desktop VS Code. Electron itself is played by a script that patches `fs` as its documentation says.
import { existsSync, mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tuningRepository } from "../support/repository";

const ELECTRON = `
  const [fs, Module] = [require("fs"), require("module")];
  const original = { ...fs, promises: { ...fs.promises } };
  const load = Module._load;
  Module._load = (name, ...rest) => (name === "original-fs" ? original : load(name, ...rest));
  process.versions.electron = "37.0.0";
  for (const name of ["lstatSync", "statSync"]) {
    fs[name] = (path, options) => original[name](String(path).endsWith(".asar") ? "/" : path, options);
  }`;

test("a run needs neither node nor git on the PATH", async () => {
  const evaluator = { check: "git status", command: "node score.js 'a b'" };
  const score =
    "console.log(JSON.stringify({ gain: process.argv[2].length, cost: +process.env.ELECTRON_RUN_AS_NODE }))";
  const repo = tuningRepository({ evaluator, budget: { jobs: 1 } }, { "score.js": score });
  const [tools, gitFolder] = ["tools", "my git"].map((name) => join(repo.outside, name));
  for (const folder of [tools, gitFolder]) mkdirSync(folder);
  for (const name of ["sh", "rm", "grep", "mkfifo"]) symlinkSync(`/bin/${name}`, join(tools, name));
  symlinkSync(realpathSync(join(repo.outside, "bin/git")), join(gitFolder, "git"));

  const env = { PATH: tools, LORELEY_GIT: join(gitFolder, "git") };
  const { code, stderr } = await repo.start(["run", "--processes", "1"], { env }).exited;
  expect({ code, stderr }).toMatchObject({ code: 0, stderr: expect.not.stringContaining("binary") });
  expect((await repo.json("status")).baseline).toMatchObject({ gain: 3, cost: 1 });
});

test("an .asar file is copied and removed like any other", async () => {
  const evaluator = { copy: ["lib/**"], check: "[ -f lib/app.asar ] && echo > built.asar", command: "sh score.sh" };
  const repo = tuningRepository({ evaluator, budget: { jobs: 2 } });
  repo.write({ "lib/app.asar": "an archive", ".git/info/exclude": "lib\n" });
  const preload = join(repo.outside, "electron.js");
  writeFileSync(preload, ELECTRON);
  const env = { NODE_OPTIONS: `--require ${preload}` };
  const { code, stderr } = await repo.start(["run", "--processes", "1"], { env }).exited;
  expect(code, stderr).toBe(0);
  expect((await repo.json("status")).jobs.succeeded).toBe(2);
  expect(readdirSync(repo.temp).filter((name) => existsSync(join(repo.temp, name, "0")))).toEqual([]);
});
