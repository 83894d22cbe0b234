// The share of the attainable gain that the search reaches from a sensible default, beside a hill climber and the recorded peers.
import { parseArgs } from "node:util";
import { mean } from "../../src/search/arrays";
import { readPeerRuns, TUNING_BUDGETS, TUNING_PEERS, TUNING_SEED_COUNT } from "./peers/results";
import type { Values } from "./search-problems";
import { runSearch } from "./search-run";
import { climb, gainScorer, referenceOf } from "./tuning/gain";
import { TUNING_PROBLEMS, tuningProblem } from "./tuning/problems";

const { values: options } = parseArgs({
  options: {
    seeds: { type: "string", default: String(TUNING_SEED_COUNT) },
    problem: { type: "string", multiple: true, default: TUNING_PROBLEMS },
  },
});
const seeds = Array.from({ length: Number(options.seeds) }, (_, seed) => seed);
const evaluations = Math.max(...TUNING_BUDGETS);
const recorded = readPeerRuns();

/** The shares at each budget, in the order of the table's columns, and our CPU time for an evaluation. */
function runAll(name: string, seed: number): { shares: number[][]; cpuMs: number } {
  const problem = tuningProblem(name, seed);
  const score = gainScorer(problem);
  const sharesOf = (evaluated: Values[]) => TUNING_BUDGETS.map((budget) => score(evaluated.slice(0, budget)));
  const genes = { ...problem.genes };
  for (const [key, [choice, value]] of Object.entries(problem.conditions ?? {})) {
    genes[key] = { ...genes[key], when: `${choice} == '${value}'` };
  }
  const searched = { ...problem, genes, reference: referenceOf(problem) };
  const ours = [{}, { maxUnfinishedJobs: 1 }].map((config) => runSearch(searched, seed, evaluations, config));
  const peers = TUNING_PEERS.map(
    (peer) => recorded.find((run) => run.peer === peer && run.problem === name && run.seed === seed)?.shares ?? [],
  );
  const runs = [...ours, climb(problem, seed, evaluations)];
  return { shares: [...runs.map(({ evaluated }) => sharesOf(evaluated)), ...peers], cpuMs: mean(ours[0].cpuMs) };
}

/** Each seed is another instance, so a mean compares only if it is over all of them. */
function cellOf(runs: number[][]): string {
  return TUNING_BUDGETS.map((_, budget) => mean(runs.map((shares) => shares[budget])))
    .map((share) => (Number.isNaN(share) ? "–" : (100 * share).toFixed(0)))
    .join(" / ");
}

const columns = ["Loreley", "Loreley, one at a time", "Hill climber", ...TUNING_PEERS];
const printRow = (cells: readonly string[]): void => console.log(`| ${cells.join(" | ")} |`);
const printRuns = (name: string, runs: ReturnType<typeof runAll>[]): void =>
  printRow([
    name,
    ...columns.map((_, column) => cellOf(runs.map(({ shares }) => shares[column]))),
    mean(runs.map(({ cpuMs }) => cpuMs)).toFixed(1),
  ]);

console.log(
  `Percent of the attainable gain at ${TUNING_BUDGETS.join(" / ")} evaluations; means of ${seeds.length} seeds.\n`,
);
const header = ["Problem", ...columns, "CPU ms"];
printRow(header);
printRow(header.map(() => "---"));
const all = options.problem.flatMap((name) => {
  const runs = seeds.map((seed) => runAll(name, seed));
  printRuns(name, runs);
  return runs;
});
printRuns("Mean", all);
