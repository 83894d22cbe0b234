import type {
  Addition,
  Evolution,
  JobResult,
  StoredExperiment,
  StoredJob,
  StoredLease,
  StoredRun,
  Suggestion,
  Verdict,
  Verification,
} from "../contract";
import { type ArchiveChange, at, type Elite, type IslandState, type Plan, type StoredIsland } from "../search";

/** The values of which an experiment has one. */
export interface Header {
  /** Null until the root has been measured. */
  readonly experiment: StoredExperiment | null;
  readonly run: StoredRun | null;
  /** Null unless the evaluator reads records. */
  readonly evolution: Evolution | null;
  readonly hints: readonly string[];
  readonly additions: readonly (Addition | Suggestion)[];
  /** The inbox file that was ingested last, so that a crash before its removal cannot make it count twice. */
  readonly lastRequest: string | null;
}

/** The journal stores these, so their shapes are part of the format. */
export type Change =
  | { readonly kind: "facts"; readonly facts: Partial<Header> }
  | { readonly kind: "planned"; readonly ordinal: number; readonly plan: Plan }
  | { readonly kind: "leased"; readonly lease: StoredLease }
  /** Queues the job again, without its lease or result. */
  | { readonly kind: "released"; readonly ordinal: number; readonly expired: boolean }
  | { readonly kind: "reported"; readonly ordinal: number; readonly result: JobResult }
  | { readonly kind: "judged"; readonly ordinal: number; readonly verdict: Verdict }
  | { readonly kind: "rewritten"; readonly job: StoredJob }
  | ArchiveChange
  | { readonly kind: "strategy"; readonly key: string; readonly value: unknown }
  | { readonly kind: "verified"; readonly verification: Verification }
  /** Forgets the islands and the strategy's state, before a rebuild stores new ones. */
  | { readonly kind: "search-cleared" }
  | { readonly kind: "verifications-cleared" };

export interface Island {
  readonly state: IslandState;
  readonly cells: Map<number, readonly Elite[]>;
}

/** An experiment in memory. Only `applyChange` and loading change it. */
export interface State {
  /** The number of the last journal record that it holds. */
  sequence: number;
  header: Header;
  /** Indexed by ordinal. */
  readonly jobs: StoredJob[];
  readonly leases: Map<number, StoredLease>;
  readonly islands: Map<string, Island>;
  readonly strategy: Map<string, unknown>;
  readonly verifications: Map<string, Verification>;
}

export function emptyState(): State {
  return {
    sequence: 0,
    header: { experiment: null, run: null, evolution: null, hints: [], additions: [], lastRequest: null },
    jobs: [],
    leases: new Map(),
    islands: new Map(),
    strategy: new Map(),
    verifications: new Map(),
  };
}

export function applyChange(state: State, change: Change): void {
  const update = (ordinal: number, fields: Partial<StoredJob>): void => {
    state.jobs[ordinal] = { ...at(state.jobs, ordinal), ...fields };
  };
  switch (change.kind) {
    case "facts":
      state.header = { ...state.header, ...change.facts };
      break;
    case "planned":
      state.jobs[change.ordinal] = {
        ordinal: change.ordinal,
        plan: change.plan,
        expiries: 0,
        result: null,
        verdict: null,
      };
      break;
    case "leased":
      state.leases.set(change.lease.ordinal, change.lease);
      break;
    case "released": {
      state.leases.delete(change.ordinal);
      // The baseline has a lease, but is no job.
      const job = state.jobs[change.ordinal];
      if (job) update(job.ordinal, { result: null, expiries: job.expiries + Number(change.expired) });
      break;
    }
    case "reported":
      state.leases.delete(change.ordinal);
      update(change.ordinal, { result: change.result });
      break;
    case "judged":
      update(change.ordinal, { verdict: change.verdict });
      break;
    case "rewritten":
      state.jobs[change.job.ordinal] = change.job;
      break;
    case "island":
      state.islands.set(change.state.id, { state: change.state, cells: groupByCell(change.elites) });
      break;
    case "cell": {
      const cells = state.islands.get(change.island)?.cells;
      if (!cells) throw new RangeError(`No island ${change.island}`);
      if (change.front.length > 0) cells.set(change.cell, change.front);
      else cells.delete(change.cell);
      break;
    }
    case "strategy":
      state.strategy.set(change.key, change.value);
      break;
    case "verified":
      state.verifications.set(change.verification.commit, change.verification);
      break;
    case "search-cleared":
      state.islands.clear();
      state.strategy.clear();
      break;
    case "verifications-cleared":
      state.verifications.clear();
      break;
  }
}

/** The job that a change is about, if any. */
export function ordinalOf(change: Change): number | null {
  if (change.kind === "leased") return change.lease.ordinal;
  if (change.kind === "rewritten") return change.job.ordinal;
  return "ordinal" in change ? change.ordinal : null;
}

/** The elites come by cell, and within a cell in the order in which they were stored. */
export function toStoredIsland({ state, cells }: Island): StoredIsland {
  return { state, elites: [...cells].sort(([a], [b]) => a - b).flatMap(([, front]) => front) };
}

function groupByCell(elites: readonly Elite[]): Map<number, readonly Elite[]> {
  const cells = new Map<number, readonly Elite[]>();
  for (const elite of elites) cells.set(elite.cell, [...(cells.get(elite.cell) ?? []), elite]);
  return cells;
}
