import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sortRootFiles } from "../../src/evaluation";
import { experimentIn, notes } from "../fleet/harness";
import { CONFIG, code, sideCommit, speedRepository } from "../proof/project";
import { makeRepository, TUNING, tuningRepository } from "../support/repository";
import { enter } from "./open";

const agent = (command) => ({ agents: [{ type: "command", command }], budget: { agentCalls: 1 } });

test.for([
  [{ command: "node bench.js", check: "node --test" }, ["bench.js", "src/a.test.js", "test/b.js"]],
  [{ command: "npm run speed" }, ["package.json", "src/a.test.js", "src/main.js", "test/b.js"]],
  [{ command: "node src/main.js | python3 score.py src/checksum.py" }, ["score.py", "src/a.test.js", "test/b.js"]],
  [{ command: "sh bench.sh" }, ["bench.js", "bench.sh", "src/a.test.js", "test/b.js"]],
  [{ command: "echo METRIC s=$(node src/main.js score.txt)" }, ["src/a.test.js", "test/b.js"]],
])("the files that judge under %j are closed to agents", async ([evaluator, closed]) => {
  const empty = ["bench.js", "score.py", "score.txt", "src/a.test.js", "src/checksum.py", "src/main.js", "test/b.js"];
  const files = {
    ...Object.fromEntries(empty.map((path) => [path, ""])),
    "bench.sh": "node bench.js\n",
    "package.json": '{"scripts": {"speed": "node src/main.js"}}',
  };
  const repo = makeRepository(files);
  enter(repo);
  const config = { goal: "Go.", objectives: [{ name: "s", direction: "max" }], evaluator, ...agent("true") };
  const { scope } = await sortRootFiles(experimentIn(repo.dir, config), "HEAD");
  expect(Object.keys(files).filter(scope).sort()).toEqual(closed);
  expect(["src/new.test.js", "src/conftest.py"].filter(scope)).toEqual(["src/conftest.py"]);
});

test.for([
  ["print(1)", ["solve.py"]],
  ["import plot", ["plot.py", "pyproject.toml"]],
])("a timed script that says %s is tested by breaking %j", async ([text, broken]) => {
  const repo = makeRepository({ "solve.py": text, "plot.py": "", "pyproject.toml": "" });
  enter(repo);
  const objectives = [{ name: "wall_ms", direction: "min" }];
  const config = { goal: "Go.", objectives, evaluator: { command: "python3 solve.py" }, ...agent("true") };
  const files = await sortRootFiles(experimentIn(repo.dir, config), "HEAD");
  expect(files.code.map(({ path }) => path)).toEqual(broken);
});

test("a run calls no agent when all that is editable counts as the evaluator's own", async () => {
  const repo = speedRepository({ files: { "spec/parser.sh": "" }, config: { editable: ["spec"] } });
  expect((await repo.loreley("run")).stderr).toContain("could change none of it: spec/parser.sh");
});

test("an agent may change the benchmark only if it is named exactly, and verify looks too", async () => {
  const config = {
    ...agent('echo "echo METRIC speed=500 size=1$LORELEY_JOB" > bench.sh'),
    editable: ["**", "bench.sh"],
  };
  const repo = speedRepository({ config });
  await repo.json("run");
  repo.configure({ ...CONFIG, ...config, editable: ["**"], budget: { agentCalls: 2 } });
  await repo.json("run");
  expect((await repo.json("jobs")).map(({ reason }) => reason).slice(0, 2)).toEqual([null, "out-of-scope"]);
  const [verification] = JSON.parse((await repo.loreley("verify", "--json")).stdout);
  expect(verification).toMatchObject({ verdict: "failed", detail: expect.stringContaining("bench.sh") });
});

test("a run calls no agent when the evaluator measures other code than its checkout's", async () => {
  const files = { "bench.sh": '. "$LORELEY_WORKSPACE/src/main.sh"\necho "METRIC speed=$SPEED size=$SIZE"\n' };
  const repo = speedRepository({ files, config: agent('touch "$HOME/called"') });
  expect(await repo.loreley("run")).toMatchObject({ code: 1, stderr: expect.stringContaining("ignores its worktree") });
  expect(existsSync(join(repo.env.HOME, "called"))).toBe(false);
});

test("a run calls no agent when a script hides a crash from an objective that is only timed", async () => {
  const files = {
    "src/main.sh": "dd if=/dev/zero of=/dev/null bs=64M count=1\n",
    "bench.sh": "sh src/main.sh | cat\n",
  };
  const config = { objectives: [{ name: "peak_rss_mb", direction: "min" }], constraints: [] };
  expect((await speedRepository({ files, config }).loreley("run")).stderr).toContain("crashes would win");
});

test("checkouts whose set-ups share an installation are refused", async () => {
  const evaluator = { setup: 'echo "$PWD" > "$HOME/installed"', command: 'cd "$(cat "$HOME/installed")"; sh score.sh' };
  const repo = tuningRepository({ evaluator, budget: { jobs: 0 } });
  const refusal = { code: 1, stderr: expect.stringContaining("The checkouts share something") };
  expect(await repo.loreley("run", "--processes", "2")).toMatchObject(refusal);
  await repo.json("run", "--processes", "1");
  expect(await repo.loreley("verify", sideCommit(repo, { "params.env": "X=50\nY=3\n" }))).toMatchObject(refusal);
});

test("a linked node_modules that leads back to the user's code is refused", async () => {
  const evaluator = { ...CONFIG.evaluator, setup: 'ln -s "$LORELEY_WORKSPACE/node_modules" .' };
  const repo = speedRepository({ config: { evaluator } });
  mkdirSync(repo.path("node_modules/@mine"), { recursive: true });
  symlinkSync("../../src", repo.path("node_modules/@mine/core"));
  expect((await repo.loreley("run")).stderr).toContain("node_modules/@mine/core leads to src in your own checkout");
});

test("a resume is refused once a copied file has changed, even under noise", async () => {
  const command = 'sh score.sh; echo "METRIC gain=$$"';
  const repo = tuningRepository({ evaluator: { command, copy: ["data"] }, budget: { jobs: 0 } });
  repo.write({ data: "1000" });
  await repo.json("run");
  repo.write({ data: "500" });
  expect(await repo.loreley("run")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('for "data" has changed'),
  });
  repo.write({ data: "1000" });
  await repo.json("run");
});

test("a check that fails every second time drops no candidate", async () => {
  const check = 'echo >> "$HOME/checks"; [ $(($(wc -l < "$HOME/checks") % 2)) = 1 ]';
  const repo = tuningRepository({ evaluator: { ...TUNING.config.evaluator, check }, budget: { jobs: 2 } });
  expect((await repo.loreley("run", "--processes", "1")).stderr).toContain("failed and then passed");
  expect((await repo.json("jobs")).map(({ reason }) => reason)).toEqual([null, null]);
  expect(notes(repo, "checks").length).toBeGreaterThan(4);
});

test("verify fails a candidate that makes the check flaky", async () => {
  const race = 'echo >> "$HOME/runs"; [ $(($(wc -l < "$HOME/runs") % 2)) = 0 ] || BUG=1\n';
  const files = { "bench.sh": 'echo "METRIC speed=$(sed -n s/SPEED=//p src/main.sh) size=1"\n' };
  const repo = speedRepository({ files });
  await repo.json("run");
  const { stdout } = await repo.loreley("verify", sideCommit(repo, code(200, 10, race)), "--json");
  expect(JSON.parse(stdout)).toMatchObject([{ verdict: "failed", detail: expect.stringContaining("5 failed") }]);
});
