// Whole searches under noise: the real scheduler and strategy, and the worker's own choice of what to measure again.
import { parseConfig } from "../../../src/contract/config/parse";
import { Random } from "../../../src/search/random";
import { measureCandidate } from "../../../src/worker/measure";
import { commitOf, prepareSimulation, ROOT } from "../../support/simulation";
import { MACHINES } from "./verdicts";

const GENES = ["a", "b", "c", "d"];

/** `vary` gives a job's candidate and its true value, where the root's is 100. */
export const SEARCHES = {
  /** An agent's edit changes its base by -1% on average, with a deviation of 2%. A graft repeats an edit's effect. */
  "simulated agent": (seed) => ({
    jobs: 48,
    config: { agents: [{ type: "command", command: "simulated" }] },
    vary({ ordinal, plan: { base, variation } }, truths) {
      const random = new Random(seed, "edit", ordinal);
      const factor =
        variation.kind === "graft"
          ? truths.get(variation.to) / truths.get(variation.from)
          : 0.99 + 0.02 * random.normal();
      const value = truths.get(base) * factor;
      return { value, content: ordinal, change: Array.from({ length: 8 }, () => random.normal()) };
    },
  }),
  /** Four numbers whose best values, which lie somewhere else for each seed, are about 10% better than the root's. */
  genes(seed) {
    const random = new Random(seed, "optimum");
    const optimum = GENES.map(() => 0.2 + 0.6 * random.float());
    const height = (genome) => 1 - 0.1 * genome.reduce((sum, value, index) => sum + (value - optimum[index]) ** 2, 0);
    const rootGenome = GENES.map(() => 0);
    return {
      jobs: 48,
      config: { genes: { "p.json": Object.fromEntries(GENES.map((key) => [key, { type: "float", min: 0, max: 1 }])) } },
      rootGenome,
      vary: ({ plan: { variation } }) => ({
        value: (100 * height(variation.genome)) / height(rootGenome),
        content: variation.genome,
      }),
    };
  },
};

/** Gives the true value of the candidate that looks best at the end, and how many measurements the jobs took. */
async function simulateSearch(search, { seed, machine, noise, jobs, remeasures }) {
  const config = {
    seed,
    objectives: [{ name: "speed", direction: "max" }],
    ...search.config,
    budget: { jobs, agentCalls: jobs },
  };
  const resolved = parseConfig(JSON.stringify({ evaluator: { command: "simulated" }, ...config }), "loreley.json");
  const truths = new Map([[ROOT, 100]]);
  const dispatched = new Map();
  const work = (job) => {
    dispatched.set(job.ordinal, job);
    if (job.ordinal < 0) return { content: "root", genome: search.rootGenome, metrics: {} };
    const { value, ...found } = search.vary(job, truths);
    truths.set(commitOf(job, found.content), value);
    return { ...found, metrics: {} };
  };
  const simulation = await prepareSimulation({ config, work });

  let evaluations = 0;
  const slowdown = MACHINES[machine](new Random(seed, "noise"), noise);
  const { deliver } = simulation.fleet;
  simulation.fleet.deliver = async ({ result, ...report }) => {
    if (!result.measurement) return deliver({ ...report, result });
    const job = dispatched.get(report.ordinal);
    const measure = async () => {
      if (job.ordinal >= 0) evaluations++;
      const speed = truths.get(result.candidate.commit) / slowdown();
      return { measurement: { ...result.measurement, metrics: { speed } }, failure: null };
    };
    const bench = { checkout: { measure }, experiment: { config: resolved } };
    const { measurement } = await measureCandidate(bench, remeasures ? job : { ...job, remeasureAgainst: null }, {});
    return deliver({ ...report, result: { ...result, measurement } });
  };
  const { best } = (await simulation.run()).views.status();
  return { trueValue: truths.get(best.commit), evaluations };
}

/** The search that does not measure again gets a further job for each fresh measurement of the one that does. */
export async function compareSearches(name, { machine, noise, seed }) {
  const search = SEARCHES[name](seed);
  const again = await simulateSearch(search, { seed, machine, noise, jobs: search.jobs, remeasures: true });
  let once = { evaluations: 0 };
  // A duplicate takes no evaluation, so another takes its place.
  for (let jobs = 0; once.evaluations < again.evaluations; ) {
    jobs += again.evaluations - once.evaluations;
    once = await simulateSearch(search, { seed, machine, noise, jobs, remeasures: false });
  }
  return { again, once };
}
