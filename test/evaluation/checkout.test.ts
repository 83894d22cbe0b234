import { existsSync, lstatSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isRunning, notes } from "../fleet/harness";
import { makeRepository, until } from "../support/repository";
import { openCheckout } from "./open";

const FILES = { "a.txt": "a", "src/b.txt": "b", ".gitignore": "*.log\n" };
const TRACKED = [".gitignore", "a.txt", "src/b.txt"];
const SETUP = 'mkdir -p deps/lib; echo good > deps/lib/x; echo >> "$HOME/setups"';

test("a move undoes whatever a command did to the files, and never follows a link out", async () => {
  const repo = makeRepository(FILES);
  const { checkout, sh, files, head } = await openCheckout(repo);
  const elsewhere = join(repo.outside, "elsewhere");
  mkdirSync(elsewhere);
  writeFileSync(join(elsewhere, "precious"), "");
  for (const damage of [
    "printf z > a.txt; touch new x.log; mkdir -p src/deep/er; touch src/deep/er/y \"$(printf 'caf\\351')\"",
    `rm -r src a.txt; mkdir a.txt; touch a.txt/in; ln -s "${elsewhere}" src`,
    "mkdir -p locked/in; touch locked/in/f; chmod 000 locked/in locked src",
    "git init -q src; echo '* ident' > .gitattributes; rm -rf .git",
    `mv .git "${repo.outside}/moved"; ln -s "${repo.outside}/moved" .git`,
    'rm -rf "$PWD"',
    `cd ..; rm -rf worktree; ln -s "${elsewhere}" worktree`,
  ]) {
    await checkout.moveTo(head);
    sh(damage);
    await checkout.moveTo(head);
    expect(files(), damage).toEqual(TRACKED);
    expect(lstatSync(join(checkout.top, ".git")).isDirectory(), damage).toBe(true);
    expect(sh("cat a.txt src/b.txt; git status --porcelain --ignored; git rev-parse HEAD"), damage).toBe(`ab${head}`);
  }
  expect(existsSync(join(elsewhere, "precious"))).toBe(true);
});

test("what setup and copy made and what keep matches outlasts a job, and nothing else", async () => {
  const repo = makeRepository(FILES);
  repo.write({ "data/one.log": "1", ".env.test": "e", "other.log": "", "a.txt": "uncommitted" });
  const evaluator = {
    setup: `${SETUP}; echo rewritten > src/b.txt; mkdir src/__pycache__; touch src/__pycache__/b.pyc`,
    copy: ["data/**", ".env.test", "a.txt"],
    keep: ["target", "**/cache"],
  };
  const { checkout, sh, files, head } = await openCheckout(repo, evaluator);
  await checkout.moveTo(head);
  expect(sh("cat a.txt src/b.txt")).toBe("ab");
  sh("mkdir -p target out/cache; touch target/o out/cache/c out/junk deps/lib/junk data/junk");
  await checkout.moveTo(head);
  expect(files()).toEqual([...TRACKED, ".env.test", "data/one.log", "deps/lib/x", "out/cache/c", "target/o"].sort());
  expect(notes(repo, "setups")).toHaveLength(1);
  expect(["deps/lib/new", "target/o", "src/new"].map((path) => checkout.owns(path))).toEqual([true, true, false]);
});

test("a copied link never leads back into the workspace", async () => {
  const repo = makeRepository(FILES);
  repo.write({ "private/real.txt": "mine" });
  symlinkSync("private/real.txt", repo.path("link"));
  const { checkout, sh, head } = await openCheckout(repo, { copy: ["link"] });
  await checkout.moveTo(head);
  expect(sh("cat link; echo changed > link")).toBe("mine");
  expect(repo.read("private/real.txt")).toBe("mine");
});

test("setup runs again when a lockfile differs or its files have gone, and not for other changes", async () => {
  const repo = makeRepository({ ...FILES, "src/Cargo.lock": "1" });
  const { checkout, sh, head } = await openCheckout(repo, { setup: SETUP });
  const setupsAt = async (commit) => (await checkout.moveTo(commit)) ?? notes(repo, "setups").length;
  expect(await setupsAt(head)).toBe(1);
  expect(await setupsAt(repo.commit({ "a.txt": "other" }))).toBe(1);
  expect(await setupsAt(repo.commit({ "src/Cargo.lock": "2" }))).toBe(2);
  expect(await setupsAt(head)).toBe(3);
  sh("rm -r deps");
  expect(await setupsAt(head)).toBe(4);
});

test("after an agent, touched caches go and touched set-up files are made again", async () => {
  const repo = makeRepository(FILES);
  const { checkout, sh, files, head } = await openCheckout(repo, { setup: SETUP, keep: ["one", "two"] });
  await checkout.moveTo(head);
  sh("mkdir one two; echo 1 > one/o; echo 2 > two/o");
  checkout.lendToAgent();
  sh("echo 9 > two/o; touch deps/lib/added x.log; git config alias.x y");
  await checkout.moveTo(head);
  expect(files()).toEqual([...TRACKED, "deps/lib/x", "one/o"].sort());
  expect(sh("git config alias.x || echo gone")).toBe("gone");
  expect(notes(repo, "setups")).toHaveLength(1);

  checkout.lendToAgent();
  sh("cp -p deps/lib/x was; echo evil > deps/lib/x; touch -r was deps/lib/x");
  await checkout.moveTo(head);
  expect(sh("cat deps/lib/x")).toBe("good");
});

test("a failing setup is the evaluator's failure, and is tried again from a clean checkout", async () => {
  const repo = makeRepository(FILES);
  const setup = '[ ! -e half ] && touch half && [ -e "$HOME/mended" ] || { echo no network; exit 1; }';
  const { checkout, head } = await openCheckout(repo, { setup });
  expect(await checkout.moveTo(head)).toEqual({
    reason: "evaluator-failed",
    detail: expect.stringMatching(/\nno network/),
  });
  writeFileSync(join(repo.env.HOME, "mended"), "");
  expect(await checkout.moveTo(head)).toBeNull();
});

test("a server that setup starts lives as long as the checkout", async () => {
  const repo = makeRepository(FILES);
  const { checkout, head } = await openCheckout(repo, { setup: 'sleep 600 & echo $! > "$HOME/pid"' });
  await checkout.moveTo(head);
  await checkout.measure();
  const [pid] = notes(repo, "pid");
  expect(isRunning(pid)).toBe(true);
  await checkout.close();
  await until(() => !isRunning(pid));
  expect(existsSync(checkout.top)).toBe(false);
});

test("git in the checkout sees history and tags, and cannot reach the user's repository", async () => {
  const repo = makeRepository(FILES);
  repo.git("tag", "-a", "-m", "One", "v1");
  const state = () =>
    ["for-each-ref", "config --local -l", "worktree list", "status -s"].map((args) => repo.git(...args.split(" ")));
  const before = state();
  const { checkout, sh, head } = await openCheckout(repo);
  await checkout.moveTo(head);
  expect(sh("git describe --dirty")).toBe("v1");
  sh(
    "echo 1 > a.txt; git stash; git checkout -b mine; echo 2 > a.txt; git commit -am x; git tag -d v1; git config core.hooksPath .husky; git gc --prune=now",
  );
  expect(state()).toEqual(before);
  repo.git("fsck");
});
