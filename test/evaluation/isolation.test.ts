import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startAwakeTimer } from "../../src/host";
import { notes } from "../fleet/harness";
import { makeRepository } from "../support/repository";
import { openCheckout } from "./open";

const FILES = { "src/a.txt": "a" };

test("what a command leaves in the set-up's files or in .git does not reach the next commit", async () => {
  const repo = makeRepository(FILES);
  const { checkout, sh, head } = await openCheckout(repo, { setup: "echo good > installed; git config set.up yes" });
  await checkout.moveTo(head);
  for (const damage of ["echo evil > installed", "echo state > .git/cache; git config set.up no"]) {
    sh(damage);
    await checkout.moveTo(head);
    expect(sh("cat installed; git config set.up; test ! -e .git/cache"), damage).toBe("good\nyes");
  }
});

test("a build folder that a variable names is private, and search paths lead into the checkout", async () => {
  const repo = makeRepository(FILES);
  const env = { CARGO_TARGET_DIR: join(repo.outside, "target"), PYTHONPATH: repo.path("src") };
  const check = 'echo "$CARGO_TARGET_DIR" >> "$HOME/seen"; echo "$PYTHONPATH" | cut -d: -f1 >> "$HOME/seen"';
  const opened = [await openCheckout(repo, { check }, { env }), await openCheckout(repo, { check }, { env })];
  for (const { checkout, head } of opened) expect((await checkout.moveTo(head)) ?? (await checkout.check())).toBeNull();
  const [first, path, second] = notes(repo, "seen");
  expect(new Set([first, second, env.CARGO_TARGET_DIR]).size).toBe(3);
  expect(path).toBe(join(opened[0].checkout.top, "src"));
});

test("a copied editable install names the checkout", async () => {
  const repo = makeRepository(FILES);
  repo.write({ ".venv/site/pk.pth": `${repo.dir}/src\n${repo.dir}-other\n` });
  const { checkout, sh, head } = await openCheckout(repo, { copy: [".venv"] });
  await checkout.moveTo(head);
  expect(sh("cat .venv/site/pk.pth")).toBe(`${checkout.top}/src\n${repo.dir}-other`);
});

test("a committed absolute link can be read, but writing through it changes nothing of the user's", async () => {
  const repo = makeRepository(FILES);
  const data = join(repo.outside, "data");
  mkdirSync(data);
  writeFileSync(join(data, "b.txt"), "b");
  symlinkSync(repo.path("src"), repo.path("inward"));
  symlinkSync(data, repo.path("outward"));
  repo.git("add", ".");
  repo.git("commit", "-qm", "Add links");
  const { checkout, sh, head } = await openCheckout(repo);
  for (let job = 0; job < 2; job++) {
    await checkout.moveTo(head);
    expect(sh("cat inward/a.txt outward/b.txt; echo x | tee inward/a.txt > outward/b.txt")).toBe("ab");
  }
  expect(repo.read("src/a.txt") + readFileSync(join(data, "b.txt"), "utf8")).toBe("ab");
});

test.for([
  ["sh -c 'exit 3' | tee log", "check-failed"],
  ["yes | head -n 1", undefined],
  ["yes | grep -q y", undefined],
  ["false || true", undefined],
  [`! sh -c 'echo FAIL; exit 1' "$HOME" | grep "FAIL"`, "check-failed"],
  ["sh -c 'echo FAIL; exit 1' 2>&1 | grep FAIL && exit 1; true", "check-failed"],
  ["sh -c 'echo ok; exit 1' | grep ok && ls -l", "check-failed"],
  ["n=$(grep absent src/a.txt | grep -v 'a|b' | wc -l) && [ $n = 0 ]", undefined],
  ["grep a missing.txt | wc -l", "check-failed"],
  ["sh -c 'exit 1' | grep warning | wc -l", "check-failed"],
  ["cat src/a.txt | grep absent", "check-failed"],
])("the check %s gives %s", async ([check, reason]) => {
  const { checkout, head } = await openCheckout(makeRepository(FILES), { check });
  await checkout.moveTo(head);
  expect((await checkout.check())?.reason).toBe(reason);
});

test("frozen time does not count towards a limit", () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  let frozenMs = 0;
  const now = vi.spyOn(performance, "now").mockImplementation(() => Date.now() + frozenMs);
  onTestFinished(() => {
    now.mockRestore();
    vi.useRealTimers();
  });
  const timer = startAwakeTimer(10_000);
  vi.advanceTimersByTime(3000);
  frozenMs = 60_000;
  vi.advanceTimersByTime(6000);
  expect(timer.signal.aborted).toBe(false);
  vi.advanceTimersByTime(2000);
  expect([timer.signal.aborted, timer.stop().wasFrozen]).toEqual([true, true]);
});
