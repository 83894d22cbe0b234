import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { jobsToCsv } from "../../src/views/export";
import { tuningRepository } from "../support/repository";

const NOTES = "one\ntwo\nthree\nfour\nfive\n";

/** A finished experiment whose best candidate edits, renames, deletes and adds files, a binary one too. */
async function repositoryWithBest() {
  const repo = tuningRepository(
    { budget: { jobs: 0 } },
    { "notes é.txt": NOTES, "old name.txt": "moves\n".repeat(20), "gone.txt": "gone\n" },
  );
  await repo.json("run");
  repo.git("checkout", "--quiet", "--detach");
  repo.git("mv", "old name.txt", "new name.txt");
  repo.git("rm", "--quiet", "gone.txt");
  const best = repo.commit({
    "params.env": "X=99\nY=3\n",
    "notes é.txt": NOTES.replace("one", "ONE"),
    "data.bin": Buffer.from([0, 255, 1]),
  });
  await repo.json("add", best);
  repo.git("checkout", "--quiet", "main");
  const holds = (commit) => {
    repo.git("add", "--all", "--", ".", ":!loreley.json");
    return repo.git("write-tree") === repo.git("rev-parse", `${commit}^{tree}`);
  };
  return { repo, best, holds };
}

test("`diff` prints a patch that git applies, and `branch` points at the candidate", async () => {
  const { repo, best, holds } = await repositoryWithBest();
  repo.git("config", "diff.noprefix", "true");
  repo.git("config", "color.ui", "always");
  expect(await repo.json("branch", "best", "faster")).toEqual({ branch: "faster", commit: best, isReplayed: false });
  expect([repo.git("rev-parse", "faster"), repo.git("branch", "--show-current")]).toEqual([best, "main"]);
  expect(await repo.loreley("branch", best.slice(0, 8), "main")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already exists"),
  });
  execFileSync("git", ["apply"], { cwd: repo.dir, env: repo.env, input: (await repo.loreley("diff", "best")).stdout });
  expect(holds(best)).toBe(true);
});

test("`apply` refuses to overwrite local edits, and else changes only the working tree", async () => {
  const { repo, best, holds } = await repositoryWithBest();
  repo.write({ "notes é.txt": `${NOTES}mine\n`, "data.bin": "mine" });
  expect(await repo.loreley("apply", "best")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("edits to data.bin, notes é.txt would be overwritten"),
  });
  expect(repo.read("params.env")).toBe("X=50\nY=9\n");

  repo.git("checkout", "--quiet", "--", ".");
  rmSync(repo.path("data.bin"));
  expect((await repo.json("apply", "best")).files).toHaveLength(6);
  expect(repo.git("diff", "--cached")).toBe("");
  expect(await repo.json("apply", "best")).toMatchObject({ files: [], outcome: "in-working-tree" });

  // Another candidate takes the place of the first, but not of what the user has written since.
  repo.git("stash", "--include-untracked");
  repo.git("checkout", "--quiet", "--detach");
  const other = repo.commit({ "params.env": "X=1\nY=1\n" });
  repo.git("checkout", "--quiet", "main");
  repo.git("stash", "pop");
  const applied = repo.read("notes é.txt");
  repo.write({ "notes é.txt": `${applied}mine\n` });
  expect((await repo.loreley("apply", other)).stderr).toContain("edits to notes é.txt would be overwritten");
  repo.write({ "notes é.txt": applied });
  expect(await repo.json("apply", other)).toMatchObject({ outcome: "replaced" });
  expect(repo.git("status", "--porcelain")).toBe(" M params.env\n?? loreley.json");
  await repo.json("apply", "best");
  expect(holds(best)).toBe(true);
});

test("when HEAD has moved on, both take the change along, or name the conflict and change nothing", async () => {
  const { repo, best, holds } = await repositoryWithBest();
  const head = repo.commit({ "notes é.txt": NOTES.replace("five", "FIVE") });
  const { commit, isReplayed } = await repo.json("branch", "best", "merged");
  expect([isReplayed, repo.git("log", "-1", "--format=%P", commit)]).toEqual([true, head]);
  await repo.json("apply", "best");
  expect(repo.read("notes é.txt")).toBe("ONE\ntwo\nthree\nfour\nFIVE\n");
  expect(holds("merged")).toBe(true);

  repo.git("reset", "--quiet", "--hard");
  repo.commit({ "params.env": "X=1\nY=9\n" });
  for (const args of [
    ["apply", "best"],
    ["branch", "best", "clash"],
  ]) {
    expect(await repo.loreley(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/conflict.* in params.env\. Nothing was changed/),
    });
  }
  expect([repo.git("status", "--porcelain"), repo.git("branch", "--list", "clash")]).toEqual(["?? loreley.json", ""]);
  expect((await repo.json("branch", "best", "clash", "--as-is")).commit).toBe(best);
});

test.for([
  ["an amend", ["commit", "--quiet", "--amend", "--message", "Add files"]],
  ["a reset", ["reset", "--quiet", "--hard", "HEAD~1"]],
])("after %s, a branch does not bring the dropped commit back", async ([, rewrite]) => {
  const repo = tuningRepository();
  const root = repo.commit({ "password.txt": "oops\n" });
  await repo.json("run", "--processes", "1");
  repo.git("rm", "--quiet", "password.txt");
  repo.commit({ "other.txt": "" });
  repo.git("reset", "--quiet", "--soft", root);
  repo.git(...rewrite);
  expect(await repo.json("branch", "best", "winner")).toMatchObject({ isReplayed: true });
  expect(repo.git("rev-parse", "winner~1")).toBe(repo.git("rev-parse", "HEAD"));
  expect(repo.git("log", "--format=%H", "winner", "--", "password.txt")).toBe("");
});

test("a change that merges with HEAD, but fails or loses there, is handed over only with --no-check", async () => {
  const { repo } = await repositoryWithBest();
  const refused = async (text) => {
    for (const verb of ["branch", "apply"]) {
      expect(await repo.loreley(verb, "best")).toMatchObject({ code: 1, stderr: expect.stringContaining(text) });
    }
    expect([repo.git("status", "--porcelain"), repo.git("branch")]).toEqual(["?? loreley.json", "* main"]);
  };
  const score = repo.read("score.sh");
  repo.commit({ "score.sh": `set -e\ncat gone.txt\n${score}` });
  await refused("The change fails on top of HEAD");
  repo.commit({ "score.sh": score.replace("gain=$((X", "gain=$((-X") });
  await refused("gain goes from -86 to -99");
  expect(await repo.json("apply", "best", "--no-check")).toMatchObject({ outcome: "applied" });
});

test("a CSV export keeps formulas as text and numbers as numbers", () => {
  const job = {
    ordinal: 0,
    subject: '=HYPERLINK("x"),\n@y',
    metrics: { "+name": -1.5, state: 2 },
    genes: { "-f": { k: ["a"], m: "-2+3" } },
  };
  expect(jobsToCsv([job])).toBe(
    "ordinal,island,operator,state,reason,commit,base,generation,subject,verdict,usd,'+name,metric:state,'-f:k,'-f:m\n" +
      `0,,,,,,,,"'=HYPERLINK(""x""),\n@y",,,-1.5,2,"[""a""]",'-2+3\n`,
  );
});
