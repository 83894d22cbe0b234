// Compares the two strategies on the synthetic problems. Usage: npm run bench:strategies [-- SEEDS [PROBLEM...]]
import { mean, median } from "../../src/search/arrays";
import { PROBLEMS, shareOfFront } from "./search-problems";
import { runSearch } from "./search-run";

const BUDGETS = [200, 1000];
const CONTENDERS = {
  "map-elites": { strategy: "map-elites" },
  generational: { strategy: "generational" },
  "generational, elitism 0.5": { strategy: "generational", generational: { elitism: 0.5 } },
};

const seeds = Number(process.argv[2] ?? 3);
const chosen = process.argv.slice(3);
const problems = PROBLEMS.filter(({ name }) => chosen.length === 0 || chosen.includes(name));
const names = Object.keys(CONTENDERS);
const printRow = (cells: string[]) => console.log(`| ${cells.join(" | ")} |`);

console.log(`Median hypervolume of ${seeds} seeds, in per cent of the true front's\n`);
printRow([`At ${BUDGETS.join(" / ")} evaluations`, ...names]);
printRow(["---", ...names.map(() => "---")]);
const table = problems.map((problem) => {
  const row = Object.values(CONTENDERS).map((config) =>
    Array.from({ length: seeds }, (_, seed) => runSearch(problem, seed, Math.max(...BUDGETS), config)),
  );
  const percentAt = (runs, budget: number) =>
    Math.round(100 * median(runs.map(({ evaluated }) => shareOfFront(problem, evaluated.slice(0, budget)))));
  printRow([problem.name, ...row.map((runs) => BUDGETS.map((budget) => percentAt(runs, budget)).join(" / "))]);
  return row;
});

const cpuMsPerJob = (column: number) =>
  mean(table.flatMap((row) => row[column].flatMap(({ cpuMs, evaluated }) => cpuMs.slice(0, evaluated.length))));
printRow(["CPU ms a job", ...names.map((_, column) => cpuMsPerJob(column).toFixed(1))]);
