import { at, hashText, type Leaf } from "../search";
import type { Layout } from "./layout";

const MAX_CONFIGURATIONS = 100_000;
/** Wide records leave room for fewer configurations. */
const MAX_VALUES = 1_500_000;
const THINNING = 0.8;

/** A configuration and what was measured with it, in the layout's order. Null is a metric that was not. */
export interface ExecutionRecord {
  readonly leaves: readonly Leaf[];
  readonly metrics: readonly (number | null)[];
}

/** All records of one configuration. `counts` and `means` have an entry for each metric. */
export interface Point {
  readonly leaves: readonly Leaf[];
  readonly records: number;
  readonly counts: readonly number[];
  readonly means: readonly number[];
}

/** What a run knows of the records. The order in which they came leaves no trace, unless they had to be sampled. */
export interface Snapshot {
  readonly points: readonly Point[];
  /** Each metric's lowest and highest value; null when no record has it. */
  readonly ranges: readonly (readonly [number, number] | null)[];
}

interface Sums {
  records: number;
  /** The lowest lot among its records, so that a configuration with many of them outlasts a thinning. */
  lot: number;
  /** A count and a sum for each metric. */
  readonly totals: number[];
}

/** Merges the records of equal configurations. Past its capacity it keeps a sample, and counts only what it keeps. */
export class Tally {
  /** How many records were added, kept or not. */
  seen = 0;
  private readonly sums = new Map<string, Sums>();
  private readonly ranges: ([number, number] | null)[];
  private keptShare = 1;

  constructor(
    { genes, metrics }: Layout,
    private readonly capacity: number = Math.min(MAX_CONFIGURATIONS, MAX_VALUES / (genes.length + metrics.length)),
  ) {
    this.ranges = metrics.map(() => null);
  }

  add({ leaves, metrics }: ExecutionRecord): void {
    const key = JSON.stringify(leaves);
    const lot = hashText("", ++this.seen) / 2 ** 32;
    const sums = this.sums.get(key) ?? (lot < this.keptShare ? this.open(key) : null);
    for (const [index, value] of metrics.entries()) {
      if (value === null) continue;
      const [low, high] = this.ranges[index] ?? [Infinity, -Infinity];
      if (value < low || value > high) this.ranges[index] = [Math.min(low, value), Math.max(high, value)];
      if (!sums) continue;
      sums.totals[2 * index] = at(sums.totals, 2 * index) + 1;
      sums.totals[2 * index + 1] = at(sums.totals, 2 * index + 1) + value;
    }
    if (!sums) return;
    sums.records++;
    sums.lot = Math.min(sums.lot, lot);
    while (this.sums.size > this.capacity) this.thin();
  }

  snapshot(): Snapshot {
    const points = [...this.sums]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, { records, totals }]): Point => {
        const counts = this.ranges.map((_, index) => at(totals, 2 * index));
        const means = counts.map((count, index) => (count > 0 ? tidy(at(totals, 2 * index + 1) / count) : 0));
        return { leaves: JSON.parse(key), records, counts, means };
      });
    return { points, ranges: this.ranges };
  }

  private open(key: string): Sums {
    const sums = { records: 0, lot: 1, totals: new Array<number>(2 * this.ranges.length).fill(0) };
    this.sums.set(key, sums);
    return sums;
  }

  private thin(): void {
    this.keptShare *= THINNING;
    for (const [key, { lot }] of this.sums) if (lot >= this.keptShare) this.sums.delete(key);
  }
}

/** Drops the last digits, which depend on the order of a sum. */
export function tidy(value: number): number {
  return Number(value.toPrecision(12));
}
