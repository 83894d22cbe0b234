import { rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { openFolder, TUNING, tuningRepository } from "../support/repository";

/** Runs a job in a partial clone, with a check that reads file contents that the clone has not fetched. */
export async function expectHistoryInPartialClone(env = {}) {
  const origin = tuningRepository({}, { "notes.txt": "first\n" });
  origin.commit({ "notes.txt": "second\n" });
  origin.commit({ "notes.txt": "third\n" });
  origin.git("config", "uploadpack.allowFilter", "true");
  const repo = openFolder();
  repo.git("clone", "--filter=blob:none", pathToFileURL(origin.dir).href, ".");
  const run = (name, check) => {
    repo.configure({ ...TUNING.config, name, evaluator: { command: "sh score.sh", check }, budget: { jobs: 1 } });
    return repo.start(["run", "--processes", "1"], { env }).exited;
  };

  const offline = `mv "${origin.dir}" "${origin.dir}-away"; git diff HEAD~1; code=$?; mv "${origin.dir}-away" "${origin.dir}"; exit $code`;
  expect(await run("offline", offline)).toMatchObject({ code: 0 });
  const deep = `git log -p | grep -q '^+first' && ! git push missing-objects HEAD:refs/heads/x && ! grep -q "${origin.dir}" .git/config`;
  expect(await run("deep", deep)).toMatchObject({ code: 0 });
  rmSync(origin.dir, { recursive: true });
  expect((await repo.json("status")).jobs.succeeded).toBe(1);
}
