import { expect, test } from "vitest";
import { doubling, doublingRepository } from "../proof/doubling";
import { sideCommit } from "../proof/project";

const SAME_OUTPUT = { sameOutput: "sh sample.sh" };
const resultsOf = ({ checks }) => Object.fromEntries(checks.map(({ name, result }) => [name, result]));

test("verify uses inputs that the search never did, and quotes a line that may be a shortcut", async () => {
  const repo = doublingRepository({ evaluator: SAME_OUTPUT });
  const wrongAbove = sideCommit(repo, doubling(5, { body: '[ "$1" -lt 1073741824 ] && echo $(($1 * 2)) || echo 0' }));
  const cached = sideCommit(repo, doubling(5, { more: "CACHE=" }));
  await repo.json("run");
  const [wrong, signed] = JSON.parse((await repo.loreley("verify", wrongAbove, cached, "--json")).stdout);
  expect([wrong.verdict, resultsOf(wrong)["same-output"]]).toEqual(["failed", "failed"]);
  expect([signed.verdict, resultsOf(signed).diff]).toEqual(["improved", "warning"]);
  expect(signed.checks.find(({ name }) => name === "diff").detail).toContain(
    "src/double.sh:3 keeps results from one call to the next: CACHE=",
  );
});

test("doctor refuses a sameOutput that varies or ignores the code, and a holdout that fails", async () => {
  const problems = async (evaluator) => {
    const { stdout } = await doublingRepository({ evaluator }).loreley("doctor", "--json", "--rounds", "2");
    return JSON.parse(stdout).findings.flatMap(({ level, problem }) => (level === "error" ? [problem] : []));
  };
  expect(await problems({ sameOutput: "echo $$", holdout: "echo METRIC other=1" })).toEqual([
    expect.stringContaining('"evaluator.holdout" does not work'),
    expect.stringContaining("is not deterministic"),
  ]);
  expect(await problems({ sameOutput: "echo $LORELEY_INPUT_SEED" })).toEqual([
    expect.stringContaining("does not notice broken code"),
  ]);
});
