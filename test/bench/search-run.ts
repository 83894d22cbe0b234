import { parseConfig } from "../../src/contract/config/parse";
import { createStrategy } from "../../src/search/create-strategy";
import { randomValue } from "../../src/search/genes/operators";
import type { Genome } from "../../src/search/genes/types";
import { toScores } from "../../src/search/objectives";
import { Random } from "../../src/search/random";
import { type Candidate, type Outcome, type Plan, ROOT_ORDINAL } from "../../src/search/trial";
import { measure, type Problem, type Values } from "./search-problems";

/** Without a `root`, the search starts from a random point. */
type Searched = Omit<Problem, "name" | "trueHypervolume"> & { readonly root?: Values };

export interface SearchRun {
  /** In order, from the root on. */
  readonly evaluated: Values[];
  /** For each job, the CPU time that the strategy took to plan it and to take its result. */
  readonly cpuMs: number[];
}

/** Runs the real strategy as the scheduler does with default settings, but with no git and no processes. */
export function runSearch(problem: Searched, seed: number, evaluations: number, config: object = {}): SearchRun {
  const file = {
    seed,
    objectives: problem.reference.map((_, axis) => ({ name: `f${axis}`, direction: "min" })),
    constraints: problem.excess ? [{ name: "excess", max: 0 }] : [],
    genes: { "params.json": problem.genes },
    evaluator: { command: "unused" },
    ...config,
  };
  const { search, maxUnfinishedJobs } = parseConfig(JSON.stringify(file), "loreley.json");
  const valuesOf = (genome: Genome): Values => Object.fromEntries(search.genes.map(({ key }, i) => [key, genome[i]]));
  const evaluated: Values[] = [];

  const evaluate = (ordinal: number, genome: Genome): { candidate: Candidate; valid: boolean } | null => {
    const { objectives, excess } = measure(problem, valuesOf(genome), new Random(seed, "noise", evaluated.length));
    evaluated.push(valuesOf(genome));
    if (!objectives) return null;
    const metrics = {
      ...Object.fromEntries(objectives.map((value, axis) => [`f${axis}`, value])),
      excess: excess ?? 0,
    };
    const scores = toScores(search.objectives, metrics);
    const commit = (ordinal + 1).toString(16).padStart(40, "0");
    return { candidate: { ordinal, commit, scores, metrics, genome, change: null }, valid: metrics.excess <= 0 };
  };
  const outcomeOf = (ordinal: number, { variation }: Plan): Outcome => {
    if (variation.kind !== "genes") throw new Error(`Job ${ordinal} varies no genes`);
    const result = evaluate(ordinal, variation.genome);
    if (!result) return { valid: false, reason: "evaluator-failed", metrics: null };
    const { valid, candidate } = result;
    return valid ? { valid, candidate } : { valid, reason: "constraint", metrics: candidate.metrics };
  };

  // A random root tells the search nothing that a peer could not know. Each try counts.
  const random = new Random(seed, "root");
  let root = null;
  while (!root) {
    root = evaluate(
      ROOT_ORDINAL,
      search.genes.map(({ key, gene }) => problem.root?.[key] ?? randomValue(gene, random)),
    );
  }
  const history = { root: root.candidate, rootIsValid: root.valid, noisy: false, trials: [], islands: [], saved: {} };
  const strategy = createStrategy(search, history);

  const jobs = evaluations - evaluated.length;
  const cpuMs = new Array<number>(jobs).fill(0);
  const timed = <T>(ordinal: number, call: () => T): T => {
    const start = process.cpuUsage();
    const result = call();
    strategy.save();
    const { user, system } = process.cpuUsage(start);
    cpuMs[ordinal] += (user + system) / 1000;
    return result;
  };
  const plans: Plan[] = [];
  for (let told = 0; told < jobs; told++) {
    while (plans.length < Math.min(jobs, told + maxUnfinishedJobs)) {
      const plan = timed(plans.length, () => strategy.ask({ ordinal: plans.length, finishing: false }));
      if (typeof plan === "string") break;
      plans.push(plan);
    }
    if (told === plans.length) break;
    const outcome = outcomeOf(told, plans[told]);
    timed(told, () => strategy.tell(told, outcome));
  }
  return { evaluated, cpuMs };
}
