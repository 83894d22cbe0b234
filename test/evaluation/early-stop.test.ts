import { expect, test } from "vitest";
import { makeRepository } from "../support/repository";

function repositoryWith(files, evaluator, values, name = "ms") {
  return makeRepository(
    { "p.env": `X=${values[0]}\n`, ...files },
    {
      objectives: [{ name, direction: "min" }],
      evaluator,
      genes: { "p.env": { X: { type: "choice", values } } },
      budget: { jobs: values.length - 1 },
    },
  );
}

test("only the candidates that pass the screen get the full benchmark", async () => {
  const repo = repositoryWith(
    { "bench.sh": '. ./p.env; echo "$1 $X" >> "$LORELEY_WORKSPACE/../ran"; echo "METRIC ms=$((X * $1))"\n' },
    { command: "sh bench.sh 100", screen: "sh bench.sh 1" },
    [20, 10, 90],
  );
  const { best, jobs } = await repo.json("run", "--processes", "1");
  expect(best.objectives.ms).toBe(1000);
  expect(jobs).toMatchObject({ succeeded: 1, skipped: 1 });
  expect(repo.read("../ran")).toContain("1 90\n");
  expect(repo.read("../ran")).not.toContain("100 90\n");
});

test("a screen that lacks the objective is refused at the start, by its key", async () => {
  const repo = repositoryWith({}, { command: "echo METRIC ms=1", screen: "echo METRIC other=1" }, [1, 2]);
  const { code, stderr } = await repo.loreley("run");
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/"evaluator.screen".*"ms"/);
  expect((await repo.loreley("doctor")).stdout).toMatch(/error +In "evaluator.screen".*"ms"/);
});

test("a timed command is ended long before its timeout when it takes many times the root's time", async () => {
  const repo = repositoryWith({}, { command: ". ./p.env; sleep $X" }, [0, 600], "wall_ms");
  await repo.json("run", "--processes", "1");
  const [{ reason, detail }] = await repo.json("jobs");
  expect([reason, detail]).toEqual(["screened-out", expect.stringContaining("many times longer than the root")]);
});
