import { expect, test } from "vitest";
import { proposeEvaluator } from "../../src/setup/optimize/propose-config";
import { enter } from "../evaluation/open";
import { makeRepository } from "../support/repository";

test.for([
  [undefined, 1],
  [48, 1],
  [49, 2],
  [200, 5],
])("a budget of %s calls is spent by %i agents at once", async ([calls, agentsAtOnce]) => {
  const repo = makeRepository({ "bench.sh": "" });
  enter(repo);
  const agent = { type: "command", command: "true" };
  const wish = { command: "sh bench.sh", check: "true", agent, sandbox: false, calls };
  expect(await proposeEvaluator(repo.dir, wish)).toMatchObject({ agentsAtOnce });
});
