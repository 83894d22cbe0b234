import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { makeRepository, openFolder, TUNING, tuningRepository } from "../support/repository";
import { CONFIG, NOISE, speedRepository } from "./project";

async function diagnose(repo) {
  const { code, stdout } = await repo.loreley("doctor", "--json", "--rounds", "3");
  return { code, ...JSON.parse(stdout) };
}

const finding = (level, problem) => ({
  topic: expect.any(String),
  level,
  problem: expect.stringContaining(problem),
  remedy: expect.stringMatching(/\w/),
});
const benchReading = (path) => ({ "bench.sh": `. ${path}\necho "METRIC speed=$SPEED"\necho "METRIC size=$SIZE"\n` });

test("a sound set-up passes before any run, and nothing is left behind", async () => {
  const repo = speedRepository({ config: { budget: { jobs: 100, agentCalls: 30 } } });
  const { code, stdout } = await repo.loreley("doctor");
  expect(stdout).toContain("The evaluator notices broken files in its worktree: src/main.sh.");
  expect(stdout).toContain("speed is 100 every time");
  expect(stdout).toMatch(/60 jobs, 4 at a time, take about .*, plus the agents' own time/);
  expect([code, stdout.trimEnd().split("\n").at(-1)]).toEqual([0, "Ready to run: 0 errors, 0 warnings."]);
  expect([repo.exists(".loreley"), readdirSync(repo.temp).filter((name) => /^loreley-\d/.test(name))]).toEqual([
    false,
    [],
  ]);
  expect([repo.git("status", "--short"), repo.git("for-each-ref", "refs/loreley")]).toEqual(["?? loreley.json", ""]);
});

test("metrics are listed with their units, and a screen that saves no time gets a warning", async () => {
  const command = "sh bench.sh && echo METRIC bench_ms.parse=2ms p99=310us";
  const repo = speedRepository({ config: { evaluator: { command, screen: `sleep 0.6 && ${command}` } } });
  const { stdout } = await repo.loreley("doctor", "--rounds", "2");
  expect(stdout).toContain("p99 = 310 us");
  expect(stdout).toContain("Any of these but wall_ms");
  expect(stdout).toMatch(/warning +The screen takes/);
});

test("an evaluator that measures the main checkout is an error, even if it is named as editable and its check is sound", async () => {
  const files = { ...benchReading('"$LORELEY_WORKSPACE/src/main.sh"'), "README.md": "Hello\n" };
  expect(await diagnose(speedRepository({ files, config: { editable: ["**", "bench.sh"] } }))).toMatchObject({
    code: 1,
    ok: false,
    findings: [
      finding("warning", "own files are editable: bench.sh."),
      finding("error", "ignores its worktree: with src/main.sh broken"),
    ],
  });
});

test("a noisy evaluator that measures the copy that its set-up installed is an error", async () => {
  const repo = speedRepository({
    files: {
      "bench.sh": `${NOISE}. ./installed.sh\necho "METRIC speed=$((SPEED + 5 * N))"\necho "METRIC size=$SIZE"\n`,
    },
    config: { evaluator: { ...CONFIG.evaluator, setup: "cp src/main.sh installed.sh" } },
  });
  const { code, findings, noise } = await diagnose(repo);
  expect([code, findings]).toEqual([
    1,
    [finding("warning", '"speed" is so noisy'), finding("error", "ignores its worktree")],
  ]);
  expect(noise.size).toEqual({ median: 10, deviation: 0, detectableGain: 0 });
  expect(noise.speed.detectableGain).toBeGreaterThan(5);
});

test("a program that measures itself is the code to break, whatever notes lie beside it", async () => {
  const files = { "solve.sh": "echo METRIC speed=1 size=1\n", "docs/ideas.md": "None yet\n" };
  const repo = makeRepository(files, { ...CONFIG, editable: ["**"], evaluator: { command: "sh solve.sh" } });
  expect(await diagnose(repo)).toMatchObject({ code: 0, findings: [finding("warning", "editable: solve.sh.")] });
});

test("without agents, the gene files are broken", async () => {
  expect(await diagnose(tuningRepository())).toMatchObject({ code: 0, findings: [] });
  const score = TUNING.files["score.sh"].replace("./params.env", '"$LORELEY_WORKSPACE/params.env"');
  expect(await diagnose(tuningRepository({}, { "score.sh": score }))).toMatchObject({
    code: 1,
    findings: [finding("error", "with params.env broken")],
  });
});

test("all the faults are told at once", async () => {
  const repo = speedRepository({
    config: {
      agents: [{ type: "codex" }],
      genes: { "p.json": { level: { type: "bool" } } },
      evaluator: { command: "sh uncommitted.sh" },
    },
  });
  repo.write({ "uncommitted.sh": "true\n" });
  expect(await diagnose(repo)).toMatchObject({
    code: 1,
    estimate: null,
    findings: [
      finding("error", "is not installed"),
      finding("error", "p.json is missing"),
      finding("warning", "uncommitted changes to uncommitted.sh"),
      finding("error", "could not be evaluated"),
    ],
  });
});

test("records are read in place of measuring, and verify does not call their arithmetic a proof", async () => {
  const repo = openFolder();
  expect(await repo.loreley("init", ".", "--template", "model-routing")).toMatchObject({ code: 0 });
  expect(await diagnose(repo)).toMatchObject({
    code: 0,
    passed: expect.arrayContaining([expect.stringContaining("The records can score the root")]),
  });
  await repo.json("run", "--max-jobs", "0");
  expect(await repo.loreley("verify")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("cannot be measured again"),
  });
});

const unchanged = [finding("warning", "the measurement did not change")];
const build = "mkdir -p build && cat src/main.sh report.sh > build/bench.sh";

test.for([
  ["what its own check builds", { command: "sh build/bench.sh", check: `sh check.sh && ${build}` }, []],
  ["what only the set-up builds", { command: "sh build/bench.sh", setup: build }, unchanged],
  ["what it built itself, once", { command: `[ -e build/bench.sh ] || { ${build}; }; sh build/bench.sh` }, unchanged],
  ["the user's copy", { command: "sh bench.sh && touch build/log", check: `sh check.sh && ${build}` }, unchanged],
])("with a kept build folder, a benchmark that runs %s", async ([, evaluator, findings]) => {
  const report = 'echo "METRIC speed=$SPEED size=$SIZE"\n';
  const files = { "report.sh": report, ...benchReading('"$LORELEY_WORKSPACE/src/main.sh"') };
  const repo = speedRepository({
    files,
    config: { evaluator: { ...CONFIG.evaluator, ...evaluator, keep: ["build"] } },
  });
  expect(await diagnose(repo)).toMatchObject({ code: 0, findings });
});
