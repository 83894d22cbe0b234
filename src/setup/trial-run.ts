import { join } from "node:path";
import { agentKeyNames } from "../agents";
import { evaluatorSchema, UserError, WALL_MS } from "../contract";
import { runMeasurement } from "../evaluation";
import { tryGit } from "../git";
import { createScratchDir } from "../host";
import type { Objective } from "../search";

const TIMEOUT_SECONDS = 900;

const RATE = /\b(?:per (?:s|sec|second|ms|min|minute)|ops|[rqft]ps|[kmg]bps|hz|throughput|speed|speedup)\b/;
const COST =
  /\b(?:[nuµm]s|s|secs?|seconds|millis|time|duration|elapsed|latency|p\d\d+|[kmg]i?b|bytes|size|mem|memory|rss|heap|alloc\w*|cost|usd|tokens|loss|err|errors?|r?mse|mae|perplexity|fail\w*|miss\w*|work|cycles|instructions|calls)\b/;

export interface TrialCall {
  readonly dir: string;
  readonly command: string;
  /** Ends the command; the trial then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  readonly onOutput?: ((chunk: Buffer) => void) | undefined;
}

/** Its direction is the evaluator's own, or a guess from name and unit. */
export interface FoundMetric extends Objective {
  readonly value: number;
  readonly unit: string | null;
}

/** Runs the command once in the user's own folder, as they would, and gives its metrics with wall_ms last. */
export async function runTrial({ dir, command, signal, onOutput }: TrialCall): Promise<FoundMetric[]> {
  const head = await tryGit(["rev-parse", "--verify", "--quiet", "HEAD"], { cwd: dir });
  const scratch = createScratchDir();
  try {
    const env = {
      ...Object.fromEntries(agentKeyNames({ agents: [], embedding: null }).map((name) => [name, undefined])),
      LORELEY_COMMIT: head.stdout.toString().trim(),
      LORELEY_WORKER: "0",
      LORELEY_WORKSPACE: dir,
    };
    const config = { ...evaluatorSchema.parse({ command, timeoutSeconds: TIMEOUT_SECONDS }), exclusive: false };
    const context = { config, cwd: dir, env, resultFile: join(scratch.path, "result.json"), mask: String };
    const { measurement, failure } = await runMeasurement(context, { signal, onOutput }, command, 1);
    if (failure) throw new UserError(failure.detail, "Make it succeed, or name another command.", "evaluation-failed");

    const directions = new Map(Object.entries(measurement.directions));
    const units = new Map(Object.entries(measurement.units));
    const { [WALL_MS]: wallMs = 0, ...reported } = measurement.metrics;
    return Object.entries({ ...reported, [WALL_MS]: wallMs }).map(([name, value]) => {
      const unit = units.get(name) ?? null;
      return { name, value, unit, direction: directions.get(name) ?? guessDirection(`${name} ${unit ?? ""}`) };
    });
  } finally {
    scratch.remove();
  }
}

export function guessDirection(name: string): Objective["direction"] {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .replaceAll("/", " per ")
    .replace(/[_.:-]/g, " ")
    .toLowerCase();
  return COST.test(words) && !RATE.test(words) ? "min" : "max";
}
