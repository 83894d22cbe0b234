// How much of each problem's true front the search reaches, beside the recorded peers. Exits 1 on a missed target.
import { parseArgs } from "node:util";
import { mean, median } from "../../src/search/arrays";
import { BUDGETS, GP, PEERS, type Run, readPeerRuns, SEED_COUNT } from "./peers/results";
import { PROBLEMS, type Problem, shareOfFront } from "./search-problems";
import { runSearch } from "./search-run";

const SHARE_OF_GP = 0.97;
const SHARE_OF_GP_CPU = 0.1;
const SHARE_OF_FRONT_AT_LAST = 0.95;

const { values: options } = parseArgs({
  options: {
    seeds: { type: "string", default: String(SEED_COUNT) },
    problem: { type: "string", multiple: true, default: PROBLEMS.map(({ name }) => name) },
  },
});

const seeds = Array.from({ length: Number(options.seeds) }, (_, seed) => seed);

function runOurs(problem: Problem, seed: number): Run {
  // The search does not know its budget, so a shorter run is the start of a longer one.
  const { evaluated, cpuMs } = runSearch(problem, seed, Math.max(...BUDGETS));
  return {
    shares: BUDGETS.map((budget) => shareOfFront(problem, evaluated.slice(0, budget))),
    cpuMsPerEvaluation: mean(cpuMs.slice(0, BUDGETS[0])),
  };
}

function medianOf(runs: readonly Run[]): Run | null {
  if (runs.length === 0) return null;
  return {
    shares: runs[0].shares.map((_, budget) => median(runs.map(({ shares }) => shares[budget]))),
    cpuMsPerEvaluation: median(runs.map((run) => run.cpuMsPerEvaluation)),
  };
}

function missedTargets(ours: Run, peers: ReadonlyMap<string, Run | null>): string[] {
  const missed = [...peers].flatMap(([peer, run]) => {
    if (!run) return peer === GP ? [] : [`no run of ${peer} is recorded: npm run bench:peers`];
    if (peer !== GP) return ours.shares[0] > run.shares[0] ? [] : [`not above ${peer} at ${BUDGETS[0]}`];
    return [
      ...(ours.shares[0] >= SHARE_OF_GP * run.shares[0] ? [] : [`under ${percent(SHARE_OF_GP)}% of ${GP}`]),
      ...(ours.cpuMsPerEvaluation <= SHARE_OF_GP_CPU * run.cpuMsPerEvaluation
        ? []
        : [`over ${percent(SHARE_OF_GP_CPU)}% of the CPU time of ${GP}`]),
    ];
  });
  if (ours.shares[1] >= SHARE_OF_FRONT_AT_LAST) return missed;
  return [...missed, `under ${percent(SHARE_OF_FRONT_AT_LAST)}% of the true front at ${BUDGETS[1]}`];
}

const percent = (share: number): string => (100 * share).toFixed(1);
const printRow = (cells: readonly string[]): void => console.log(`| ${cells.join(" | ")} |`);

function cellOf(runs: readonly Run[]): string {
  const shares = medianOf(runs)?.shares.map(percent).join(" / ") ?? "not run";
  return runs.length > 0 && runs.length < SEED_COUNT ? `${shares} (${runs.length})` : shares;
}

const problems = options.problem.map((name) => {
  const problem = PROBLEMS.find((each) => each.name === name);
  if (!problem) throw new Error(`No problem is named ${name}. There are: ${PROBLEMS.map((each) => each.name)}`);
  return problem;
});
const recorded = readPeerRuns();
const header = ["Problem", "Loreley", ...PEERS, "CPU ms, Loreley / GP"];
console.log(`Percent of the true front's hypervolume at ${BUDGETS.join(" / ")} evaluations.`);
console.log(`Medians of ${SEED_COUNT} seeds, or of as many as stand in brackets.\n`);
printRow(header);
printRow(header.map(() => "---"));
const misses = problems.flatMap((problem) => {
  const ourRuns = seeds.map((seed) => runOurs(problem, seed));
  const peerRuns = PEERS.map((peer) => recorded.filter((run) => run.peer === peer && run.problem === problem.name));
  const ours = medianOf(ourRuns) as Run;
  const peers = new Map(PEERS.map((peer, index) => [peer, medianOf(peerRuns[index])]));
  const cpu = `${ours.cpuMsPerEvaluation.toFixed(1)} / ${peers.get(GP)?.cpuMsPerEvaluation.toFixed(0) ?? "not run"}`;
  printRow([problem.name, cellOf(ourRuns), ...peerRuns.map(cellOf), cpu]);
  return missedTargets(ours, peers).map((miss) => `MISSED on ${problem.name}: ${miss}`);
});
console.log(`\n${misses.join("\n") || "Every target is met."}`);
process.exitCode = misses.length > 0 ? 1 : 0;
