import type { Objective } from "../objectives";

/** A whitened PCA of source vectors. */
export interface Projection {
  readonly mean: readonly number[];
  /** One unit vector for each axis of the grid; zeros for an axis without variance. */
  readonly components: readonly (readonly number[])[];
  /** The standard deviation along each axis; 0 for an axis without variance. */
  readonly deviations: readonly number[];
}

export interface Elite {
  readonly cell: number;
  readonly commit: string;
  readonly ordinal: number;
  readonly scores: readonly number[];
  /** Its position on the grid's axes. */
  readonly measures: readonly number[];
}

/** What is stored of an island beside its elites. */
export interface IslandState {
  readonly id: string;
  readonly objectives: readonly Objective[];
  readonly fingerprint: string;
  /** False until the grid has axes: named measures give them at once, a PCA when warm-up has ended. */
  readonly fitted: boolean;
  /** Null before the first fit, and with named measures. */
  readonly projection: Projection | null;
  /** How many of the island's jobs had been told at the last fit. */
  readonly fittedAtJobs: number;
}

/** A change that the store applies atomically. */
export type ArchiveChange =
  | { readonly kind: "cell"; readonly island: string; readonly cell: number; readonly front: readonly Elite[] }
  | { readonly kind: "island"; readonly state: IslandState; readonly elites: readonly Elite[] };

export interface StoredIsland {
  readonly state: IslandState;
  readonly elites: readonly Elite[];
}
