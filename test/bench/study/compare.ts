// Verifies and challenges a study's three patches in one experiment that measures the held-out inputs.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sh } from "./packages";
import { configOf, loreley } from "./steps";

const ROUNDS = 20;

export function compare({ library, dir }, done) {
  const cwd = join(dir, "judge");
  const config = configOf(dir);
  const heldOut = `'${join(dir, "held-out")}'`;
  const onHeldOut = (line) => config.evaluator.command.replace(library.benchmark, line(heldOut));
  const evaluator = { ...config.evaluator, command: onHeldOut(library.measure), sameOutput: onHeldOut(library.print) };
  writeFileSync(join(cwd, "loreley.json"), JSON.stringify({ ...config, evaluator, budget: { jobs: 0 } }, null, 2));
  sh(cwd, "git fetch -q ../loreley '+refs/*:refs/study/*' && git fetch -q ../alone +main:alone");

  const patches = Object.entries({
    Loreley: done.optimize.commit,
    "The agent alone": done.alone.commit,
    "Every edit together": done.together.commit,
  }).filter(([, commit]) => commit !== null);
  // `verify` needs an experiment that has measured its root.
  loreley(cwd, "run");
  const verifications = loreley(cwd, "verify", "--rounds", String(ROUNDS), ...patches.map(([, commit]) => commit));
  return {
    patches: patches.map(([name, commit]) => ({
      name,
      size: sh(cwd, `git diff --shortstat main ${commit}`).trim(),
      ...verifications.find((verification) => verification.commit === commit),
    })),
  };
}

export function describe({ name, size, verdict, objectives, checks }) {
  const gains = Object.values(objectives).map(({ baseline, change, low, high }) => {
    const percent = (difference) => `${((100 * difference) / baseline).toFixed(1)}%`;
    return `${percent(change)} (${percent(low)} to ${percent(high)})`;
  });
  const doubts = checks.filter(({ result }) => result !== "passed");
  return [
    `${name}: ${verdict}, ${gains.join(", ")}; ${size}`,
    ...doubts.map(({ name, result, detail }) => `  ${name}, ${result}: ${detail}`),
  ].join("\n");
}
