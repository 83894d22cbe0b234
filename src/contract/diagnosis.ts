export type Topic = "git" | "config" | "agents" | "genes" | "disk" | "evaluator" | "noise" | "time";

/** An error would make a run fail or make its results worthless. */
export interface Finding {
  readonly topic: Topic;
  readonly level: "error" | "warning";
  readonly problem: string;
  readonly remedy: string;
}

export interface Noise {
  readonly median: number;
  /** The standard deviation of one measurement; 0 when every round gave the same value. */
  readonly deviation: number;
  /** The gain that `verify` confirms for one candidate nine times in ten, in the objective's own unit. */
  readonly detectableGain: number;
}

export interface RunEstimate {
  readonly jobs: number;
  readonly processes: number;
  /** One check and one measurement. */
  readonly evaluationMs: number;
  /** Without the time that agents take. */
  readonly totalMs: number;
  /** Verifying one candidate, shrinking it and verifying that. */
  readonly proofMs: number;
  readonly hasAgents: boolean;
}

/** What `doctor --json` prints. */
export interface Diagnosis {
  /** No finding is an error. */
  readonly ok: boolean;
  readonly findings: readonly Finding[];
  /** What was found to be in order. */
  readonly passed: readonly string[];
  /** All that the root's measurement gave, as medians. */
  readonly metrics: Readonly<Record<string, number>>;
  /** Of the metrics that have one. A constraint's limits are in these units. */
  readonly units: Readonly<Record<string, string>>;
  /** By objective. Empty, and `estimate` null, when the root could not be measured. */
  readonly noise: Readonly<Record<string, Noise>>;
  readonly estimate: RunEstimate | null;
}

export function warning(topic: Topic, problem: string, remedy: string): Finding {
  return { topic, level: "warning", problem, remedy };
}
