import { mean, sum } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";
import { simulate } from "../../support/simulation";
import { runSimulatedAgent } from "../policy/agent";
import { Library, type Program } from "./library";
import { type DRIFTS, noisyMachine, objectivesOf } from "./machine";

export const MEASUREMENTS_PER_CALL = 6;

export interface Setting {
  readonly calls: number;
  readonly objectives: number;
  readonly isTangled: boolean;
  /** How many pieces of code the tangled edits compete for. */
  readonly places?: number;
  readonly agentsAtOnce?: number;
  readonly noise: number;
  readonly drift: keyof typeof DRIFTS;
}

/** Loreley with default settings, and every passing edit of that run applied in order. Gains are true ones. */
export async function runDefaults(setting: Setting, seed: number) {
  const { calls, noise, drift, agentsAtOnce } = setting;
  const library = new Library(seed, setting);
  const machine = noisyMachine(seed, noise, drift, calls * MEASUREMENTS_PER_CALL);
  const world = Object.assign(library, { measure: (program: Program) => machine(library.gainsOf(program)) });
  const config = { seed, objectives: objectivesOf(setting.objectives), agentsAtOnce, budget: { agentCalls: calls } };
  const run = await runSimulatedAgent(world, config, { processes: 4, measurementMs: 100 });
  const everything = [...library.edits.keys()].reduce((program, call) => library.with(program, call) ?? program, []);
  return {
    ...run,
    library,
    gain: sum(library.gainsOf(run.programs.get(run.views.front()[0].commit))),
    everything: sum(library.gainsOf(everything)),
    attainable: library.attainable(),
    measurements: run.fleet.measurements,
  };
}

/**
 * Each call edits the champion, and the edit stays if it measures better. With `inPairs` half of the measurements go to
 * the champion; without, all go to the new edit, and the champion's earlier ones stand.
 */
export function runChampion(setting: Setting, seed: number, inPairs: boolean): number {
  const library = new Library(seed, setting);
  const machine = noisyMachine(seed, setting.noise, setting.drift, setting.calls * MEASUREMENTS_PER_CALL);
  const timeOf = (program: Program) => sum(Object.values(machine(library.gainsOf(program))).map(Math.log));
  const times = (count: number, measure: () => number) => mean(Array.from({ length: count }, measure));
  let champion = library.root;
  let toBeat = times(MEASUREMENTS_PER_CALL, () => timeOf(champion));
  for (let call = 0; call < setting.calls; call++) {
    const { program } = library.call(champion, call);
    if (!program) continue;
    const loss = inPairs
      ? times(MEASUREMENTS_PER_CALL / 2, () => timeOf(program) - timeOf(champion))
      : times(MEASUREMENTS_PER_CALL, () => timeOf(program)) - toBeat;
    if (loss < 0) [champion, toBeat] = [program, toBeat + loss];
  }
  return sum(library.gainsOf(champion));
}

/** Six genes, each with an optimum of its own; together they gain 40%. Gives the share of that which `best` holds. */
export async function runGenes(seed: number, noise: number, drift: keyof typeof DRIFTS, jobs: number) {
  const random = new Random(seed, "genes");
  const optima = Array.from({ length: 6 }, () => random.float());
  const root = optima.map(() => 0.5);
  const lossOf = (genome) => sum(optima.map((optimum, gene) => (genome[gene] - optimum) ** 2));
  const shareOf = (genome) => 1 - lossOf(genome) / lossOf(root);
  const machine = noisyMachine(seed, noise, drift, 2 * jobs);
  const genes = Object.fromEntries(optima.map((_, gene) => [`x${gene}`, { type: "float", min: 0, max: 1 }]));
  const { views, fleet, store } = await simulate({
    config: { seed, objectives: objectivesOf(1), genes: { "p.json": genes }, budget: { jobs } },
    work({ plan }) {
      const genome = plan.variation.genome ?? root;
      return { content: genome, genome, metrics: () => machine([-Math.log(0.6) * shareOf(genome)]) };
    },
  });
  const best = store.state.facts.candidates.find(({ commit }) => commit === views.front()[0].commit);
  return { share: shareOf(best.genome), measurements: fleet.measurements };
}
