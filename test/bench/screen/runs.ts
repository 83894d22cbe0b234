// One simulated run of the real scheduler, with or without a screen. Gains are true ones, without the noise.

import { sum } from "../../../src/search/arrays";
import { hypervolume } from "../../../src/search/hypervolume";
import { Random } from "../../../src/search/random";
import { RUN_MS, simulate, simulatedConfig } from "../../support/simulation";
import { Library } from "../noise/library";
import { DRIFTS, objectivesOf } from "../noise/machine";
import { runSimulatedAgent } from "../policy/agent";
import { referenceOf } from "../tuning/gain";
import { tuningProblem } from "../tuning/problems";

const FULL_NOISE = 0.01;

/** A screen shows `slope` of a true change, is off by `bias` for each candidate, and adds `noise` to each run. */
export const SCREENS = {
  good: { slope: 0.8, bias: 0.01, noise: 0.03 },
  unrelated: { slope: 0, bias: 0.1, noise: 0.03 },
};

export interface Setting {
  readonly screen?: keyof typeof SCREENS;
  readonly drift?: keyof typeof DRIFTS;
  readonly repeats?: number;
}

/** `losses` are the logs of a candidate's true values over the root's. */
function evaluatorOf({ screen, drift = "steady" }: Setting, seed: number, progress: () => number) {
  const random = new Random(seed, "noise");
  return (candidate: unknown, losses: readonly number[], isScreen = false): Record<string, number> => {
    const { slope, bias, noise } = isScreen ? SCREENS[screen] : { slope: 1, bias: 0, noise: FULL_NOISE };
    const own = new Random(seed, "bias", JSON.stringify(candidate));
    const level = (isScreen ? 10 : 100) * DRIFTS[drift](progress());
    const values = losses.map((loss) => level * Math.exp(slope * loss + bias * own.normal() + noise * random.normal()));
    return Object.fromEntries(values.map((value, axis) => [`ms${axis}`, value]));
  };
}

function sectionOf({ screen, repeats }: Setting) {
  return { command: "simulated", repeats, screen: screen && "simulated screen" };
}

function timeOf({ measurements, screens }): number {
  return RUN_MS.full * measurements + RUN_MS.screen * screens;
}

/** The gain is the volume that the final front adds to the root's. */
export async function runTuning(name: string, setting: Setting, seed: number, jobs: number) {
  const problem = tuningProblem(name, seed);
  const genes = { "p.json": problem.genes };
  const keys = simulatedConfig({ objectives: objectivesOf(1), genes }).search.genes.map(({ key }) => key);
  const truthOf = (genome) => problem.objectives(Object.fromEntries(keys.map((key, slot) => [key, genome[slot]])));
  const root = keys.map((key) => problem.root[key]);
  const ofRoot = truthOf(root);
  let started = 0;
  const evaluate = evaluatorOf(setting, seed, () => started / jobs);
  const run = await simulate({
    config: {
      seed,
      objectives: objectivesOf(ofRoot.length),
      evaluator: sectionOf(setting),
      genes,
      budget: { jobs },
    },
    work({ ordinal, plan }) {
      started = Math.max(started, ordinal);
      const genome = plan.variation.genome ?? root;
      const losses = truthOf(genome)?.map((value, axis) => Math.log(value / ofRoot[axis]));
      if (!losses) return { content: genome, genome, failure: { reason: "check-failed", detail: "Simulated" } };
      return { content: genome, genome, metrics: (isScreen) => evaluate(genome, losses, isScreen) };
    },
  });
  const negated = (vector: number[]) => vector.map((value) => -value);
  const volumeOf = (points: number[][]) => hypervolume(points.map(negated), negated(referenceOf(problem)));
  const genomes = new Map(run.store.state.facts.candidates.map(({ commit, genome }) => [commit, genome]));
  const front = run.views.front().map(({ commit }) => truthOf(genomes.get(commit)));
  return { ...run, gain: volumeOf(front) - volumeOf([ofRoot]), time: timeOf(run.fleet) };
}

/** The gain is the log of the root's time over the best's. */
export async function runAgent(setting: Setting, seed: number, calls: number) {
  const library = new Library(seed, { calls, objectives: 1, isTangled: true });
  const evaluate = evaluatorOf(setting, seed, () => library.edits.size / calls);
  const measure = (program, isScreen) => evaluate(program, [-sum(library.gainsOf(program))], isScreen);
  const config = { seed, objectives: objectivesOf(1), evaluator: sectionOf(setting), budget: { agentCalls: calls } };
  const run = await runSimulatedAgent(Object.assign(library, { measure }), config, { processes: 4 });
  const gain = sum(library.gainsOf(run.programs.get(run.views.front()[0].commit)));
  return { ...run, library, gain, time: timeOf(run.fleet) };
}
