import { readFileSync, writeFileSync } from "node:fs";

const FILE = "test/bench/peers/results.jsonl";

export const BUDGETS = [200, 1000];
export const SEED_COUNT = 7;
export const GP = "Optuna GP";
export const PEERS = ["pymoo NSGA-II", "Optuna NSGA-II", "Optuna TPE", GP];
export const TUNING_BUDGETS = [50, 200];
export const TUNING_SEED_COUNT = 1;
export const TUNING_PEERS = ["Optuna TPE", GP];

export interface Run {
  /** The share of the true front at each of the budgets that the run reached. */
  readonly shares: number[];
  readonly cpuMsPerEvaluation: number;
}

export interface PeerRun extends Run {
  readonly peer: string;
  readonly version: string;
  readonly problem: string;
  readonly seed: number;
}

export function readPeerRuns(): PeerRun[] {
  const lines = readFileSync(FILE, "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line));
}

/** Replaces any earlier run of that peer, problem and seed. */
export function recordPeerRun(run: PeerRun): void {
  const keyOf = ({ peer, problem, seed }: PeerRun) => `${problem} ${peer} ${seed}`;
  const runs = [...readPeerRuns().filter((other) => keyOf(other) !== keyOf(run)), run];
  const lines = runs.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)).map((each) => `${JSON.stringify(each)}\n`);
  writeFileSync(FILE, lines.join(""));
}
