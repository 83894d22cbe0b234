// Needs only Node and git, but its thousand and more jobs take too long for the default tests.
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { openFolder } from "../support/repository";

test("the xor example evolves a network that solves XOR", async () => {
  const repo = openFolder();
  const correct = () => JSON.parse(execFileSync(process.execPath, ["evaluate.cjs"], { cwd: repo.dir })).correct;
  expect(await repo.loreley("init", ".", "--example", "xor")).toMatchObject({ code: 0 });
  expect(correct()).toBe(0);
  expect(await repo.json("run")).toMatchObject({ state: "finished", jobs: { failed: 0 } });
  expect(await repo.loreley("apply", "best")).toMatchObject({ code: 0 });
  expect(correct()).toBe(4);
}, 900_000);
