import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { TUNING, tuningRepository } from "../support/repository";

async function failure(repo, args, options?) {
  const { code, stdout, stderr } = await repo.start([...args, "--json"], options).exited;
  const { error, ...rest } = JSON.parse(stdout);
  const { file, line, column } = error.place ?? {};
  const pointsAt =
    file &&
    readFileSync(file, "utf8")
      .split("\n")
      [line - 1].slice(column - 1);
  return { exit: code, ...error, pointsAt, rest, stderr };
}

test("a wrong call is an error in JSON too, and shows no password", async () => {
  const wrong = await failure(tuningRepository(), ["status", "--queu=redis://:secret@host"]);
  expect(wrong).toMatchObject({ exit: 2, code: "bad-call", message: expect.stringContaining("unknown option") });
  expect(wrong.stderr).toContain(wrong.message);
  expect(JSON.stringify(wrong)).not.toContain("secret");
});

test("a bug is an error in JSON too, with its stack on standard error", async () => {
  const repo = tuningRepository({}, { "fault.cjs": 'setImmediate(() => { throw new TypeError("planted"); });' });
  const bug = await failure(repo, ["status"], { env: { NODE_OPTIONS: "--require ./fault.cjs" } });
  expect(bug).toMatchObject({ exit: 1, code: "bug", message: "planted" });
  expect(bug.stderr).toContain("fault.cjs:1");
});

test.for([
  ["a misspelt key", { budget: { job: 3 } }, 2, "bad-config", ["budget", "job"], '"job": 3'],
  [
    "a missing gene",
    { genes: { "params.env": { Z: { type: "bool" } } } },
    2,
    "bad-gene",
    ["genes", "params.env", "Z"],
    '"Z": {',
  ],
  [
    "a worker's setback",
    { genes: {}, agents: [{ type: "command", command: "exit 77" }] },
    1,
    "not-logged-in",
    ["agents", 0],
    "{",
  ],
])("%s has its place in the config", async ([, config, exit, code, key, pointsAt]) => {
  const error = await failure(tuningRepository(config), ["run", "--processes", "1"]);
  expect(error).toMatchObject({ exit, code, place: { key }, pointsAt });
  expect(error.stderr).toContain(error.remedy);
});

test("a root that cannot be measured names its cause, beside the run's status", async () => {
  const repo = tuningRepository({ objectives: [TUNING.config.objectives[0], { name: "cots", direction: "min" }] });
  const misspelt = await failure(repo, ["run", "--processes", "1"]);
  expect(misspelt).toMatchObject({ code: "evaluation-failed", pointsAt: '"name": "cots",', rest: { state: "failed" } });
  expect(misspelt.remedy).not.toMatch(/commit/i);

  repo.write({ "bench.js": "" });
  repo.configure({ ...TUNING.config, evaluator: { command: "node bench.js" } });
  const uncommitted = await failure(repo, ["run", "--processes", "1"]);
  expect(uncommitted.message).toMatch(/is not committed: bench.js.$/);
});

test("the docs give every code with its exit code", () => {
  const codes = [...readFileSync("src/contract/errors.ts", "utf8").matchAll(/^ {2}"?([a-z-]+)"?: ([12]),$/gm)];
  const rows = [...readFileSync("docs/command-line.md", "utf8").matchAll(/^\| (`.*`) \| ([12]) \|/gm)];
  const documented = rows.flatMap(([, names, exit]) => names.split(", ").map((name) => `${name} ${exit}`));
  expect(codes.length).toBeGreaterThan(20);
  expect(documented.sort()).toEqual(codes.map(([, name, exit]) => `\`${name}\` ${exit}`).sort());
});
