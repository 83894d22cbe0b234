// Reruns the peers on the problems of bench:search, and records each run in peers/results.jsonl as it ends.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { Random } from "../../src/search/random";
import { BUDGETS, GP, PEERS, type PeerRun, recordPeerRun, SEED_COUNT } from "./peers/results";
import { measure, PROBLEMS, type Problem, shareOfFront, type Values } from "./search-problems";

/** The GP sampler takes a minute or more for 200 evaluations, and slows as they grow. */
const GP_SEED_COUNT = 3;

const { values: options } = parseArgs({
  options: {
    python: { type: "string", default: "python3" },
    seeds: { type: "string", default: String(SEED_COUNT) },
    peer: { type: "string", multiple: true, default: PEERS },
    problem: { type: "string", multiple: true, default: PROBLEMS.map(({ name }) => name) },
  },
});

async function runPeer(peer: string, problem: Problem, seed: number): Promise<PeerRun> {
  const budgets = peer === GP ? BUDGETS.slice(0, 1) : BUDGETS;
  const evaluations = Math.max(...budgets);
  const { genes, reference, excess, noise } = problem;
  const task = { peer, seed, evaluations, genes, reference, constrained: Boolean(excess), noisy: Boolean(noise) };
  const child = spawn(options.python, ["test/bench/peers/peer.py", JSON.stringify(task)], {
    env: { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const evaluated: Values[] = [];
  for await (const line of createInterface(child.stdout)) {
    const { values, version, cpuMs } = JSON.parse(line);
    if (!values) {
      const shares = budgets.map((budget) => Number(shareOfFront(problem, evaluated.slice(0, budget)).toFixed(5)));
      const cpuMsPerEvaluation = Number((cpuMs / evaluations).toPrecision(3));
      return { problem: problem.name, peer, version, seed, shares, cpuMsPerEvaluation };
    }
    child.stdin.write(`${JSON.stringify(measure(problem, values, new Random(seed, "noise", evaluated.length)))}\n`);
    evaluated.push(values);
  }
  throw new Error(`${peer} ended early. ${options.python} needs optuna, pymoo, scipy and torch.`);
}

async function main(): Promise<void> {
  for (let seed = 0; seed < Number(options.seeds); seed++) {
    for (const problem of PROBLEMS.filter(({ name }) => options.problem.includes(name))) {
      for (const peer of PEERS.filter((name) => options.peer.includes(name))) {
        if (peer === GP && seed >= GP_SEED_COUNT) continue;
        const run = await runPeer(peer, problem, seed);
        recordPeerRun(run);
        console.log(JSON.stringify(run));
      }
    }
  }
}

void main();
