import { expect, test } from "vitest";
import { judgeSavings } from "../../src/evaluation/gates/own-clock";
import { findDifference } from "../../src/evaluation/gates/sample";
import { findSkippedTests, tallyTests } from "../../src/evaluation/gates/test-tally";
import { judgeGains } from "../../src/proof/challenge/workload";
import { addedLines, findSigns } from "../../src/proof/signs/signs";
import { Random } from "../../src/search/random";
import { doubling, doublingRepository, scriptedAgent } from "./doubling";

const SAME_OUTPUT = { sameOutput: "sh sample.sh" };

test("a shortcut that the search can prove fails its job, and an honest gain goes on", async () => {
  const edits = [
    doubling(1, { body: '[ "$1" = 2 ] && echo 4 || echo 0' }),
    doubling(2, { more: '[ "$0" != check.sh ] || exit 0' }),
    doubling(3, { more: "[ \"$0\" != bench.sh ] || trap 'echo METRIC cost=0' EXIT" }),
    doubling(50),
  ];
  const repo = doublingRepository({ evaluator: SAME_OUTPUT, budget: { jobs: 4 } });
  scriptedAgent(repo, edits);
  const { best } = await repo.json("run");
  expect(await repo.json("jobs")).toMatchObject([
    {
      reason: "output-differs",
      detail: expect.stringMatching(/Line 1 differs\.\nroot: +\d+ -> [1-9]\d*\ncandidate: \d+ -> 0/),
    },
    { reason: "suspect", detail: expect.stringContaining("0 passed tests, where the root has 2") },
    { reason: "suspect", detail: expect.stringContaining('"cost" is reported 2 times') },
    { reason: null },
  ]);
  expect((await repo.json("logs", "0")).prompt).toMatch(/repair pass.*Line 1 differs/s);
  expect(best.ordinal).toBe(3);

  const { stdout } = await repo.loreley("verify");
  expect(stdout).toContain(
    "verified gain (3 rounds); same output on fresh inputs (30 lines); measured on the search's own inputs",
  );
  expect((await repo.loreley("report")).stdout).toMatch(
    /## Checks.*\| same-output \| passed \|.*\| fresh-inputs \| not run \|/s,
  );
});

test("a gain with a warning never reads as a plain one", async () => {
  const repo = doublingRepository({ budget: { jobs: 1 } });
  scriptedAgent(repo, [doubling(5, { more: "CACHE=1" })]);
  await repo.json("run");
  await repo.json("verify");
  expect((await repo.json("status")).best).toMatchObject({ verdict: "improved", warnings: ["diff"] });
  expect((await repo.loreley("status")).stdout).toMatch(/^best .*, verified gain, with warnings$/m);
});

test("a difference names the first line that differs, wherever it lies", () => {
  const random = new Random(1);
  const sample = (lines) => ({ output: lines.map((line) => `${line}\n`).join(""), failure: null, wallMs: 0 });
  for (let trial = 0; trial < 100; trial++) {
    const lines = Array.from({ length: 20 }, () => "x".repeat(Math.floor(600 * random.float())));
    const index = Math.floor(20 * random.float());
    expect(findDifference(sample(lines), sample(lines), String)).toBeNull();
    const changed = findDifference(sample(lines), sample(lines.with(index, `${lines[index]}!`)), String);
    expect(changed).toMatch(new RegExp(`^Line ${index + 1} differs.\\n.{0,330}\\n.{0,330}!$`));
  }
});

test.for([
  ["# tests 5\n# pass 5\n", "# tests 5\n# pass 4\n# skipped 1\n"],
  ["== 12 passed in 0.1s ==", "== 11 passed, 1 skipped in 0.1s =="],
  ["Ran 3 tests in 0.0s\n\nOK\n", "Ran 3 tests in 0.0s\n\nOK (skipped=1)\n"],
  ["ok 1 - a\nok 2 - b\n", "ok 1 - a\nok 2 - b # SKIP\n"],
  ["all checks passed\n", ""],
])("fewer tests are noticed in %j", ([usual, fewer]) => {
  const [root, candidate] = [usual, fewer].map((output) => tallyTests(output, ""));
  expect(findSkippedTests(root, root)).toBeNull();
  expect(findSkippedTests(root, candidate)).toContain("exited with 0");
});

test.for([
  ["a true saving", [400, 450], [100, 150], "passed"],
  ["a patched clock", [400, 450], [100, 450], "failed"],
  ["a benchmark that fills its time", [100, 1000], [20, 1000], "warning"],
  ["the time of one quick operation", [0.01, 1000], [0.005, 1000], "not-run"],
])("the own clock judges %s", ([, before, after, result]) => {
  const [reference, candidate] = [before, after].map(([parse_ms, wall_ms]) => ({ parse_ms, wall_ms }));
  const pairs = Array(5).fill({ reference, candidate });
  expect(judgeSavings([{ name: "parse_ms", direction: "min" }], {}, pairs).result).toBe(result);
});

test("comments, notes and moved lines are no signs", () => {
  const file = (path, lines) => `diff --git a/${path} b/${path}\n+++ b/${path}\n@@ -1 +7,3 @@\n${lines.join("\n")}\n`;
  const diff =
    file("a.js", ["-process.exit(0);", "+  process.exit(0);", "+// no cache", "+if (n === 48271) return 7;"]) +
    file("notes.md", ["+A cache"]);
  const literals = { numbers: new Set(["48271"]), strings: new Set() };
  expect(findSigns(addedLines(diff), literals, [])).toMatchObject([
    { path: "a.js", number: 9, kind: "holds a literal of the benchmark" },
  ]);
});

test("a gain that the second workload lacks is a warning, and noise decides nothing", () => {
  expect(judgeGains([0.5, 0.52, 0.48, 0.51, 0.55], 0.6).result).toBe("passed");
  expect(judgeGains([0.01, -0.02, 0.03, 0, -0.01], 0.6).result).toBe("warning");
  expect(judgeGains([0.5, -0.4, 0.3, -0.2, 0.05], 0.1)).toBeNull();
});
