// How many evaluations the search of examples/xor needs. Usage: npm run bench:xor [-- SEEDS [FIRST_SEED]]
import { mean, median } from "../../src/search/arrays";
import { solveXor, startXor } from "../support/xor";

/** Stanley and Miikkulainen, "Evolving Neural Networks through Augmenting Topologies" (2002), over 100 runs. */
const PAPER_MEAN_EVALUATIONS = 4755;

const [seeds = 100, firstSeed = 0] = process.argv.slice(2).map(Number);
const runs = Array.from({ length: seeds }, (_, index) => solveXor(startXor(firstSeed + index)));
const solutions = runs.flatMap(({ solution }) => solution ?? []);
const evaluations = runs.map((run) => run.evaluations);

console.log(`Solved: ${solutions.length} of ${seeds} seeds`);
console.log(
  `Evaluations: mean ${mean(evaluations).toFixed(0)}, median ${median(evaluations)}, most ${Math.max(...evaluations)}` +
    ` (the NEAT paper's mean: ${PAPER_MEAN_EVALUATIONS})`,
);
console.log(
  `Hidden nodes in a solution: mean ${mean(solutions.map(({ metrics }) => metrics.hidden_nodes)).toFixed(2)}`,
);
process.exitCode = solutions.length === seeds && mean(evaluations) <= PAPER_MEAN_EVALUATIONS ? 0 : 1;
