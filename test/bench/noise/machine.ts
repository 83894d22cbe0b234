import { Random } from "../../../src/search/random";

/** How many times slower the machine is, by the share of the run's measurements that it has taken. */
export const DRIFTS = {
  steady: () => 1,
  trend: (share: number) => 1 + 0.4 * share,
  step: (share: number) => (share < 0.5 ? 1 : 1.4),
  swell: (share: number) => 1.2 - 0.2 * Math.cos(4 * Math.PI * share),
};

/** Gives what a benchmark would print for true gains. `planned` is about how often it will be asked. */
export function noisyMachine(seed: number, noise: number, drift: keyof typeof DRIFTS, planned: number) {
  const random = new Random(seed, "noise");
  let taken = 0;
  return (gains: readonly number[]): Record<string, number> => {
    const level = 100 * DRIFTS[drift](taken++ / planned);
    return Object.fromEntries(
      gains.map((gain, axis) => [`ms${axis}`, level * Math.exp(noise * random.normal() - gain)]),
    );
  };
}

export function objectivesOf(count: number) {
  return Array.from({ length: count }, (_, axis) => ({ name: `ms${axis}`, direction: "min" }));
}
