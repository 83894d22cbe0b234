// Verifications of simulated candidates, through the code that `loreley verify` runs.
import { Random } from "../../../src/search/random";
import { compareInPairs, DEFAULT_MAX_ROUNDS, planLooks } from "../../../src/search/statistics/comparison";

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

/** One `verify` of several candidates. The first has `gain` on the first objective; nothing else differs from the root. */
export async function simulateVerify({ seed, machine, candidates, objectives: count, gain }) {
  const objectives = OBJECTIVES.slice(0, count);
  const errors = objectives.map(({ name }) =>
    MACHINES[machine](new Random(seed, machine, name, candidates, gain), NOISE),
  );
  const measure = (truth) => async () => errors.map((error, index) => (index === 0 ? truth : 100) * error());
  const results = [];
  for (let candidate = 0; candidate < candidates; candidate++) {
    results.push(
      await compareInPairs({
        objectives,
        epsilon: 1e-9,
        design: planLooks(candidates * count, DEFAULT_MAX_ROUNDS),
        exactRounds: null,
        random: new Random(seed, "order", machine, candidate),
        reference: measure(100),
        candidate: measure(candidate === 0 ? 100 * (1 + gain) : 100),
      }),
    );
  }
  return results;
}

export const claimsGain = ({ verdict }) => verdict === "improved" || verdict === "trade-off";
