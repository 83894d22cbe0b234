import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { checkRepository } from "../../src/git/check-repository";
import { openCheckout } from "../evaluation/open";
import { tuningRepository } from "../support/repository";

test("files in Git LFS are checked out whole, from the user's own store", async () => {
  const repo = tuningRepository();
  repo.git("lfs", "install", "--local");
  repo.commit({ ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n", "data.bin": "first" });
  const { checkout, workspace, sh, files, head } = await openCheckout(repo);
  expect(repo.git("show", "HEAD:data.bin")).toMatch(/^oid sha256:/m);
  expect(await checkRepository(workspace, head)).toEqual([]);

  await checkout.moveTo(head);
  expect(sh("cat data.bin; git status --porcelain")).toBe("first");
  await checkout.moveTo(repo.commit({ "data.bin": "second" }));
  expect(sh("cat data.bin")).toBe("second");
  expect(files()).toEqual([".gitattributes", "data.bin", "params.env", "score.sh"]);
  expect(existsSync(repo.path("dev"))).toBe(false);
});
