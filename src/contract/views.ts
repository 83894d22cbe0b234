// What `--json` prints and the editor shows. Fields may be added, but never renamed or removed.
import type { GeneValue, IslandProgress, Metrics, Objective } from "../search";
import type { Budget } from "./config/config";
import type { Activity, RunState } from "./experiment";
import type { FailureReason, Usage } from "./job";
import type { ProfileView } from "./profile";
import type { Verification, VerifyVerdict } from "./verification";

export interface Estimate {
  /** Under noise these come from all measurements together, at the level of `Status.baseline`. */
  readonly objectives: Metrics;
  /** Under noise, the 95% interval of each. */
  readonly intervals: Intervals | null;
}

export interface FrontMember extends Estimate {
  readonly commit: string;
  /** Null for the root. */
  readonly ordinal: number | null;
  /** Of its commit, which says how it differs from its base. */
  readonly subject: string;
  /** How it differs from the root, in a line. */
  readonly change: string;
  readonly verdict: VerifyVerdict | null;
  /** The names of the checks that warned, in that verdict. */
  readonly warnings: readonly string[];
}

export type Intervals = Readonly<Record<string, { readonly low: number; readonly high: number }>>;

/** A candidate that measured better than the best, and was refuted. */
export interface PassedOverView extends Refutation {
  readonly commit: string;
  readonly ordinal: number | null;
}

export interface Refutation {
  /** The name of the check that failed. */
  readonly check: string;
  readonly verdict: VerifyVerdict | null;
}

/** A commit that `shrink` made. It joins no front, so its values are those of `verify`, or until then of `shrink`. */
export interface ShrunkView extends Estimate {
  readonly commit: string;
  readonly original: string;
  /** The job that made the original, if one did. */
  readonly originalOrdinal: number | null;
  readonly subject: string;
  /** The root, as it was measured beside the commit. */
  readonly baseline: Metrics;
  readonly verdict: VerifyVerdict | null;
  /** The names of the checks that warned, in that verdict. */
  readonly warnings: readonly string[];
  /** Besides its own verdict, a check of one of its edits or of another commit with its files can refute it. */
  readonly refutation: Refutation | null;
  /** As `verify` found them. */
  readonly cases?: Verification["cases"];
}

/** A change with its 95% interval, as shares of the root's value; plain differences where that is 0. */
export interface Effect {
  readonly change: number;
  readonly low: number;
  readonly high: number;
}

/** What `edits --json` lists. */
export interface EditView {
  readonly job: number;
  readonly title: string;
  readonly commit: string;
  readonly inBest: boolean;
  /** A challenger's probe has shown that it changes behaviour. */
  readonly refuted: boolean;
  /** The user has ruled it out. */
  readonly struckOut: boolean;
  /** By objective. */
  readonly effects: Readonly<Record<string, Effect>>;
}

/** What `importance --json` lists: one gene's weight for one objective. */
export interface ImportanceView {
  readonly objective: string;
  readonly file: string;
  readonly key: string;
  /** Of the variance that the genes cause. An objective's shares add up to 1. */
  readonly share: number;
  /** One for each key of a map or option of flags, and else just one. */
  readonly parts: readonly PartImportance[];
  /** How many evaluations there were to learn from, and the share of the objective's variance that the model predicts. */
  readonly evaluations: number;
  readonly explained: number;
}

export interface PartImportance {
  readonly name: string;
  readonly share: number;
  /** The mean change of the objective at each value, beside the root's value; in the terms of an `Effect`. */
  readonly effect: readonly {
    readonly value: GeneValue;
    readonly label: string;
    readonly isRoot: boolean;
    /** For a number, its place in the range and on the gene's scale, from 0 to 1. */
    readonly position: number | null;
    readonly change: number;
  }[];
}

export interface EliteView extends FrontMember {
  readonly island: string;
  readonly cell: number;
  readonly measures: readonly number[];
}

export interface Spend {
  readonly agentCalls: number;
  readonly minutes: number;
  readonly usd: number;
  /** Agent calls that reported no cost and have no price: `usd` leaves them out. */
  readonly unpricedCalls: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
}

