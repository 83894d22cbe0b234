import {
  type Experiment,
  type Failure,
  judgeMeasurement,
  type Measurement,
  type ProofOptions,
  UserError,
} from "../contract";
import { shortHash } from "../present";
import { Checkout } from "./checkout/checkout";

/** A commit failed its set-up, its check or a measurement. */
export class CommitFailed extends UserError {
  constructor(
    readonly commit: string,
    readonly failure: Failure,
  ) {
    super(
      `${shortHash(commit)} could not be evaluated (${failure.reason}): ${failure.detail}`,
      'The evaluator runs in a fresh checkout, so commit what it needs, or list ignored files in "evaluator.copy".',
      "evaluation-failed",
    );
  }
}

/** A fresh checkout in which `doctor`, `verify` or `shrink` evaluates commits. A commit that fails throws `CommitFailed`. */
export interface Rig {
  /** Checks the commit out, and runs `setup` where that is due. */
  load(commit: string): Promise<void>;
  check(): Promise<void>;
  /** The measurement has every objective. Constraints are left to the caller, as one noisy value should not decide. */
  measure(command?: string): Promise<Measurement>;
}

/** `place` tells apart the rigs that are open at the same time. */
export async function withRig<T>(
  experiment: Experiment,
  { signal, env = {}, onProgress }: ProofOptions,
  place: number,
  use: (rig: Rig) => Promise<T>,
): Promise<T> {
  const { evaluator, search } = experiment.config;
  // Rigs take turns, so only what a set-up leaves running can clash. Else they should differ in nothing but the commit.
  const checkout = await Checkout.open(experiment, { env, worker: evaluator.setup ? place : 0 });
  let [loaded, hasWaited] = ["", false];
  const onStage = (stage: string): void => {
    if (stage !== "waiting" || hasWaited) return;
    hasWaited = true;
    onProgress?.("Taking turns with another evaluation on this machine");
  };
  const occasion = { signal, onStage };
  const demand = (failure: Failure | null): void => {
    if (failure) throw new CommitFailed(loaded, failure);
  };
  try {
    return await use({
      async load(commit) {
        loaded = commit;
        demand(await checkout.moveTo(commit, occasion));
      },
      check: async () => demand(await checkout.check(occasion)),
      async measure(command) {
        const { measurement, failure } = await checkout.measure(occasion, { command });
        if (failure) throw new CommitFailed(loaded, failure);
        demand(judgeMeasurement({ ...search, constraints: [], measures: null }, measurement));
        return measurement;
      },
    });
  } finally {
    await checkout.close();
  }
}
