import type { Genome } from "./genes/types";
import type { Metrics } from "./objectives";

/** The ordinal of the root, which is evaluated but is not a job. */
export const ROOT_ORDINAL = -1;

/** How a job gets from its base to its commit. */
export type Variation =
  | { readonly kind: "genes"; readonly genome: Genome }
  /** `idea` numbers the agents' jobs, so that each can be steered a different way. */
  | {
      readonly kind: "agent";
      readonly agent: string;
      readonly idea: number | null;
      /** In place of an idea of its own, the agent brings in these edits, which git could not add to the base. */
      readonly merges?: readonly number[] | undefined;
      /** Or it mends the base, which the challenger's probes with these seeds have refuted. */
      readonly mends?: readonly number[] | undefined;
    }
  /** Adds edits to the base in this order, after setting the genes that job `tuning` chose, if one is named. */
  | { readonly kind: "graft"; readonly edits: readonly number[]; readonly tuning: number | null }
  /** Measures the base once more. */
  | { readonly kind: "remeasure" }
  /** Tries to refute the base: with the stored probes, and with a new one if an agent is named. */
  | { readonly kind: "challenge"; readonly agent: string | null }
  /** Evaluates a commit as it is. */
  | { readonly kind: "commit"; readonly commit: string };

export interface Plan {
  readonly island: string;
  readonly operator: string;
  readonly base: string;
  /** Includes the migrant. */
  readonly inspirations: readonly string[];
  readonly donorIsland: string | null;
  readonly migrant: string | null;
  readonly variation: Variation;
  /** Under noise, the commit to measure beside the job's own. By default an agent's base, and else the root. */
  readonly reference?: string;
  /** Set by the generational strategy. */
  readonly generation?: number;
  readonly parents?: readonly string[];
}

/** A commit that was measured. */
export interface Candidate {
  readonly ordinal: number;
  readonly commit: string;
  /** The objectives in contract order, signed so that more is better. */
  readonly scores: readonly number[];
  readonly metrics: Metrics;
  /** Empty without genes. */
  readonly genome: Genome;
  /** The change from the root as a vector of fixed length; null when nothing but genes changed, as for the root. */
  readonly change: readonly number[] | null;
}

export type Outcome =
  | { readonly valid: true; readonly candidate: Candidate }
  /**
   * No new candidate. `reason` is null for a job that only measured one again. `metrics` is there when the job was
   * measured and then refused, as for a broken constraint.
   */
  | { readonly valid: false; readonly reason: string | null; readonly metrics: Metrics | null };

/** A job as the search sees it. The outcome is null until it is told. */
export interface Trial {
  readonly ordinal: number;
  readonly plan: Plan;
  readonly outcome: Outcome | null;
}
