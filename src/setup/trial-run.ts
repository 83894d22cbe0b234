import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { agentKeyNames } from "../agents";
import { UserError, WALL_MS } from "../contract";
import { MAX_RESULT_BYTES, readMetrics } from "../evaluation";
import { tryGit } from "../git";
import { createScratchDir } from "../host";
import type { Objective } from "../search";
import { runCommand } from "../shell";

const TIMEOUT_MINUTES = 15;
const MAX_OUTPUT_SHOWN = 2000;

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
    const resultPath = join(scratch.path, "result.json");
    const env = {
      ...Object.fromEntries(agentKeyNames({ agents: [], embedding: null }).map((name) => [name, undefined])),
      LORELEY_JOB: "-1",
      LORELEY_COMMIT: head.stdout.toString().trim(),
      LORELEY_WORKER: "0",
      LORELEY_WORKSPACE: dir,
      LORELEY_RESULT: resultPath,
    };
    const result = await runCommand({ command, cwd: dir, env, timeoutMs: TIMEOUT_MINUTES * 60_000, signal, onOutput });
    if (result.timedOut) {
      throw new UserError(
        `"${command}" ran for more than ${TIMEOUT_MINUTES} minutes.`,
        "Name a shorter benchmark.",
        "evaluation-failed",
      );
    }
    if (result.exitCode !== 0) {
      const output = stripVTControlCharacters(`${result.stdout}${result.stderr}`.slice(-MAX_OUTPUT_SHOWN)).trimEnd();
      throw new UserError(
        `"${command}" exited with ${result.exitCode}.\n${output}`.trimEnd(),
        "Make it succeed, or name another command.",
        "evaluation-failed",
      );
    }
    const resultFile = statSync(resultPath, { throwIfNoEntry: false })?.isFile()
      ? await buffer(createReadStream(resultPath, { end: MAX_RESULT_BYTES }))
      : null;
    const measurement = readMetrics({ resultFile, stdout: result.stdout });
    if ("problem" in measurement)
      throw new UserError(measurement.problem, `Mend what "${command}" reports.`, "evaluation-failed");
    const directions = new Map(Object.entries(measurement.directions));
    const units = new Map(Object.entries(measurement.units));
    const wallMs = measurement.metrics[WALL_MS] ?? Math.round(result.wallMs);
    return Object.entries({ ...measurement.metrics, [WALL_MS]: wallMs }).map(([name, value]) => {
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
