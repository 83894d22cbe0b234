import { type Experiment, type Failure, type Gates, type ProofOptions, UserError } from "../contract";
import { watchLockWaits } from "../host";
import { shortHash } from "../present";
import { judgeMeasurement, type Measurement } from "../search";
import { Checkout } from "./checkout/checkout";
import type { StepOptions } from "./commands";
import { assertNoLinkBack } from "./own-code/back-links";
import type { RootFile } from "./own-code/root-files";
import { prepareCommit, type StageResult } from "./pipeline";
import type { Yardstick } from "./readers/conform";

/** A commit failed its set-up, its check or a measurement. */
export class CommitFailed extends UserError {
  constructor(
    readonly commit: string,
    readonly failure: Failure,
    /** The stage of the pipeline that it failed; null for a measurement. */
    readonly stage: string | null = null,
  ) {
    super(
      `${shortHash(commit)} could not be evaluated (${failure.reason}): ${failure.detail}`,
      failure.reason === "missing-metric"
        ? "Correct the name in the config, or make the evaluator report it. Only what is committed is run."
        : 'The evaluator runs in a fresh checkout, so commit what it needs, or list ignored files in "evaluator.copy".',
      "evaluation-failed",
    );
  }
}

/** A fresh checkout in which `doctor`, `verify` or `shrink` evaluates commits. A commit that fails throws `CommitFailed`. */
export interface TrialCheckout {
  /** Takes the commit through the pipeline, so that it can be measured. */
  prepare(commit: string, gates?: Gates, checkSeconds?: number): Promise<readonly StageResult[]>;
  /** Runs `evaluator.check` once, where `prepare` gives a failed one another chance. */
  passesCheck(commit: string): Promise<boolean>;
  /** Throws if the set-up's links lead to these files in the user's own checkout. */
  assertNoLinkBack(files: readonly RootFile[]): void;
  /** The measurement has every objective. Constraints are left to the caller, as one noisy value should not decide. */
  measure(command?: string, yardstick?: Yardstick, how?: TrialMeasuring): Promise<Measurement>;
  /** For commands that are not the evaluator's measurement. */
  readonly inner: Checkout;
  readonly step: StepOptions;
}

export interface TrialMeasuring {
  readonly inputSeed?: number;
  /** Also takes `peak_rss_mb`, where this machine can. */
  readonly withMemory?: boolean;
}

/** `place` tells apart the checkouts that are open at the same time. */
export async function withTrialCheckout<T>(
  experiment: Experiment,
  { signal, env = {}, onProgress }: ProofOptions,
  place: number,
  use: (checkout: TrialCheckout) => Promise<T>,
): Promise<T> {
  const { evaluator } = experiment.config;
  // Two checkouts that are compared should see the same LORELEY_WORKER. They take turns, so they need different
  // numbers only where a set-up may leave something running, such as a server on a port.
  const checkout = await Checkout.open(experiment, { env, worker: evaluator.setup ? place : 0 });
  const stopWatching = watchLockWaits((message) => onProgress?.(message));

  try {
    return await use(toTrialCheckout(checkout, { signal }));
  } finally {
    stopWatching();
    await checkout.close();
  }
}

export function toTrialCheckout(checkout: Checkout, step: StepOptions): TrialCheckout {
  const {
    config: { search },
    workspace,
  } = checkout.experiment;
  let loaded = "";
  return {
    assertNoLinkBack: (files) => assertNoLinkBack(workspace, checkout, files),
    async passesCheck(commit) {
      loaded = commit;
      return ((await checkout.moveTo(commit, step)) ?? (await checkout.check(step))) === null;
    },
    inner: checkout,
    step,
    async prepare(commit, gates, checkSeconds) {
      loaded = commit;
      const { stages, failure } = await prepareCommit(checkout, commit, { ...step, checkSeconds }, gates);
      if (failure) throw new CommitFailed(commit, failure, stages.at(-1)?.name);
      return stages;
    },
    async measure(command, yardstick, { inputSeed, withMemory } = {}) {
      const { measurement, failure } = await checkout.measure(
        { ...step, inputSeed },
        { command, yardstick, withMemory },
      );
      if (failure) throw new CommitFailed(loaded, failure);
      const incomplete = judgeMeasurement({ ...search, constraints: [], measures: null }, measurement);
      if (incomplete) throw new CommitFailed(loaded, incomplete);
      return measurement;
    },
  };
}
