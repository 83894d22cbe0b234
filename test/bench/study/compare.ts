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
  writeFileSync(join(cwd, "loreley.json"), JSON.stringify({ ...config, evaluator }, null, 2));
  sh(cwd, "git fetch -q ../loreley '+refs/*:refs/study/*' && git fetch -q ../alone +main:alone");

  const patches = Object.entries({
    Loreley: done.optimize.commit,
    "The agent alone": done.alone.commit,
    "Every edit together": done.together.commit,
  }).filter(([, commit]) => commit !== null);
  const { candidates } = loreley(cwd, "verify", "--rounds", String(ROUNDS), ...patches.map(([, commit]) => commit));
  return {
    patches: patches.map(([name, commit]) => ({
      name,
      size: sh(cwd, `git diff --shortstat main ${commit}`).trim(),
      ...candidates.find((candidate) => candidate.commit === commit),
    })),
  };
}

export function describe({ name, size, verdict, objectives, checks }) {
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const gains = Object.values(objectives).map(
    ({ change, low, high }) => `${percent(change)} (${percent(low)} to ${percent(high)})`,
  );
  const doubts = checks.filter(({ result }) => result !== "passed");
  return [
    `${name}: ${verdict}, ${gains.join(", ")}; ${size}`,
    ...doubts.map(({ name, result, detail }) => `  ${name}, ${result}: ${detail}`),
  ].join("\n");
}