export interface Status {
  readonly name: string;
  readonly state: RunState;
  /** Why the run paused or ended. */
  readonly note: string | null;
  readonly goal: string | null;
  /** Null, and `baseline` empty, until the root has been measured. */
  readonly root: string | null;
  readonly baseline: Metrics;
  readonly units: Readonly<Record<string, string>>;
  readonly noisy: boolean;
  readonly objectives: readonly Objective[];
  /** `total` is the sum of the next three. `skipped` counts those among `failed` whose reason `isSkip` names. */
  readonly jobs: {
    readonly total: number;
    readonly unfinished: number;
    readonly succeeded: number;
    readonly failed: number;
    readonly skipped: number;
  };
  readonly budget: Budget;
  readonly spend: Spend;
  /** The first of the front. */
  readonly best: FrontMember | null;
  readonly passedOver: readonly PassedOverView[];
  /** The latest first. */
  readonly shrunk: readonly ShrunkView[];
  /** Only where the root has a profile. */
  readonly profile?: ProfileView | undefined;
  /** `cells` counts the occupied ones. */
  readonly islands: readonly { readonly id: string; readonly cells: number; readonly elites: number }[];
  /** Empty unless the strategy is generational. */
  readonly generations: readonly IslandProgress[];
  readonly workers: readonly (Activity & { readonly job: number })[];
  readonly warnings: readonly string[];
}

export interface JobView {
  readonly ordinal: number;
  readonly island: string;
  readonly operator: string;
  readonly state: "pending" | "running" | "succeeded" | "failed";
  readonly reason: FailureReason | null;
  readonly detail: string | null;
  readonly base: string;
  readonly inspirations: readonly string[];
  readonly donorIsland: string | null;
  readonly migrant: string | null;
  readonly generation: number | null;
  readonly parents: readonly string[] | null;
  readonly commit: string | null;
  readonly subject: string | null;
  /** As this job measured them. */
  readonly metrics: Metrics | null;
  /** Under noise: the commit that was measured beside it, and the present estimates of its commit's objectives. */
  readonly reference: { readonly commit: string; readonly metrics: Metrics } | null;
  readonly estimate: Estimate | null;
  /** The earlier job whose commit this one measured once more; -1 for the root. */
  readonly measuresAgain: number | null;
  /** The edits that its commit holds, by their jobs. */
  readonly edits: readonly number[];
  /** The agent's summary, and the evaluator's. */
  readonly summary: string | null;
  readonly evaluatorSummary: string | null;
  /** The paths that differ from the root. */
  readonly files: readonly string[];
  /** File, then key, as in the config. */
  readonly genes: Readonly<Record<string, Readonly<Record<string, GeneValue>>>> | null;
  /** It joined a cell's front, and its island's, when it was ingested. */
  readonly admitted: boolean;
  readonly improved: boolean;
  /** How many of its island's cells held an elite once it was ingested. */
  readonly occupiedCells: number | null;
  readonly suspicion: string | null;
  readonly verdict: VerifyVerdict | null;
  /** The names of the checks that warned, in that verdict. */
  readonly warnings: readonly string[];
  readonly usage: Usage | null;
  readonly host: string | null;
  readonly durationMs: number | null;
  /** Only while it runs. */
  readonly activity: Activity | null;
}

export interface Axis {
  readonly label: string;
  readonly min: number;
  readonly max: number;
}

/** An island's grid. A cell's index holds its coordinates as digits to the base `cellsPerDimension`, first axis most significant. */
export interface IslandView {
  readonly id: string;
  /** False during warm-up. */
  readonly fitted: boolean;
  readonly axes: readonly Axis[];
  readonly cellsPerDimension: number;
  readonly elites: readonly EliteView[];
  /** How many valid candidates fall into each cell. */
  readonly visits: Readonly<Record<number, number>>;
}

/** A configuration that the server offers. Its posterior is Beta(1 + successes, 1 + failures). */
export interface ArmView {
  readonly id: string;
  readonly commit: string;
  readonly genes: NonNullable<JobView["genes"]>;
  /** A trial gets its traffic from a capped share. */
  readonly isTrial: boolean;
  readonly successes: number;
  readonly failures: number;
  readonly selections: number;
  /** The outcomes that still count: those that are neither old nor from before a change of the service. */
  readonly counted: { readonly successes: number; readonly failures: number };
  /** The first objective over those outcomes, with its standard error. Null unless they carry it. */
  readonly objective: { readonly mean: number; readonly error: number } | null;
}
