import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Keeper } from "../../src/git/keeping/keeper";
import { loadExperiment } from "../../src/views/load";
import { tuningRepository, until } from "../support/repository";

/** A repository whose own objects are packed, with two loose commits that no ref reaches. */
async function withCandidate() {
  const repo = tuningRepository();
  const root = repo.git("rev-parse", "HEAD");
  repo.git("repack", "-adq");
  repo.commit({ "deep/er/a.txt": "a" });
  const commit = repo.commit({ "deep/b.txt": "b" });
  repo.git("reset", "--hard", root);
  repo.git("reflog", "expire", "--expire=now", "--all");
  const experiment = await loadExperiment(repo.path("loreley.json"));
  const objects = repo.path(".git/objects");
  return {
    repo,
    commit,
    open: () => Keeper.open(experiment, root),
    /** What a prune does that looked at the refs before they moved. */
    deleteLoose() {
      for (const name of readdirSync(objects)) if (name.length === 2) rmSync(join(objects, name), { recursive: true });
    },
    expectWhole() {
      repo.git("fsck", "--full");
      expect(repo.git("show", `${commit}:deep/er/a.txt`)).toBe("a");
    },
  };
}

test("objects that a prune deletes after their ref has moved come back during the run", async () => {
  const { repo, commit, open, deleteLoose, expectWhole } = await withCandidate();
  const keeper = await open();
  await keeper.keep(commit);
  deleteLoose();
  await until(() => repo.exists(`.git/objects/${commit.slice(0, 2)}/${commit.slice(2)}`));
  expectWhole();
  await keeper.close();
});

test("a prune that outlasts the run finds nothing of it to delete", async () => {
  const { commit, open, deleteLoose, expectWhole } = await withCandidate();
  const keeper = await open();
  await keeper.keep(commit);
  deleteLoose();
  await keeper.close();
  deleteLoose();
  expectWhole();
});

test("the next start puts back what was pruned after a kill", async () => {
  const { commit, open, deleteLoose, expectWhole } = await withCandidate();
  const killed = await open();
  await killed.keep(commit);
  deleteLoose();
  const next = await open();
  expectWhole();
  await next.close();
  await killed.close();
});

test("a commit that has lost a part is not kept, and is kept once it is made again", async () => {
  const { repo, commit, open, expectWhole } = await withCandidate();
  const blob = repo.git("rev-parse", `${commit}:deep/er/a.txt`);
  rmSync(repo.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  const keeper = await open();
  await expect(keeper.keep(commit)).rejects.toThrow(/git gc --prune=now[\s\S]*Resume/);
  expect(repo.git("for-each-ref", "refs/loreley")).toBe("");
  repo.write({ "a.txt": "a" });
  repo.git("hash-object", "-w", "a.txt");
  await keeper.keep(commit);
  await keeper.close();
  expectWhole();
});
