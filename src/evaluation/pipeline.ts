// What a commit goes through before it is measured. Jobs, `doctor`, `verify` and `shrink` all take this one way.

import type { EvaluatorConfig, Failure } from "../contract";
import type { Checkout } from "./checkout/checkout";
import type { StepOptions } from "./commands";

/** One step of the pipeline. The first that fails ends it. */
export interface PipelineStage {
  /** Names the check that is stored of it. */
  readonly name: string;
  /** The user's command that it runs under this config, if any. */
  command(evaluator: EvaluatorConfig): string | undefined;
  run(checkout: Checkout, commit: string, step: StepOptions): Promise<Failure | null>;
}

const setUp: PipelineStage = {
  name: "setup",
  command: ({ setup }) => setup,
  run: (checkout, commit, step) => checkout.moveTo(commit, step),
};

const tests: PipelineStage = {
  name: "tests",
  command: ({ check }) => check,
  run: (checkout, _, step) => checkout.check(step),
};

const STAGES: readonly PipelineStage[] = [setUp, tests];

export interface StageResult {
  readonly name: string;
  readonly command: string | null;
  readonly failure: Failure | null;
  readonly durationMs: number;
}

export interface Prepared {
  /** The stages that were reached. */
  readonly stages: readonly StageResult[];
  /** Null when the checkout is ready for `measure`. */
  readonly failure: Failure | null;
}

/** Puts the commit into the checkout and takes it through every stage. */
export async function prepareCommit(checkout: Checkout, commit: string, step: StepOptions): Promise<Prepared> {
  const stages: StageResult[] = [];
  for (const stage of STAGES) {
    const startedMs = performance.now();
    const failure = await stage.run(checkout, commit, step);
    const command = stage.command(checkout.experiment.config.evaluator) ?? null;
    stages.push({ name: stage.name, command, failure, durationMs: performance.now() - startedMs });
    if (failure) return { stages, failure };
  }
  return { stages, failure: null };
}
