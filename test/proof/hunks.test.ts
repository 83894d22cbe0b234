import { chmodSync, rmSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { applyHunks, splitIntoHunks } from "../../src/git/hunks";
import { editTree } from "../../src/git/objects/edit-tree";
import { GitObjects } from "../../src/git/objects/objects";
import { makeRepository } from "../support/repository";

function objectsOf(repo) {
  const objects = new GitObjects(repo.dir);
  onTestFinished(() => objects.close());
  return objects;
}

test("every kind of change is a hunk that can be taken alone, whatever the user's diff settings", async () => {
  const long = Array.from({ length: 20 }, (_, line) => `line ${line}\r\n`).join("");
  const repo = makeRepository({ "a é.txt": long, "data.bin": "\0a", gone: "x\n", "run.sh": "true\n", text: "1\n2\n3" });
  const from = repo.git("rev-parse", "HEAD^{tree}");
  for (const path of ["a é.txt", "gone"]) rmSync(repo.path(path));
  repo.write({ "b é.txt": long.replace("line 4", "four"), "data.bin": "\0b", "gone/new": "y\n", text: "0\n1\n2\n3\n" });
  chmodSync(repo.path("run.sh"), 0o755);
  symlinkSync("text", repo.path("link"));
  repo.git("add", "--all");
  const to = repo.git("write-tree");
  repo.git("config", "diff.interHunkContext", "9");
  repo.git("config", "color.ui", "always");

  const objects = objectsOf(repo);
  const hunks = await splitIntoHunks(objects, from, to);
  expect(hunks.map(({ path, description }) => `${path}, ${description}`)).toEqual([
    "b é.txt, renamed from a é.txt",
    "b é.txt, line 5",
    "data.bin, binary content",
    "gone, deleted",
    "gone/new, new file",
    "link, new file",
    "run.sh, mode 755",
    "text, added at the top",
    "text, line 3",
  ]);
  expect(await applyHunks(objects, from, hunks)).toBe(to);
  const some = await applyHunks(objects, from, [hunks[1], hunks[6], hunks[7]]);
  expect(repo.git("diff-tree", "-r", "--name-only", "-z", from, some)).toBe("a é.txt\0run.sh\0text\0");
  expect((await objects.read(`${some}:text`)).toString()).toBe("0\n1\n2\n3");
});

test("all the hunks together give the new file byte for byte", async () => {
  const repo = makeRepository({ file: "" });
  const objects = objectsOf(repo);
  const treeOf = async (text) => {
    const id = await objects.write("blob", Buffer.from(text, "latin1"));
    return editTree(repo.dir, "HEAD", { added: [{ rawPath: "file", mode: "100644", id }] });
  };
  const text = fc
    .array(fc.constantFrom("a\n", "b\r\n", "\n", "\r", "\xff", "@@ -1 +1 @@\n"))
    .map((bits) => bits.join(""));
  await fc.assert(
    fc.asyncProperty(text, text, async (before, after) => {
      const [from, to] = [await treeOf(before), await treeOf(after)];
      expect(await applyHunks(objects, from, await splitIntoHunks(objects, from, to))).toBe(to);
    }),
    { seed: 1, numRuns: 15 },
  );
});
