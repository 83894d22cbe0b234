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
      objectives: { speed: { baseline: 100, value: 110, change: 10, low: 10, high: 10 } },
    },
    { verdict: "trade-off" },
    { verdict: "no-difference" },
    { verdict: "worse" },
    { verdict: "failed", detail: expect.stringContaining("a test failed") },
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

test("under noise, pairs come in random order, and only a true gain is confirmed", async () => {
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
  const order = measured(repo).slice(before, before + 20);
  const pairs = order.map((commit) => ({ [root]: "r", [faster]: "c" })[commit]).join("");
  expect(new Set(pairs.match(/../g))).toEqual(new Set(["rc", "cr"]));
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
  await repo.json("add", sideCommit(repo, code(150, 10, "OVERFIT=5")));
  expect(await repo.json("verify")).toMatchObject([
    { verdict: "worse", holdout: true, objectives: { speed: { baseline: 50, value: 45 } } },
  ]);
  expect((await repo.loreley("report")).stdout).toContain("No gain was confirmed.");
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

test("Ctrl-C ends the evaluator, removes the checkouts and stores no verdict", async () => {
  const repo = speedRepository({ noise: `${NOTE}[ ! -e "$HOME/hang" ] || sleep 600\n` });
  await repo.json("run");
  await repo.json("add", sideCommit(repo, code(110)));
  writeFileSync(join(repo.env.HOME, "hang"), "");
  const before = measured(repo).length;
  const { child, exited } = repo.start(["verify"]);
  await until(() => measured(repo).length > before);
  child.kill("SIGINT");
  expect(await exited).toMatchObject({ code: 1, stderr: expect.stringContaining("Interrupted.") });
  expect(readdirSync(repo.temp).filter((name) => /^loreley-\d/.test(name))).toEqual([]);
  expect(await repo.json("front")).toMatchObject([{ verdict: null }]);
});

test("under noise a lucky candidate is measured again and the fresh value counts; else none runs twice", async () => {
  const lucky = 'if [ -n "$(grep LUCKY src/main.sh)" ] && [ ! -e "$HOME/used" ]; then touch "$HOME/used"; N=50; fi\n';
  const noisy = speedRepository({ noise: NOISE + lucky });
  const commit = sideCommit(noisy, code(110, 10, "# LUCKY"));
  await noisy.json("run");
  await noisy.json("add", commit);
  expect(measured(noisy).filter((other) => other === commit)).toHaveLength(2);
  expect(Math.abs((await noisy.json("front"))[0].objectives.speed - 110)).toBeLessThanOrEqual(2);

  const steady = speedRepository();
  const winner = sideCommit(steady, code(110));
  await steady.json("run");
  await steady.json("add", winner);
  expect(measured(steady).filter((other) => other === winner)).toHaveLength(1);
});
