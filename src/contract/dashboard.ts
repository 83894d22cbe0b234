// The messages between the dashboard's page and its host. A candidate is named by its job's ordinal, the root by -1.

import * as z from "zod";
import type { Metrics } from "../search";
import type { FailureReason } from "./job";
import type { Verification, VerifyVerdict } from "./verification";
import type { ArmView, Axis, EditView, ImportanceView, JobView, Refutation, Status } from "./views";

const runAction = z.enum(["start", "pause", "resume", "stop", "stop-now", "extend-budget"]);
const commitAction = z.enum(["diff", "verify", "shrink", "branch", "apply", "copy-hash"]);
const ordinal = z.int().min(0);
const selectable = z.int().min(-1);

export type RunAction = z.infer<typeof runAction>;
export type CommitAction = z.infer<typeof commitAction>;

/** The page names a job by its ordinal, or one of the shrunk commits that it was sent; never a path or a command. */
export const pageMessage = z.discriminatedUnion("type", [
  // `selected` is what the page remembers from before a reload.
  z.strictObject({ type: z.literal("ready"), selected: selectable.nullable() }),
  z.strictObject({ type: z.literal("drawn") }),
  z.strictObject({ type: z.literal("select"), ordinal: selectable }),
  z.strictObject({ type: z.literal("run"), action: runAction }),
  z.strictObject({ type: z.literal("act"), action: commitAction, ordinal }),
  z.strictObject({ type: z.literal("act-on-shrunk"), action: commitAction, commit: z.hex() }),
  z.strictObject({ type: z.literal("diff-edit"), ordinal }),
  z.strictObject({ type: z.literal("log"), ordinal }),
  z.strictObject({ type: z.literal("export"), ordinals: z.array(ordinal) }),
]);

export type PageMessage = z.infer<typeof pageMessage>;

/** What the charts and the table need of every job. The rest comes as a `Detail` when the job is selected. */
export interface Row {
  readonly ordinal: number;
  readonly island: string;
  readonly operator: string;
  /** `improved` joined its island's front when it was ingested; `skipped` is any reason that `isSkip` names. */
  readonly outcome: "pending" | "running" | "improved" | "valid" | "skipped" | "failed";
  readonly reason: FailureReason | null;
  /** Abbreviated. */
  readonly commit: string | null;
  readonly subject: string;
  /** The objectives in contract order, under noise as estimates; null unless the job made a valid candidate. */
  readonly values: readonly number[] | null;
  /** Under noise, half the width of each value's 95% interval. */
  readonly margins: readonly number[] | null;
  readonly verdict: VerifyVerdict | null;
  /** Absent when there are none, as in nearly all of many thousand rows. */
  readonly warnings?: readonly string[];
  readonly flagged: boolean;
}

export interface MapCell {
  readonly cell: number;
  readonly visits: number;
  readonly elites: readonly number[];
}

export interface IslandMap {
  readonly id: string;
  readonly fitted: boolean;
  readonly axes: readonly Axis[];
  readonly cellsPerDimension: number;
  readonly cells: readonly MapCell[];
}

/** The state of the search after so many finished jobs. */
export interface ProgressPoint {
  readonly jobs: number;
  /** The share of the box from the reference point to the best value of each objective that the front dominates. */
  readonly hypervolume: number;
  /** Summed over the islands. */
  readonly occupiedCells: number;
  readonly usd: number;
  readonly workerMinutes: number;
}

/** The candidate that the headline speaks of. */
export interface Leader {
  readonly ordinal: number;
  readonly verification: Verification | null;
  readonly suspicion: string | null;
}

export interface Influence {
  readonly kind: "inspiration" | "migration" | "mate";
  readonly ordinal: number;
  /** Where a migrant came from. */
  readonly island: string | null;
}

export interface Ancestor {
  readonly ordinal: number;
  readonly influences: readonly Influence[];
}

export interface Detail {
  readonly ordinal: number;
  /** False while nothing is selected and the leader is shown. */
  readonly chosen: boolean;
  /** Null for the root. */
  readonly job: JobView | null;
  readonly metrics: Metrics | null;
  readonly parentGenes: JobView["genes"];
  readonly verification: Verification | null;
  /** The job, its base, that one's base, and so on. It ends at the root unless it was cut short. */
  readonly lineage: readonly Ancestor[];
}

export interface PatchFile {
  /** As `ChangedFile` has them: null on the side where the file does not exist. */
  readonly before: string | null;
  readonly after: string | null;
  readonly added: number;
  readonly removed: number;
  /** The sign is apart from the text, so that a path at a line's start is recognised. "@" marks a hunk's heading. */
  readonly lines: readonly (readonly [sign: string, text: string])[];
  /** What the lines do not tell, such as that the file is binary or that some are left out. */
  readonly note: string | null;
}

/** The change that a page in a browser puts forward. The editor has a diff view instead. */
export interface Proposal {
  readonly commit: string;
  readonly title: string;
  /** The job that made it, or the one from which it was shrunk. */
  readonly ordinal: number | null;
  readonly isShrunk: boolean;
  readonly verification: Verification | null;
  readonly refutation: Refutation | null;
  readonly files: readonly PatchFile[];
  /** A secret or a private path in the lines was replaced, so they are not the exact patch. */
  readonly isMasked: boolean;
}

/** The parts of the page beside the rows and the maps. Each is sent only when it has changed. */
export interface Parts {
  readonly status: Omit<Status, "generations">;
  readonly front: readonly number[];
  readonly leader: Leader | null;
  readonly detail: Detail | null;
  readonly proposal: Proposal | null;
  readonly edits: readonly EditView[];
  readonly importance: readonly ImportanceView[];
  readonly progress: readonly ProgressPoint[];
  readonly generations: Status["generations"];
  readonly arms: readonly (ArmView & { readonly ordinal: number | null })[];
}

export type HostMessage =
  /** The experiment has not run yet, or cannot be read. */
  | { readonly type: "empty"; readonly name: string; readonly problem: string | null }
  /** Forget everything. It is also the answer to "ready". Rows and then a whole update follow. */
  | { readonly type: "reset" }
  /**
   * New and changed rows, which are drawn with the next update. The JSON holds the names of a `Row`'s fields, then each
   * row's values: VS Code copies a message several times, which for thousands of objects takes longer than drawing.
   */
  | { readonly type: "rows"; readonly json: string }
  | { readonly type: "update"; readonly parts: Partial<Parts>; readonly maps: readonly IslandMap[] };

/** What a page in a browser holds: all that it shows, or the name by which it asks its server. */
export type PageData =
  | {
      readonly kind: "snapshot";
      readonly timeMs: number;
      readonly messages: readonly HostMessage[];
      readonly details: readonly Detail[];
    }
  | { readonly kind: "live"; readonly name: string; readonly served: readonly string[] };
