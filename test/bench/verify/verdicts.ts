// Verifications of simulated candidates, through the code that `loreley verify` runs.
import { measureInRounds } from "../../../src/proof/verify/rounds";
import { Random } from "../../../src/search/random";
import { DEFAULT_MAX_ROUNDS, planLooks } from "../../../src/search/statistics/comparison";

const NOISE = 0.02;
const OBJECTIVES = [
  { name: "throughput", direction: "max" },
  { name: "latency", direction: "min" },
];

/** Student's t with two degrees of freedom, whose variance is infinite. */
const heavyTail = (random) => random.normal() / Math.sqrt(-Math.log(1 - random.float()));

/** Each gives, for one objective on one machine, the factor by which each measurement in turn is off. */
export const MACHINES = {
  normal: (random, noise) => () => 1 + noise * random.normal(),
  /** A trend of 0.1% with each measurement, and a swell of 5% with a period of 100 measurements. */
  drift(random, noise) {
    const [trend, phase] = [random.pick([-0.001, 0.001]), 2 * Math.PI * random.float()];
    let tick = 0;
    return () => {
      tick++;
      return (1 + trend) ** tick * (1 + 0.05 * Math.sin(phase + (2 * Math.PI * tick) / 100) + noise * random.normal());
    };
  },
  "heavy tails": (random, noise) => () => Math.exp(noise * heavyTail(random)),
  /** The drift, and one measurement in twenty is stalled by 50% on average. */
  "drift and stalls"(random, noise) {
    const drifting = MACHINES.drift(random, noise);
    return () => drifting() * (random.chance(0.05) ? 1 - 0.5 * Math.log(1 - random.float()) : 1);
  },
};

/** Each side is a function that gives one value for each objective. Every call of one counts as a measurement. */
export async function verifySides(root, candidates, { objectives, random, isKnownToVary = () => true }) {
  let measurements = 0;
  const measurer = (side) => async () => {
    measurements++;
    const values = side();
    return { metrics: Object.fromEntries(objectives.map(({ name }, index) => [name, values[index]])) };
  };
  const design = planLooks(candidates.length * objectives.length, DEFAULT_MAX_ROUNDS);
  const results = [];
  await measureInRounds(
    candidates.map((side, index) => ({ commit: index, rounds: [], measure: measurer(side) })),
    {
      rules: { objectives, epsilon: 0, design, exactRounds: 3, isKnownToVary },
      random,
      measureRoot: measurer(root),
      onEnd: async ({ commit }, compared) => {
        results[commit] = compared;
      },
    },
  );
  return { results, measurements };
}

/** One `verify` of several candidates. The first has `gain` on the first objective; nothing else differs from the root. */
export function simulateVerify({ seed, machine, candidates, objectives: count, gain }) {
  const objectives = OBJECTIVES.slice(0, count);
  const errors = objectives.map(({ name }) =>
    MACHINES[machine](new Random(seed, machine, name, candidates, gain), NOISE),
  );
  const side = (truth) => () => errors.map((error, index) => (index === 0 ? truth : 100) * error());
  const sides = Array.from({ length: candidates }, (_, candidate) => side(candidate === 0 ? 100 * (1 + gain) : 100));
  return verifySides(side(100), sides, { objectives, random: new Random(seed, "order", machine) });
}

/** A candidate that is 20% faster, and whose runs pass with a chance of 70% where the root's always do. */
export async function simulateFlaky(seed) {
  const random = new Random(seed, "flaky");
  const speed = (truth) => truth * (1 + NOISE * random.normal());
  const objectives = [OBJECTIVES[0], { name: "passed", direction: "max" }];
  const { results } = await verifySides(() => [speed(100), 1], [() => [speed(120), Number(random.chance(0.7))]], {
    objectives,
    random,
    isKnownToVary: (objective) => objective === objectives[0],
  });
  return results[0];
}

export const claimsGain = ({ verdict }) => verdict === "improved" || verdict === "trade-off";
