// Verifies and challenges a study's three patches in one experiment that measures the held-out inputs.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { comparePairs, planLooks } from "../../../src/search";
import { loadExperiment } from "../../../src/views/load";
import { ExperimentWatch } from "../../../src/views/watch";
import { sh } from "./packages";
import { configOf, loreley } from "./steps";

const ROUNDS = 20;
const RECHECK_ROUNDS = 9;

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

/** Gives each patch its gain, which a failed verdict leaves out, and holds it to the probes that came after its own. */
export async function conclude({ dir }, { compare: { patches } }) {
  const cwd = join(dir, "judge");
  const watch = new ExperimentWatch(await loadExperiment(join(cwd, "loreley.json")));
  await watch.refresh();
  const { objectives } = watch.experiment.config.search;
  const design = planLooks(patches.length, ROUNDS, 1);
  const rules = { objectives, epsilon: 0, design, exactRounds: ROUNDS, isKnownToVary: () => true };
  const values = (metrics) => objectives.map(({ name }) => metrics[name]);
  const gainsOf = (wanted) => {
    const pairs = watch.state.facts.measurements
      .filter(({ commit, purpose }) => commit === wanted && purpose === "verify")
      .slice(-ROUNDS)
      .map(({ metrics, reference }) => ({ candidate: values(metrics), reference: values(reference.metrics) }));
    return comparePairs(pairs, rules)?.intervals ?? [];
  };
  const measured = patches.map((patch) => ({ ...patch, gains: gainsOf(patch.commit) }));
  const early = patches.slice(0, -1).flatMap(({ commit, verdict }) => (verdict === "failed" ? [] : [commit]));
  const again = early.length > 0 ? loreley(cwd, "verify", "--rounds", String(RECHECK_ROUNDS), ...early) : [];
  const refuted = again.filter(({ verdict }) => verdict === "failed");
  return { patches: measured.map((patch) => ({ ...patch, ...refuted.find(({ commit }) => commit === patch.commit) })) };
}

export function describe({ name, size, verdict, gains, checks }) {
  const changes = gains.map(({ baseline, change, low, high }) => {
    const percent = (difference) => `${((100 * difference) / baseline).toFixed(1)}%`;
    return `${percent(change)} (${percent(low)} to ${percent(high)})`;
  });
  const doubts = checks.filter(({ result }) => result === "failed" || result === "warning");
  return [
    `${name}: ${verdict}, ${changes.join(", ")}; ${size}`,
    ...doubts.map(({ name, result, detail }) => `  ${name}, ${result}: ${detail}`),
  ].join("\n");
}
