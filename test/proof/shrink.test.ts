import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeRepository } from "../support/repository";
import { CONFIG, code, measured, sideCommit, speedRepository } from "./project";

/** Four lines that are far enough apart to be four hunks. */
const spaced = (name, values) =>
  values.map((value, index) => `${name}${index}=${value}\n${`# ${name}${index}\n`.repeat(8)}`).join("");
const sources = (a, b, c) => ({ "src/a.sh": spaced("A", a), "src/b.sh": spaced("B", b), "src/c.sh": spaced("C", c) });
const [OFF, ON] = [Array(4).fill(0), Array(4).fill(1)];

/** A1 adds 10. A3 adds 20, but fails the check without C0. */
const MAIN =
  ". ./src/a.sh; . ./src/b.sh; . ./src/c.sh\nSPEED=$((100 + 10 * A1 + 20 * A3))\nSIZE=10\n[ $A3 -le $C0 ] || BUG=1\n";
const SUMMARY = "Cache <img src=x> the [index](http://example.com) | for @all\n\n# Approved";

test("an agent's 12 hunks shrink to the 3 that matter, and every command takes the result", async () => {
  const repo = speedRepository({
    files: { ...sources(OFF, OFF, OFF), "src/main.sh": MAIN },
    config: { budget: { jobs: 1 } },
  });
  const edit = 'for f in a b c; do sed "s/=0/=1/" src/$f.sh > next; mv next src/$f.sh; done';
  writeFileSync(join(repo.env.HOME, "agent.sh"), `${edit}\necho '${SUMMARY}'\n`);
  const { root, best } = await repo.json("run", "--processes", "1");

  const before = measured(repo).length;
  const shrunk = await repo.json("shrink", "best");
  const tried = measured(repo).slice(before);
  expect(tried).toEqual([...new Set(tried)]);
  expect(shrunk).toMatchObject({
    original: best.commit,
    hunksBefore: 12,
    hunksAfter: 3,
    isMinimal: true,
    objectives: { speed: 130, size: 10 },
    parts: [
      { path: "src/a.sh", description: "line 10", contribution: { speed: 10, size: 0 } },
      { path: "src/a.sh", description: "line 28", contribution: { speed: 20, size: 0 } },
      { path: "src/c.sh", description: "line 1", contribution: null, failureWithout: "check-failed" },
    ],
  });
  repo.git("gc", "--quiet", "--prune=now");
  expect(repo.git("log", "--format=%P", "-1", shrunk.commit)).toBe(root);
  expect((await repo.loreley("diff", shrunk.commit)).stdout.match(/^\+\w.*/gm)).toEqual(["+A1=1", "+A3=1", "+C0=1"]);

  const unverified = await repo.json("report", shrunk.commit);
  expect([unverified.verdict, unverified.markdown]).toEqual([null, expect.stringContaining("**Unverified.**")]);
  expect(await repo.json("verify", shrunk.commit)).toMatchObject([{ verdict: "improved" }]);
  const report = (await repo.loreley("report", shrunk.commit)).stdout;
  expect(report).toContain("| speed (higher is better) | 100 | 130 | +30.0% | exact | better |");
  expect(report).toContain("Cache \\<img src=x\\> the \\[index\\]");
  expect(report).not.toMatch(/Unverified|^# Approved|@all|http:\/\//m);
  expect(report).toMatch(/ran 1 job in .*, with 1 agent call of unknown cost/);
  expect(report).toContain("```sh\nsh check.sh\nsh bench.sh\n```");

  expect(await repo.json("branch", shrunk.commit, "small")).toMatchObject({ commit: shrunk.commit });
  expect(await repo.json("apply", shrunk.commit)).toMatchObject({ files: ["src/a.sh", "src/c.sh"] });
});

test("a budget ends the shrinking early, with a commit that is still as good", async () => {
  const repo = speedRepository({ files: { ...sources(OFF, OFF, OFF), "src/main.sh": MAIN } });
  await repo.json("run");
  const before = measured(repo).length;
  const shrunk = await repo.json("shrink", sideCommit(repo, sources(ON, ON, ON)), "--max-evaluations", "6");
  expect(shrunk).toMatchObject({ evaluations: 6, isMinimal: false, hunksAfter: 8, objectives: { speed: 130 } });
  expect(measured(repo).length - before).toBeLessThanOrEqual(6);

  expect(await repo.loreley("shrink", sideCommit(repo, sources(OFF, ON, OFF)))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no part of the change is worth keeping"),
  });
  expect(await repo.loreley("shrink", sideCommit(repo, code(300, 101)))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("above its limit"),
  });
});

test("genes that share a line are parts of their own, and the same parts give the same commit", async () => {
  const gene = { type: "int", min: 0, max: 9 };
  const repo = makeRepository(
    { "app/p.json": '{"a":1,"b":1,"c":1}\n', "app/bench.sh": 'echo "METRIC speed=$(cut -c12 p.json)"\n' },
    null,
  );
  const config = { objectives: [CONFIG.objectives[0]], evaluator: { command: "sh bench.sh" }, budget: { jobs: 0 } };
  repo.configure({ ...config, genes: { "p.json": { a: gene, b: gene, c: gene } } }, "app/loreley.json");
  const inApp = (...args) => repo.json(...args, "--config", "app/loreley.json");
  await inApp("run");
  const commit = sideCommit(repo, { "app/p.json": '{"a":2,"b":7,"c":3}\n' });
  const shrunk = await inApp("shrink", commit);
  expect(shrunk).toMatchObject({ hunksBefore: 3, parts: [{ path: "app/p.json", description: "b: 1 -> 7" }] });
  expect(repo.git("show", `${shrunk.commit}:app/p.json`)).toBe('{"a":1,"b":7,"c":1}');
  expect((await inApp("shrink", commit)).commit).toBe(shrunk.commit);
  expect((await inApp("report", shrunk.commit)).markdown).toMatch(/^# Tune b\n.*\| app\/p.json \| b \| 1 \| 7 \|/s);
});
