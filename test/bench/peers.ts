// Reruns the peers on the problems of bench:search and bench:tuning, and records each run in peers/results.jsonl.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { Random } from "../../src/search/random";
import { BUDGETS, GP, PEERS, recordPeerRun, SEED_COUNT, TUNING_BUDGETS, TUNING_PEERS } from "./peers/results";
import { measure, PROBLEMS, shareOfFront, type Values } from "./search-problems";
import { gainScorer, referenceOf } from "./tuning/gain";
import { TUNING_PROBLEMS, tuningProblem } from "./tuning/problems";

const { values: options } = parseArgs({
  options: {
    python: { type: "string", default: "python3" },
    "first-seed": { type: "string", default: "0" },
    seeds: { type: "string", default: String(SEED_COUNT) },
    // The GP sampler takes minutes for 200 evaluations. Beyond this many seeds it runs only a smaller budget, if any.
    "gp-seeds": { type: "string", default: "3" },
    peer: { type: "string", multiple: true, default: PEERS },
    problem: { type: "string", multiple: true, default: [...PROBLEMS.map(({ name }) => name), ...TUNING_PROBLEMS] },
  },
});

function taskOf(name: string, seed: number) {
  const front = PROBLEMS.find((problem) => problem.name === name);
  if (front) {
    const score = (evaluated: Values[]) => shareOfFront(front, evaluated);
    return { problem: { ...front, constrained: Boolean(front.excess) }, peers: PEERS, budgets: BUDGETS, score };
  }
  const tuning = tuningProblem(name, seed);
  const problem = { ...tuning, reference: referenceOf(tuning), constrained: false };
  return { problem, peers: TUNING_PEERS, budgets: TUNING_BUDGETS, score: gainScorer(tuning) };
}

async function runPeer(peer: string, problem: ReturnType<typeof taskOf>["problem"], seed: number, evaluations: number) {
  const task = { ...problem, peer, seed, evaluations, noisy: Boolean(problem.noise) };
  const child = spawn(options.python, ["test/bench/peers/peer.py", JSON.stringify(task)], {
    env: { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const evaluated: Values[] = [];
  for await (const line of createInterface(child.stdout)) {
    const { values, version, cpuMs } = JSON.parse(line);
    if (!values) return { evaluated, version, cpuMsPerEvaluation: Number((cpuMs / evaluations).toPrecision(3)) };
    child.stdin.write(`${JSON.stringify(measure(problem, values, new Random(seed, "noise", evaluated.length)))}\n`);
    evaluated.push(values);
  }
  throw new Error(`${peer} ended early. ${options.python} needs optuna, pymoo, scipy and torch.`);
}

async function main(): Promise<void> {
  for (let seed = Number(options["first-seed"]); seed < Number(options.seeds); seed++) {
    for (const name of options.problem) {
      const { problem, peers, budgets, score } = taskOf(name, seed);
      for (const peer of peers.filter((each) => options.peer.includes(each))) {
        const limit = peer !== GP ? Infinity : seed < Number(options["gp-seeds"]) ? 200 : 50;
        const reached = budgets.filter((budget) => budget <= limit);
        if (reached.length === 0) continue;
        const { evaluated, version, cpuMsPerEvaluation } = await runPeer(peer, problem, seed, Math.max(...reached));
        const shares = reached.map((budget) => Number(score(evaluated.slice(0, budget)).toFixed(5)));
        const run = { problem: name, peer, version, seed, shares, cpuMsPerEvaluation };
        recordPeerRun(run);
        console.log(JSON.stringify(run));
      }
    }
  }
}

void main();
