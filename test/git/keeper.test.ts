import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Keeper } from "../../src/git/keeping/keeper";
import { readCommit, writeCommit } from "../../src/git/objects/commits";
import { GitObjects } from "../../src/git/objects/objects";
import { loadExperiment } from "../../src/views/load";
import { tuningRepository, until } from "../support/repository";

/** Keeps enough commits for two packs, and lets `between` act once the first is there. */
async function keepMany(between) {
  const repo = tuningRepository();
  repo.git("repack", "-adq");
  const packs = () => readdirSync(join(repo.dir, ".git/objects/pack")).filter((name) => /^pack-.*\.idx$/.test(name));
  const [usersPack] = packs();
  const root = repo.git("rev-parse", "HEAD").trim();
  const objects = new GitObjects(repo.dir);
  const { tree } = await readCommit(objects, root);
  const commits = await Promise.all(
    Array.from({ length: 1200 }, (_, seconds) =>
      writeCommit(objects, { tree, parents: [root], seconds, message: "A" }),
    ),
  );
  await objects.close();

  const keeper = await Keeper.open(await loadExperiment(join(repo.dir, "loreley.json")), root);
  await Promise.all(commits.slice(0, 1000).map((commit) => keeper.keep(commit)));
  await until(() => packs().length === 2);
  between(repo);
  await Promise.all(commits.slice(1000).map((commit) => keeper.keep(commit)));
  await keeper.close();

  repo.git("fsck", "--full");
  expect(repo.git("rev-list", "--all").split("\n")).toEqual(expect.arrayContaining(commits));
  expect(repo.git("count-objects")).toMatch(/^0 objects/);
  expect(packs()).toContain(usersPack);
  return packs();
}

test("a long run leaves its commits in one pack, beside the user's", async () => {
  expect(await keepMany(() => {})).toHaveLength(2);
});

test("packs that a multi-pack index lists are left alone", async () => {
  expect(await keepMany((repo) => repo.git("multi-pack-index", "write"))).toHaveLength(3);
});
