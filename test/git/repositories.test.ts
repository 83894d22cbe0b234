import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { checkRepository } from "../../src/git/check-repository";
import { enter, openCheckout } from "../evaluation/open";
import { experimentIn, localFleet, startFleet } from "../fleet/harness";
import { makeRepository, TUNING, tuningRepository } from "../support/repository";

const check = (repo, prefix = "", top = repo.dir) => {
  enter(repo);
  return checkRepository(experimentIn(top, {}, prefix).workspace, repo.git("-C", top, "rev-parse", "HEAD"));
};

/** Runs a gene job, whose check also proves that git works in the checkout, and compares the user's state around it. */
async function expectToWork(repo, { top = repo.dir, prefix = "", also = "true" } = {}) {
  const state = () =>
    ["status --porcelain=v2 --branch", "for-each-ref", "ls-files --stage -v", "worktree list", "config --local -l"].map(
      (args) => repo.git("-C", top, ...args.split(" ")),
    );
  const before = state();
  expect(await check(repo, prefix, top)).toEqual([]);
  const evaluator = {
    check: `git log >&2 && changes=$(git status --porcelain) && [ -z "$changes" ] && ${also}`,
    command: "echo METRIC gain=$(sed -n 's/^X=//p' params.env)",
  };
  const { genes, fleet } = await startFleet(localFleet, repo, { evaluator }, { top, prefix });
  const report = await genes([60, 3]);
  expect(report).toMatchObject({ setback: null, failure: null, measurement: { metrics: { gain: 60 } } });
  expect(report.candidate.files).toEqual([`${prefix}params.env`]);
  await fleet.close();
  expect(state()).toEqual(before);
  return report.candidate.commit;
}

test("paths with spaces, quotes, dollars and accents, and a subfolder as the workspace", async () => {
  const prefix = "pack ages/$é'/";
  const files = Object.fromEntries(Object.entries(TUNING.files).map(([name, text]) => [prefix + name, text]));
  const repo = makeRepository({ ...files, top: "" }, null, { folder: `my "répo" $HOME's` });
  await expectToWork(repo, { prefix, also: "[ -e ../../top ]" });
});

