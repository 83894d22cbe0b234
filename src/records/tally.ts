import { addValue, at, hashText, type Leaf, type Moments, momentsOf, sum } from "../search";
import type { Layout } from "./layout";
import { type Configuration, type Snapshot, type TimedRecord, toSnapshot } from "./snapshot";

const MAX_CONFIGURATIONS = 100_000;
/** Wide records leave room for fewer configurations. */
const MAX_VALUES = 1_000_000;
const THINNING = 0.8;
/** A change is looked for among this many of the latest records, and between them and all earlier ones. */
const MAX_TIMED_RECORDS = 50_000;

/** A configuration and what was measured with it, in the layout's order. Null is a metric that was not. */
export interface ExecutionRecord {
  readonly leaves: readonly Leaf[];
  readonly metrics: readonly (number | null)[];
  /** A record without a time counts as older than all that have one. */
  readonly timeMs?: number | null;
  /** These are further metrics of an execution that was added already. */
  readonly isLate?: boolean;
}

interface Sums {
  records: number;
  /** The lowest lot among its records, so that a configuration with many of them outlasts a thinning. */
  lot: number;
  readonly totals: Moments[];
}

/** Merges the records of equal configurations. Past its capacity it keeps a sample, and counts only what it keeps. */
export class Tally {
  /** How many records were added, kept or not. */
  seen = 0;
  readonly ranges: ([number, number] | null)[];
  /** For each metric, how many of its values lay outside the range that the config states. */
  readonly outside: { count: number; of: number }[];
  private readonly stated: readonly { readonly min?: number | undefined; readonly max?: number | undefined }[];
  private readonly sums = new Map<string, Sums>();
  private timed: (TimedRecord & { readonly sums: Sums })[] = [];
  private keptShare = 1;

  constructor(
    private readonly layout: Layout,
    private readonly capacity: number = Math.min(
      MAX_CONFIGURATIONS,
      MAX_VALUES / (layout.genes.length + layout.metrics.length),
    ),
  ) {
    this.ranges = layout.metrics.map(() => null);
    this.outside = layout.metrics.map(() => ({ count: 0, of: 0 }));
    this.stated = layout.metrics.map((name) => layout.settings.metrics[name] ?? {});
  }

  get kept(): number {
    return sum([...this.sums.values()].map(({ records }) => records));
  }

  add({ leaves, metrics, timeMs = null, isLate = false }: ExecutionRecord): void {
    const key = JSON.stringify(leaves);
    if (!isLate) this.seen++;
    const lot = hashText("", this.seen) / 2 ** 32;
    const sums = this.sums.get(key) ?? (lot < this.keptShare && !isLate ? this.open(key) : null);
    for (const [index, value] of metrics.entries()) {
      if (value === null) continue;
      const [low, high] = this.ranges[index] ?? [Infinity, -Infinity];
      if (value < low || value > high) this.ranges[index] = [Math.min(low, value), Math.max(high, value)];
      const { min = value, max = value } = at(this.stated, index);
      at(this.outside, index).of++;
      if (value < min || value > max) at(this.outside, index).count++;
      if (sums) addValue(at(sums.totals, index), value);
    }
    if (!sums) return;
    if (!isLate) sums.records++;
    sums.lot = Math.min(sums.lot, lot);
    if (timeMs !== null && this.timed.push({ timeMs, metrics, isLate, sums }) >= 2 * MAX_TIMED_RECORDS)
      this.keepLatest();
    while (this.sums.size > this.capacity) this.thin();
  }

  snapshot(): Snapshot {
    this.keepLatest();
    const timed = new Map<Sums, TimedRecord[]>();
    for (const record of this.timed) {
      if (!timed.get(record.sums)?.push(record)) timed.set(record.sums, [record]);
    }
    const configurations = [...this.sums]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, sums]): Configuration => ({ ...sums, leaves: JSON.parse(key), timed: timed.get(sums) ?? [] }));
    return toSnapshot(this.layout, configurations, this.ranges);
  }

  private open(key: string): Sums {
    const sums = { records: 0, lot: 1, totals: this.ranges.map(() => momentsOf([])) };
    this.sums.set(key, sums);
    return sums;
  }

  /** Records of one time leave together, so that the order in which they came does not matter. */
  private keepLatest(): void {
    this.timed.sort((a, b) => a.timeMs - b.timeMs);
    const cutMs = this.timed.at(-MAX_TIMED_RECORDS - 1)?.timeMs ?? -Infinity;
    this.timed = this.timed.filter(({ timeMs }) => timeMs > cutMs);
  }

  private thin(): void {
    this.keptShare *= THINNING;
    for (const [key, { lot }] of this.sums) if (lot >= this.keptShare) this.sums.delete(key);
  }
}
