import type { CheckFact, CheckResult, Experiment, ProofOptions } from "../../../contract";
import type { StageResult, TrialCheckout } from "../../../evaluation";
import type { Compared, Measurement } from "../../../search";
import type { ExperimentStandings } from "../../../store";
import type { Round } from "../rounds";

/** A commit that has passed the pipeline. Other candidates still need the root's checkout, so leave it on the root. */
export interface PreparedSide {
  readonly commit: string;
  readonly checkout: TrialCheckout;
  readonly stages: readonly StageResult[];
}

/** What is known of a candidate once its rounds have ended. */
export interface Evidence {
  readonly experiment: Experiment;
  readonly standings: ExperimentStandings;
  readonly storedChecks: readonly CheckFact[];
  readonly options: ProofOptions;
  readonly root: PreparedSide;
  readonly candidate: PreparedSide;
  readonly rounds: readonly Round[];
  readonly compared: Compared;
  /** The root's latest measurement. Null when every round is from an earlier call. */
  readonly ofRoot: Measurement | null;
  /** A LORELEY_INPUT_SEED that neither the search nor an earlier verification has used. */
  freshSeed(...purpose: (string | number)[]): number;
  /** For what a check has found that outlasts the verdict. */
  store(checks: readonly CheckFact[]): Promise<void>;
}

export interface CheckContext extends Evidence {
  /** The candidate changes more than gene values. */
  readonly editsCode: boolean;
}

/** Something that `verify` says of a candidate besides its objectives. A failed one makes the verdict "failed". */
export interface ProofCheck {
  readonly name: string;
  /** Null when it does not concern this experiment. It may throw `CommitFailed` for the candidate. */
  run(
    context: CheckContext,
    earlier: readonly CheckResult[],
  ): Promise<Omit<CheckResult, "name"> | readonly CheckResult[] | null>;
}