test("hooks and signing never run, no identity is needed, and none of it changes a commit", async () => {
  const repo = tuningRepository();
  const marker = join(repo.outside, "ran");
  for (const hook of ["post-checkout", "post-index-change", "pre-commit", "reference-transaction"]) {
    repo.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\n[ -n "$GIT_AUTHOR_NAME" ] || touch "${marker}"\n` });
    chmodSync(repo.path(`.git/hooks/${hook}`), 0o755);
  }
  const settings = {
    "commit.gpgSign": "true",
    "gpg.program": "false",
    "user.useConfigOnly": "true",
    "i18n.commitEncoding": "latin1",
  };
  for (const setting of Object.entries(settings)) repo.git("config", ...setting);
  expect(await expectToWork(repo)).toBe(await expectToWork(tuningRepository()));
  expect(existsSync(marker)).toBe(false);
});

test("autocrlf and the user's filters apply to the checkout and not to the commit", async () => {
  const repo = tuningRepository({}, { ".gitattributes": "score.sh filter=loud\n" });
  repo.git("config", "core.autocrlf", "true");
  repo.git("config", "filter.loud.smudge", "tr e E");
  repo.git("config", "filter.loud.clean", "tr E e");
  const { checkout, sh, head } = await openCheckout(repo);
  await checkout.moveTo(head);
  expect(sh("cat params.env")).toBe("X=50\r\nY=9");
  expect(sh("cat score.sh")).toContain("Echo");
  repo.git("config", "--remove-section", "filter.loud");
  expect(repo.git("show", `${await expectToWork(repo)}:params.env`)).toBe("X=60\nY=3");
});

test("a SHA-256 repository", async () => {
  const repo = makeRepository(TUNING.files, null, { initArgs: ["--object-format=sha256"] });
  expect(await expectToWork(repo)).toHaveLength(64);
});

test("a shallow clone", async () => {
  const repo = tuningRepository();
  repo.commit({ more: "" });
  const top = join(repo.outside, "shallow");
  repo.git("clone", "--depth=1", pathToFileURL(repo.dir).href, top);
  await expectToWork(repo, { top });
});

test("a linked worktree with a sparse checkout and a split index", async () => {
  const repo = tuningRepository({}, { "far/away": "" });
  const top = join(repo.outside, "linked");
  repo.git("worktree", "add", "--detach", top);
  repo.git("-C", top, "sparse-checkout", "set", "near");
  repo.git("config", "core.splitIndex", "true");
  repo.git("-C", top, "status");
  const gitFiles = () => readdirSync(repo.path(".git/worktrees/linked"));
  const before = gitFiles();
  await expectToWork(repo, { top, also: "[ -e far/away ]" });
  expect(gitFiles()).toEqual(before);
});

test("a rebase that has stopped at a conflict", async () => {
  const repo = tuningRepository({}, { note: "0" });
  repo.git("branch", "other");
  repo.commit({ note: "1" });
  repo.git("checkout", "other");
  repo.commit({ note: "2" });
  expect(() => repo.git("rebase", "main")).toThrow();
  await expectToWork(repo, { also: "[ $(cat note) = 1 ]" });
  repo.git("rebase", "--abort");
});

test("nested submodules are filled at the commit's version, and reset between jobs", async () => {
  const [repo, library, inner] = [tuningRepository(), makeRepository({ lib: "1" }), makeRepository({ deep: "d" })];
  const submodule = (owner, ...args) => owner.git("-c", "protocol.file.allow=always", "submodule", ...args);
  for (const [owner, source, path] of [
    [library, inner, "inner"],
    [repo, library, "vendor/library"],
  ]) {
    submodule(owner, "add", source.dir, path);
    owner.git("commit", "-m", "Add a submodule");
  }
  expect(await check(repo)).toMatchObject([
    { problem: expect.stringMatching(/vendor\/library\/inner is not checked out/) },
  ]);
  submodule(repo, "update", "--init", "--recursive");
  repo.write({ "vendor/library/lib": "uncommitted" });
  await expectToWork(repo);

  const { checkout, sh, head } = await openCheckout(repo, { setup: "git submodule update --init --recursive" });
  expect(await checkout.moveTo(head)).toBeNull();
  sh("cd vendor/library; echo 2 > lib; rm inner/deep; touch junk");
  await checkout.moveTo(head);
  expect(sh("cd vendor/library; cat lib inner/deep; echo; ls")).toBe("1d\ninner\nlib");

  repo.git("update-index", "--cacheinfo", `160000,${"1".repeat(40)},vendor/library`);
  repo.git("commit", "-m", "Name a commit that was never fetched");
  await expect(check(repo)).rejects.toThrow(/vendor\/library lacks the commit/);
});

test("what cannot work is refused with its cause", async () => {
  const repo = tuningRepository();
  await expect(check(repo, "new/")).rejects.toThrow(/has no folder new\//);
  vi.stubEnv("TMPDIR", repo.dir);
  await expect(checkRepository(experimentIn(repo.dir).workspace, "HEAD")).rejects.toThrow(/inside the repository/);
  repo.commit({ ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n" });
  await expect(check(repo)).rejects.toThrow(/Git LFS, which is not set up/);
});

test("a gene file that is a link stops the run with the cause", async () => {
  const repo = makeRepository({ "real.env": "X=1\nY=1\n" });
  symlinkSync("real.env", repo.path("params.env"));
  repo.git("add", ".");
  repo.git("commit", "-m", "Link");
  const { commit } = await startFleet(localFleet, repo);
  expect((await commit(undefined, { ordinal: -1 })).setback).toMatchObject({
    kind: "fatal",
    problem: expect.stringMatching(/params.env is a link/),
  });
});
