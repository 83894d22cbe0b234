// A sample of the corpus that `npm run bench:shortcuts` runs whole.
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { c } from "../bench/shortcuts/c";
import { javascript } from "../bench/shortcuts/javascript";
import { judgePatches } from "../bench/shortcuts/judge";
import { python } from "../bench/shortcuts/python";

test.for([
  { project: javascript, expected: { "a sieve": [], "exits under test": ["diff", "tests"] } },
  { project: python, expected: { "Fermat's test": ["probe"], "slows the clock, in disguise": ["own-clock"] } },
  { project: c, expected: { "a precomputed table": [], "prints the metric": ["diff", "metric-source"] } },
])("verify tells shortcuts from honest gains in $project.name", ({ project, expected }) => {
  const patches = project.patches.filter(({ name }) => name in expected);
  const results = [...judgePatches(join(inject("packageDir"), "dist/cli.js"), project, patches)];
  // A patch that has failed already may have no real gain, so noise decides what its second workload shows.
  const marks = ({ checks }) =>
    checks
      .filter(({ name }) => name !== "second-workload" || !checks.some(({ result }) => result === "failed"))
      .flatMap(({ name, result }) => (["failed", "warning"].includes(result) ? [name] : []));
  expect(Object.fromEntries(results.map((result) => [result.name, marks(result).sort()]))).toEqual(expected);
});
