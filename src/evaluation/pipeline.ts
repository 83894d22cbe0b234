// What a commit goes through before it is measured. Jobs, `doctor`, `verify` and `shrink` all take this one way.

import type { EvaluatorConfig, Failure } from "../contract";
import type { Checkout } from "./checkout/checkout";
import type { StepOptions } from "./commands";

/** How often a failing check runs: at first, and once it has been seen to fail by chance. */
const CHECK_ATTEMPTS = { steady: 2, flaky: 5 };
const withFlakyCheck = new WeakSet<Checkout>();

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
  /** It passed, but not at its first attempt. */
  readonly isFlaky: boolean;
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
    const first = await stage.run(checkout, commit, step);
    const isFlaky = first?.reason === "check-failed" && (await passesLater(checkout, commit, step));
    const failure = isFlaky ? null : first;
    const command = stage.command(checkout.experiment.config.evaluator) ?? null;
    stages.push({ name: stage.name, command, failure, isFlaky, durationMs: performance.now() - startedMs });
    if (failure) return { stages, failure };
  }
  return { stages, failure: null };
}

async function passesLater(checkout: Checkout, commit: string, step: StepOptions): Promise<boolean> {
  for (let attempt = 1; attempt < CHECK_ATTEMPTS[withFlakyCheck.has(checkout) ? "flaky" : "steady"]; attempt++) {
    step.log?.("The check may have failed by chance, so it runs again in a clean checkout.");
    if ((await checkout.moveTo(commit, step)) ?? (await checkout.check(step))) continue;
    withFlakyCheck.add(checkout);
    return true;
  }
  return false;
}
