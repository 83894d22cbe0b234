// What a commit goes through before it is measured. Jobs, `doctor`, `verify` and `shrink` all take this one way.

import { type EvaluatorConfig, type Failure, type Gates, SAME_OUTPUT, type TestTally } from "../contract";
import { PROBE } from "../search";
import type { Checkout } from "./checkout/checkout";
import type { StepOptions } from "./commands";
import { findSkippedTests } from "./gates/test-tally";

/** One commit on its way through the stages. Without `gates` it is compared with nothing. */
interface Passage {
  readonly checkout: Checkout;
  readonly commit: string;
  readonly step: StepOptions;
  readonly gates: Gates | undefined;
}

interface StageOutcome {
  readonly failure: Failure | null;
  readonly tally?: TestTally | undefined;
}

/** How often a failing check runs: at first, and once it has been seen to fail by chance. */
const CHECK_ATTEMPTS = { steady: 2, flaky: 5 };
const withFlakyCheck = new WeakSet<Checkout>();

/** One step of the pipeline. The first that fails ends it. */
export interface PipelineStage {
  /** Names the check that is stored of it. */
  readonly name: string;
  /** The user's command that it runs under this config, if any. */
  command(evaluator: EvaluatorConfig): string | undefined;
  run(passage: Passage): Promise<StageOutcome>;
}

const setUp: PipelineStage = {
  name: "setup",
  command: ({ setup }) => setup,
  run: async ({ checkout, commit, step }) => ({ failure: await checkout.moveTo(commit, step) }),
};

const tests: PipelineStage = {
  name: "tests",
  command: ({ check }) => check,
  async run({ checkout, step, gates }) {
    let tally: TestTally | undefined;
    const failure = await checkout.check(step, (counted) => {
      tally = counted;
    });
    const detail = findSkippedTests(gates?.usual?.tests, tally);
    return { failure: failure ?? (detail === null ? null : { reason: "suspect", detail }), tally };
  },
};

function comparing(name: string, which: "users" | "probes", command: PipelineStage["command"]): PipelineStage {
  const run = async ({ checkout, commit, step, gates }: Passage): Promise<StageOutcome> => ({
    failure: gates && commit !== gates.root ? await checkout.rootOutputs.compare(gates, step, which) : null,
  });
  return { name, command, run };
}

const STAGES: readonly PipelineStage[] = [
  setUp,
  tests,
  comparing(SAME_OUTPUT, "users", ({ sameOutput }) => sameOutput),
  comparing(PROBE, "probes", () => undefined),
];

export interface StageResult extends StageOutcome {
  readonly name: string;
  readonly command: string | null;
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
export async function prepareCommit(
  checkout: Checkout,
  commit: string,
  step: StepOptions,
  gates?: Gates,
): Promise<Prepared> {
  if (gates) await checkout.rootOutputs.learn(gates, step);
  const stages: StageResult[] = [];
  for (const stage of STAGES) {
    const startedMs = performance.now();
    const first = await stage.run({ checkout, commit, step, gates });
    const later = first.failure?.reason === "check-failed" ? await passLater({ checkout, commit, step, gates }) : null;
    const { failure, tally } = later ?? first;
    const isFlaky = later !== null;
    const command = stage.command(checkout.experiment.config.evaluator) ?? null;
    stages.push({ name: stage.name, command, failure, tally, isFlaky, durationMs: performance.now() - startedMs });
    if (failure) return { stages, failure };
  }
  return { stages, failure: null };
}

/** The first attempt at which the check exits with 0. */
async function passLater(passage: Passage): Promise<StageOutcome | null> {
  const { checkout, commit, step } = passage;
  for (let attempt = 1; attempt < CHECK_ATTEMPTS[withFlakyCheck.has(checkout) ? "flaky" : "steady"]; attempt++) {
    step.log?.("The check may have failed by chance, so it runs again in a clean checkout.");
    if (await checkout.moveTo(commit, step)) continue;
    const outcome = await tests.run(passage);
    if (outcome.failure && outcome.failure.reason !== "suspect") continue;
    withFlakyCheck.add(checkout);
    return outcome;
  }
  return null;
}
