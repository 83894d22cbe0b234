// Compares the default policy, run by the real scheduler, with two plain loops. The agent and the repository are
// simulated. Usage: npm run bench:policy [-- SEEDS]

import { mean, sum } from "../../src/search/arrays";
import { Random } from "../../src/search/random";
import { runSimulatedAgent } from "./policy/agent";
import { diffOf, edit, graft, LANDSCAPES, type Landscape, type Program, ROOT, scoresOf } from "./policy/landscapes";

const AGENT_CALLS = 48;
const PROCESSES = 4;
const MEDIAN_CALL_MS = 1000;
const EVALUATION_MS = 200;
/** The least share of the champion's gain that the defaults must reach on the first landscape. */
const TARGET_SHARE = 0.9;

interface Run {
  readonly gain: number;
  readonly evaluations: number;
  readonly elapsedMs: number;
}

/** Every policy's nth call gets the same random numbers, so that luck cancels out of a comparison. */
function callAgent(landscape: Landscape, base: Program, seed: number, call: number) {
  const random = new Random(seed, "call", call);
  const callMs = MEDIAN_CALL_MS * Math.exp(0.5 * random.normal());
  return { program: edit(landscape, base, random), durationMs: callMs };
}

/** With `climbs`, each call edits the best program so far, by the sum of its scores; without, the root. */
function plainLoop(landscape: Landscape, seed: number, climbs: boolean): Run {
  const scores = [scoresOf(landscape, ROOT)];
  const busyMs = Array(climbs ? 1 : PROCESSES).fill(0);
  let base = ROOT;
  for (let call = 0; call < AGENT_CALLS; call++) {
    const { program, durationMs } = callAgent(landscape, base, seed, call);
    busyMs[busyMs.indexOf(Math.min(...busyMs))] += durationMs + (program ? EVALUATION_MS : 0);
    if (!program) continue;
    scores.push(scoresOf(landscape, program));
    if (climbs && sum(scoresOf(landscape, program)) > sum(scoresOf(landscape, base))) base = program;
  }
  return { gain: landscape.gain(scores), evaluations: scores.length - 1, elapsedMs: Math.max(...busyMs) };
}

async function defaults(landscape: Landscape, seed: number): Promise<Run> {
  const names = Array.from({ length: landscape.objectives }, (_, objective) => `score${objective}`);
  const world = {
    root: ROOT,
    call: (base, call) => callAgent(landscape, base, seed, call),
    merge: graft,
    passesCheck: () => true,
    measure: (program) => Object.fromEntries(scoresOf(landscape, program).map((score, index) => [names[index], score])),
    diffOf,
  };
  const objectives = names.map((name) => ({ name, direction: "max" }));
  const options = { processes: PROCESSES, measurementMs: EVALUATION_MS };
  const { views, fleet, clock, calls } = await runSimulatedAgent(world, { seed, objectives }, options);
  if (calls > AGENT_CALLS) throw new Error(`Seed ${seed} made ${calls} agent calls`);
  return {
    gain: landscape.gain(views.front().map((member) => names.map((name) => member.objectives[name]))),
    evaluations: fleet.evaluated.filter((ordinal) => ordinal >= 0).length,
    elapsedMs: clock.now(),
  };
}

/** The ratio of two means over the same seeds, and its standard error. */
function shareOf(runs: readonly Run[], champions: readonly Run[]) {
  const scale = mean(champions.map(({ gain }) => gain));
  const share = mean(runs.map(({ gain }) => gain)) / scale;
  const residuals = runs.map(({ gain }, seed) => (gain - share * champions[seed].gain) ** 2);
  return { share, error: Math.sqrt(mean(residuals) / runs.length) / scale };
}

async function main() {
  const seeds = [...Array(Number(process.argv[2] ?? 100)).keys()];
  console.log(`A simulated agent, ${AGENT_CALLS} calls, means of ${seeds.length} seeds; ± is one standard error.\n`);
  console.log("| Landscape | Policy | Gain | Share of the champion's | Evaluations | Share of its time |");
  console.log("| --- | --- | --- | --- | --- | --- |");
  for (const landscape of LANDSCAPES) {
    const champions = seeds.map((seed) => plainLoop(landscape, seed, true));
    const ours: Run[] = [];
    for (const seed of seeds) ours.push(await defaults(landscape, seed));
    const policies = {
      "Sequential champion": champions,
      "Independent edits": seeds.map((seed) => plainLoop(landscape, seed, false)),
      Defaults: ours,
    };
    for (const [policy, runs] of Object.entries(policies)) {
      const { share, error } = shareOf(runs, champions);
      const meanOf = (key: keyof Run, of = runs) => mean(of.map((run) => run[key]));
      const cells = [
        meanOf("gain").toFixed(1),
        runs === champions ? "1" : `${share.toFixed(2)} ± ${error.toFixed(2)}`,
        meanOf("evaluations").toFixed(0),
        (meanOf("elapsedMs") / meanOf("elapsedMs", champions)).toFixed(2),
      ];
      console.log(`| ${[landscape.name, policy, ...cells].join(" | ")} |`);
    }
    if (landscape === LANDSCAPES[0] && shareOf(ours, champions).share < TARGET_SHARE) {
      console.error(`The defaults miss the target of ${TARGET_SHARE}.`);
      process.exitCode = 1;
    }
  }
}

main();
