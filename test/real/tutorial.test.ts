import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { openFolder } from "../support/repository";

test("the tutorial's commands lead to a verified, shrunk branch and its report", { timeout: 600_000 }, () => {
  const blocks = [...readFileSync("docs/tutorial.md", "utf8").matchAll(/^```sh\n([^`]+)```/gm)].map(([, text]) => text);
  const folder = openFolder();
  const command = `#!/bin/sh\nexec node '${join(inject("packageDir"), "dist/cli.js")}' "$@"\n`;
  writeFileSync(join(folder.outside, "bin/loreley"), command, { mode: 0o755 });
  const options = { cwd: folder.dir, env: folder.env, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync("sh", ["-ec", blocks.join("")], options);
  expect(status, stderr).toBe(0);

  expect(stdout).toMatch(/Ready to run[\s\S]*40 of 40[\s\S]*verified (gain|trade-off)[\s\S]*Created the branch/);
  expect(stdout).toMatch(/What each part adds.*\n {2}params\.json, /);
  const git = (...args) => folder.git("-C", "packing", ...args);
  expect([git("rev-list", "--count", "HEAD..better-packing"), git("status", "--porcelain")]).toEqual(["1", ""]);
  expect(folder.read("pull-request.md")).toMatch(/\*\*Verified (gain|trade-off)\.\*\*/);
});
