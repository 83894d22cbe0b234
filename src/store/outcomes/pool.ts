// An experiment's arms, and how each entry of the outcome journal changes them.
import type { ArmOutcome, GeneSpace, GeneValue, Genome, Metrics } from "../../search";
import { at, SUCCESS } from "../../search";

/** Retired arms are remembered for the outcomes that come late, and in case they return. */
const MAX_RETIRED_ARMS = 256;
/** How many of its latest outcomes an arm keeps for the sampler. */
const RECENT_OF_ACTIVE = 500;
const RECENT_OF_RETIRED = 30;

export interface Offer {
  readonly id: string;
  readonly commit: string;
  readonly genes: Readonly<Record<string, Readonly<Record<string, GeneValue>>>>;
}

export interface StoredArm extends Offer {
  isTrial: boolean;
  successes: number;
  failures: number;
  selections: number;
  /** How many entries with an outcome it has had, and the latest of them. */
  observed: number;
  recent: ArmOutcome[];
}

export interface Pool {
  /** Signs decision ids, so that a selection needs no write. */
  readonly key: string;
  /** Decisions are numbered. Every number that was handed out lies below this one. */
  reservedSerials: number;
  /** Whether decisions up to this number had an outcome is no longer known. */
  readonly forgottenSerials: number;
  /** The number of the latest outcome. */
  tick: number;
  /** Names the results from which the arms were chosen. */
  source: string;
  /** The preferred first. */
  active: StoredArm[];
  /** Trials for which there is no place yet. */
  waiting: readonly Offer[];
  /** Latest first. */
  retired: StoredArm[];
}

export interface OutcomeEntry {
  readonly kind: "outcome";
  readonly serial: number;
  readonly arm: string;
  readonly success?: boolean | undefined;
  readonly metrics: Metrics;
  readonly timeMs: number;
  /** The decision has an earlier entry, to which this one adds. */
  readonly isLate?: boolean | undefined;
}

export interface Lineup {
  readonly source: string;
  /** The established arms. */
  readonly arms: readonly Offer[];
  readonly waiting: readonly Offer[];
}

export type Entry =
  | OutcomeEntry
  | ({ readonly kind: "offered" } & Lineup)
  | { readonly kind: "moved"; readonly arm: string; readonly to: "trial" | "established" | "retired" }
  | { readonly kind: "selected"; readonly counts: Readonly<Record<string, number>> }
  | { readonly kind: "reserved"; readonly serials: number };

export function findArm({ active, retired }: Pool, id: string): StoredArm | undefined {
  return active.find((arm) => arm.id === id) ?? retired.find((arm) => arm.id === id);
}

/** `fallback` gives the values of genes that were added after the arm. */
export function genomeOfArm(space: GeneSpace, { genes }: Offer, fallback: Genome): Genome {
  return space.map(({ file, key }, slot) => genes[file]?.[key] ?? at(fallback, slot));
}

export function applyEntry(pool: Pool, entry: Entry): void {
  switch (entry.kind) {
    case "outcome":
      addOutcome(pool, entry);
      break;
    case "offered":
      setActive(
        pool,
        entry.arms.map((offer) => toArm(pool, offer, false)),
      );
      pool.waiting = entry.waiting;
      pool.source = entry.source;
      break;
    case "moved": {
      const isNamed = ({ id }: Offer): boolean => id === entry.arm;
      const offer = pool.active.find(isNamed) ?? pool.waiting.find(isNamed);
      if (!offer) break;
      const others = pool.active.filter((arm) => !isNamed(arm));
      const arm = toArm(pool, offer, entry.to === "trial");
      setActive(pool, { established: [arm, ...others], trial: [...others, arm], retired: others }[entry.to]);
      pool.waiting = pool.waiting.filter((other) => !isNamed(other));
      break;
    }
    case "selected":
      for (const arm of [...pool.active, ...pool.retired]) arm.selections += entry.counts[arm.id] ?? 0;
      break;
    case "reserved":
      pool.reservedSerials = entry.serials;
      break;
  }
}

function addOutcome(pool: Pool, { arm: id, success, metrics }: OutcomeEntry): void {
  const arm = findArm(pool, id);
  if (!arm) return;
  if (success !== undefined) arm[success ? "successes" : "failures"]++;
  arm.observed++;
  arm.recent.push({
    tick: ++pool.tick,
    metrics: success === undefined ? metrics : { ...metrics, [SUCCESS]: Number(success) },
  });
  if (arm.recent.length > (pool.active.includes(arm) ? RECENT_OF_ACTIVE : RECENT_OF_RETIRED)) arm.recent.shift();
}

/** An arm that returns has its old counts. */
function toArm(pool: Pool, { id, commit, genes }: Offer, isTrial: boolean): StoredArm {
  const arm = findArm(pool, id) ?? {
    id,
    commit,
    genes,
    successes: 0,
    failures: 0,
    selections: 0,
    observed: 0,
    recent: [],
  };
  return Object.assign(arm, { isTrial });
}

function setActive(pool: Pool, active: StoredArm[]): void {
  pool.retired = [...pool.active, ...pool.retired].filter((arm) => !active.includes(arm)).slice(0, MAX_RETIRED_ARMS);
  for (const arm of pool.retired) arm.recent = arm.recent.slice(-RECENT_OF_RETIRED);
  pool.active = active;
}
