import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeRepository, until } from "../support/repository";
import { CONFIG, code, measured, NOISE, sideCommit, speedRepository } from "./project";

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

test("a part whose check never ends is given up, and stays with what it needs", async () => {
  const hangs = `${MAIN}[ -z "$BUG" ] || [ "$A1$B0" != 10 ] || sleep 600\n`;
  const repo = speedRepository({
    files: { ...sources(OFF, OFF, OFF), "src/main.sh": hangs },
    config: { budget: { jobs: 0 } },
  });
  await repo.json("run");
  const { parts } = await repo.json("shrink", sideCommit(repo, sources([0, 1, 0, 1], [1, 0, 0, 0], [1, 0, 0, 0])));
  expect(parts.map(({ path, failureWithout }) => [path, failureWithout])).toEqual([
    ["src/a.sh", null],
    ["src/a.sh", null],
    ["src/c.sh", "timeout"],
  ]);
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

test("each gene, key of a map and flag is a part, a rule holds, and the same parts give the same commit", async () => {
  const settings = (a, b, x, y, cc) => ({ "app/p.json": `${JSON.stringify({ a, b, m: { x, y }, cc })}\n` });
  const bench = `echo "METRIC speed=$(grep -o -e '"a":7' -e '"y":5' -e -flto p.json | wc -l)"\n`;
  const repo = makeRepository({ ...settings(1, 1, 1, 1, "-O2 -Wall -g"), "app/bench.sh": bench }, null);
  const gene = { type: "int", min: 0, max: 9 };
  const genes = {
    a: gene,
    b: gene,
    m: { type: "map", keys: ["x", "y"], of: gene },
    cc: { type: "flags", options: [["-O2", "-O3"], "-flto", "-g"] },
  };
  const config = { objectives: [CONFIG.objectives[0]], evaluator: { command: "sh bench.sh" }, budget: { jobs: 0 } };
  repo.configure({ ...config, genes: { "p.json": genes }, rules: ["a <= b"] }, "app/loreley.json");
  const inApp = (...args) => repo.json(...args, "--config", "app/loreley.json");
  await inApp("run");
  const commit = sideCommit(repo, settings(7, 8, 3, 5, "-O3 -Wall -flto"));
  const shrunk = await inApp("shrink", commit);
  expect([shrunk.hunksBefore, shrunk.parts.map(({ description }) => description)]).toEqual([
    7,
    ["a: 1 -> 7", "b: 1 -> 8", "cc -flto: off -> on", "m.y: 1 -> 5"],
  ]);
  expect(`${repo.git("show", `${shrunk.commit}:app/p.json`)}\n`).toBe(
    settings(7, 8, 1, 5, "-O2 -Wall -g -flto")["app/p.json"],
  );
  expect(await inApp("shrink", commit)).toMatchObject({ commit: shrunk.commit, evaluations: 0 });
  const { markdown } = await inApp("report", shrunk.commit);
  expect(markdown).toMatch(/^# Tune a, b, cc, m\n.*\| app\/p.json \| b \| 1 \| 8 \|/s);
});

test("under noise, Ctrl-C keeps the measurements, and the next call goes on from them", async () => {
  const hang = '[ "$(cat "$HOME/hang" 2>/dev/null)" != $(($(wc -l < "$HOME/measured"))) ] || sleep 600\n';
  const repo = speedRepository({ noise: NOISE + hang });
  await repo.json("run");
  const commit = sideCommit(repo, { ...code(150), "src/idle.sh": "# Nothing\n" });
  const before = measured(repo).length;
  writeFileSync(join(repo.env.HOME, "hang"), `${before + 15}`);
  const { child, exited } = repo.start(["shrink", commit]);
  await until(() => measured(repo).length === before + 15);
  child.kill("SIGINT");
  const { code: exitCode, stderr } = await exited;
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("The measurements so far are kept.")]);
  expect(stderr).toMatch(/0 of at most 300 evaluations, about .* left/);

  const shrunk = await repo.json("shrink", commit);
  expect(shrunk).toMatchObject({ hunksAfter: 1, isMinimal: true, parts: [{ path: "src/main.sh" }] });
  expect(shrunk.evaluations).toBeLessThan(16);
  const { low, high } = shrunk.againstOriginal.speed;
  expect([low < 0, high > 0]).toEqual([true, true]);
});

/** 18 ideas of two hunks each: a definition in one file, and its use in another. All but one gain. */
function ideas(isApplied) {
  const file = (name, line) =>
    Array.from({ length: 18 }, (_, idea) => `${isApplied ? line(idea) : ""}${`# ${name}${idea}\n`.repeat(8)}`).join("");
  return {
    "src/a.sh": file("a", (idea) => `gain_${idea}=${idea === 4 ? 0 : 100}\n`),
    "src/b.sh": file("b", (idea) => `SPEED=$((SPEED + \${gain_${idea}?}))\n`),
  };
}

test.each([
  ["under noise it stays in bundles", NOISE, 17, "added at the top, with 1 related hunk"],
  ["without noise each hunk then has its turn", undefined, 34, "added at the top"],
])("a large change loses its idle idea whole, and %s", async (_, noise, partCount, description) => {
  const files = { ...ideas(false), ...code(100, 10, ". ./src/a.sh; . ./src/b.sh\n") };
  const repo = speedRepository({ noise, files });
  await repo.json("run");
  const shrunk = await repo.json("shrink", sideCommit(repo, ideas(true)));
  expect(shrunk).toMatchObject({ hunksBefore: 36, hunksAfter: 34, isMinimal: true });
  expect((await repo.loreley("diff", shrunk.commit)).stdout).not.toContain("gain_4");
  expect(shrunk.parts).toHaveLength(partCount);
  expect(shrunk.parts[0].description).toBe(description);
});
