import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tuningRepository, until } from "../support/repository";
import { CONFIG, code, measured, NOISE, NOTE, sideCommit, speedRepository } from "./project";

test("a deterministic evaluator gives exact verdicts, and a broken check or constraint fails", async () => {
  const repo = speedRepository();
  await repo.json("run");
  expect(await repo.loreley("verify")).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing to verify") });
  const commits = [code(110), code(110, 12), code(100, 10, "#"), code(90), code(200, 10, "BUG=1"), code(200, 101)].map(
    (files) => sideCommit(repo, files),
  );
  const { code: exitCode, stdout } = await repo.loreley("verify", ...commits, "--json");
  const results = JSON.parse(stdout);
  expect([exitCode, results.map(({ commit }) => commit)]).toEqual([1, commits]);
  expect(results).toMatchObject([
    {
      verdict: "improved",
      rounds: 3,
      checks: [
        { name: "tests", result: "passed" },
        { name: "constraints", result: "passed" },
        { name: "same-output", result: "not-run" },
        { name: "fresh-inputs", result: "not-run" },
        { name: "metric-source", result: "passed" },
        { name: "memory" },
        { name: "diff", result: "passed" },
        { name: "probe", result: "not-run" },
      ],
      objectives: { speed: { baseline: 100, value: 110, change: 10, low: 10, high: 10 } },
    },
    { verdict: "trade-off" },
    { verdict: "no-difference" },
    { verdict: "worse" },
    {
      verdict: "failed",
      detail: expect.stringContaining("a test failed"),
      checks: [{ name: "tests", result: "failed" }],
    },
    { verdict: "failed", detail: expect.stringContaining("above its limit of 100") },
  ]);
  const report = (await repo.loreley("report", commits[1])).stdout;
  expect(report).toContain("**Verified trade-off.**");
  expect(report).toContain("## Trade-offs\n\n- size is worse: 10 becomes 12 (+20.0%).");

  repo.configure({ ...CONFIG, evaluator: { command: "sh other.sh" } });
  expect(await repo.loreley("verify", commits[0])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("The evaluator has changed"),
  });
});

test("under noise, candidates share the root's runs in random order, and only a true gain is confirmed", async () => {
  const repo = speedRepository({ noise: NOISE });
  const { root } = await repo.json("run");
  const [faster, same] = [code(110), code(100, 10, "#")].map((files) => sideCommit(repo, files));
  const before = measured(repo).length;
  const results = await repo.json("verify", faster, same, "--max-rounds", "10");
  expect(results).toMatchObject([
    { verdict: "improved", method: "signed-rank", rounds: 10 },
    { verdict: "no-difference", rounds: 10 },
  ]);
  const { low, high } = results[0].objectives.speed;
  expect([low > 0, low < 10, high > 10]).toEqual([true, true, true]);
  const order = measured(repo).slice(before);
  const rounds = order
    .map((commit) => ({ [root]: "r", [faster]: "f", [same]: "s" })[commit])
    .join("")
    .match(/.../g);
  expect(rounds.map((round) => [...round].sort().join(""))).toEqual(Array(10).fill("frs"));
  expect(new Set(rounds).size).toBeGreaterThan(2);
  expect(await repo.loreley("verify", faster, "--rounds", "3")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Allow at least 7"),
  });
});

test("the holdout unmasks a gain that holds only on the search's inputs", async () => {
  const holdout = '. ./src/main.sh; echo "METRIC speed=$((50 - OVERFIT))"';
  const repo = speedRepository({
    config: { objectives: [CONFIG.objectives[0]], evaluator: { ...CONFIG.evaluator, holdout } },
  });
  await repo.json("run");
  const commit = sideCommit(repo, code(150, 10, "OVERFIT=5"));
  await repo.json("add", commit);
  expect(await repo.json("verify")).toMatchObject([
    { verdict: "worse", holdout: true, objectives: { speed: { baseline: 50, value: 45 } } },
  ]);
  expect((await repo.loreley("report", commit)).stdout).toContain("No gain was confirmed.");
});

test("by default five members of the front are verified, the root never, and the verdicts are stored", async () => {
  const repo = tuningRepository({
    genes: { "params.env": { X: { type: "int", min: 0, max: 100 } } },
    budget: { jobs: 8 },
  });
  const { root } = await repo.json("run", "--processes", "1");
  const results = await repo.json("verify");
  const front = await repo.json("front");
  expect(front.map(({ commit }) => commit)).toContain(root);
  expect(results.map(({ verdict }) => verdict)).toEqual(Array(5).fill("trade-off"));
  expect(front.filter(({ verdict }) => verdict).map(({ commit }) => commit)).toEqual(
    results.map(({ commit }) => commit),
  );
});

test("Ctrl-C ends the evaluator and removes the checkouts, and the next call goes on from the rounds so far", async () => {
  const hang = '[ "$(cat "$HOME/hang" 2>/dev/null)" != $(($(wc -l < "$HOME/measured"))) ] || sleep 600\n';
  const repo = speedRepository({ noise: NOISE + hang });
  await repo.json("run");
  const commit = sideCommit(repo, code(120));
  const broken = sideCommit(repo, code(120, 10, "BUG=1"));
  const before = measured(repo).length;
  writeFileSync(join(repo.env.HOME, "hang"), `${before + 9}`);
  const { child, exited } = repo.start(["verify", commit, broken]);
  await until(() => measured(repo).length === before + 9);
  child.kill("SIGINT");
  const { code: exitCode, stdout, stderr } = await exited;
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("failed verification")]);
  expect(stderr).toMatch(/Round 1 for \w+, .* left/);
  expect(stderr).toContain(`Interrupted. Kept: 1 verdict, 4 rounds of ${commit.slice(0, 8)}.`);
  expect(readdirSync(repo.temp).filter((name) => /^loreley-\d/.test(name))).toEqual([]);

  for (const total of [9 + 2 * 6, 9 + 2 * 6 + 2 * 10]) {
    expect(await repo.json("verify", commit)).toMatchObject([{ verdict: "improved", rounds: 10 }]);
    expect(measured(repo).length - before).toBe(total);
  }
});

test("a candidate that has given another value before is not called exact", async () => {
  const lucky = 'if [ -n "$(grep LUCKY src/main.sh)" ] && [ ! -e "$HOME/used" ]; then touch "$HOME/used"; N=50; fi\n';
  const repo = speedRepository({ noise: NOTE + lucky });
  await repo.json("run");
  const commit = sideCommit(repo, code(110, 10, "# LUCKY"));
  await repo.json("add", commit);
  const { stdout } = await repo.loreley("verify", commit);
  expect(stdout).toContain(
    "verified gain (10 rounds); behaviour checked by your tests alone; measured on the search's own inputs\n  speed: 100 -> 110, +10.0% (no spread seen)",
  );
});
