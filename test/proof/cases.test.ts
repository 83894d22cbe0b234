import { expect, test } from "vitest";
import { caseRows } from "../../src/present/cases";
import { compareCases } from "../../src/proof/verify/checks/cases";
import { Random } from "../../src/search/random";
import { makeRepository } from "../support/repository";
import { NOISE, sideCommit } from "./project";

function casesRepository(evaluator = {}) {
  return makeRepository(
    {
      "bench.sh": `${NOISE}. ./times.sh\n`,
      "times.sh": 'echo "METRIC bench_ms.parse=$((100 + N)) bench_ms.print=900us"',
    },
    {
      objectives: [{ name: "bench_ms", direction: "min" }],
      evaluator: { command: "sh bench.sh", ...evaluator },
      agents: [{ type: "command", command: "true" }],
      budget: { jobs: 0 },
    },
  );
}

test("a case that the mean hides is named beside the verdict, in the root's unit", async () => {
  const repo = casesRepository();
  await repo.json("run");
  const commit = sideCommit(repo, { "times.sh": 'echo "METRIC bench_ms.parse=$((10 + N)) bench_ms.print=2.7ms"' });
  const { stdout } = await repo.loreley("verify", commit);
  expect(stdout).toMatch(/verified gain \(10 rounds\).*\. 1 of 2 cases is clearly slower: print \+200%\./);
  expect(stdout).toMatch(/case parse: \S+ -> \S+, -[\d.]+% \(-[\d.]+% to -[\d.]+%\)/);
  expect(stdout).toContain("cases: warning.");
  const report = (await repo.loreley("report", commit)).stdout;
  expect(report).toMatch(
    /\*\*Verified gain, with warnings\.\*\*.*\*\*1 of 2 cases is clearly slower: print \+200%\.\*\*/,
  );
  expect(report).toContain("| print | 0.9 | 2.7 | +200% | no spread seen | slower |");
});

test("a commit that drops a case fails, on the holdout too", async () => {
  const repo = casesRepository({ holdout: "sh ./bench.sh" });
  await repo.json("run");
  const commit = sideCommit(repo, { "times.sh": 'echo "METRIC bench_ms.print=900us"' });
  const [result] = JSON.parse((await repo.loreley("verify", commit, "--json")).stdout);
  expect(result).toMatchObject({ verdict: "failed", detail: expect.stringContaining('"parse"') });
});

test.each([3, 200])("among %i noisy cases the slow one is found, and the others are seldom blamed", (count) => {
  const random = new Random(count, "cases");
  const side = (factor) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, at) => [
        `bench_ms.${at}`,
        (at ? 1 : factor) * Math.exp(0.03 * random.normal()),
      ]),
    );
  const named = Array.from({ length: 40 }, () => {
    const rounds = Array.from({ length: 10 }, () => ({ root: side(1), candidate: { metrics: side(1.5) } }));
    return caseRows(compareCases(rounds, 0)).flatMap(({ name, finding }) => (finding === "slower" ? [name] : []));
  });
  expect(named.map(([first]) => first)).toEqual(named.map(() => "0"));
  expect(named.filter(({ length }) => length > 1).length).toBeLessThanOrEqual(2);
});
