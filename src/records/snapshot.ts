// What a run knows of the records. When a configuration's metrics clearly change, the service has changed: that time
// ends a period, newer records of a configuration replace its older ones, and those that remain from before are doubted.
import { addValue, at, changeBetween, findChange, type Leaf, type Moments, momentsOf, scatterOf, sum } from "../search";
import { squaredDistance } from "./difference";
import type { Layout } from "./layout";

const MAX_CHANGES = 16;
/** Of the configurations in which one change shows, the doubt is taken from this many. */
const MAX_WITNESSES = 16;

export interface TimedRecord {
  readonly timeMs: number;
  readonly metrics: readonly (number | null)[];
  readonly isLate: boolean;
}

/** Some records of one configuration. `totals` has an entry for each metric. */
interface Stretch {
  records: number;
  readonly totals: readonly Moments[];
}

/** All its records, and the latest of them one by one, oldest first. */
export interface Configuration extends Stretch {
  readonly leaves: readonly Leaf[];
  readonly timed: readonly TimedRecord[];
}

/** The records of one configuration that still count. `counts` and `means` have an entry for each metric. */
export interface Point {
  readonly leaves: readonly Leaf[];
  readonly records: number;
  readonly counts: readonly number[];
  readonly means: readonly number[];
  /** How many changes there have been since it last ran. */
  readonly age?: number | undefined;
  /** How far each mean may have moved in those changes. */
  readonly doubts?: readonly number[] | undefined;
  /** How many records with a time have come since it last ran. */
  readonly idle?: number | undefined;
}

/** The order in which the records were read leaves no trace, unless they had to be sampled. */
export interface Snapshot {
  readonly points: readonly Point[];
  /** Each metric's lowest and highest value; null when no record has it. */
  readonly ranges: readonly (readonly [number, number] | null)[];
  /** Each metric's variance among the records of one configuration. */
  readonly noise: readonly number[];
  /** When the last change was. */
  readonly changedMs: number | null;
}

/** A configuration in which a change showed, and how far each of its metrics moved. */
interface Witness {
  readonly leaves: readonly Leaf[];
  readonly shifts: readonly number[];
}

export function toSnapshot(
  layout: Layout,
  configurations: readonly Configuration[],
  ranges: Snapshot["ranges"],
): Snapshot {
  const repeated = configurations.filter(({ records, timed }) => records > 1 && timed.length > 0);
  const changesMs = findChanges(repeated);
  const periodsOfRepeated = repeated.map((one) => ({ leaves: one.leaves, periods: periodsOf(one, changesMs) }));
  const witnesses = changesMs.map((_, change) =>
    periodsOfRepeated
      .flatMap(({ leaves, periods }) => witnessOf(leaves, periods, change) ?? [])
      .slice(0, MAX_WITNESSES),
  );
  const times = configurations.flatMap(({ timed }) => timed.map(({ timeMs }) => timeMs)).sort((a, b) => b - a);
  const later = new Map<number, number>();
  for (const [index, timeMs] of times.entries()) if (!later.has(timeMs)) later.set(timeMs, index);

  const scatters = ranges.map(() => ({ scatter: 0, freedom: 0 }));
  const points = configurations.map((configuration): Point => {
    const periods = periodsOf(configuration, changesMs);
    for (const { totals } of periods.values()) {
      for (const [metric, moments] of totals.entries()) {
        at(scatters, metric).scatter += scatterOf(moments);
        at(scatters, metric).freedom += Math.max(0, moments.count - 1);
      }
    }
    const idle = later.get(configuration.timed.at(-1)?.timeMs ?? Number.NaN) ?? times.length;
    return { ...toPoint(layout, configuration.leaves, periods, witnesses), ...(idle > 0 && { idle }) };
  });
  const noise = scatters.map(({ scatter, freedom }) => Number((scatter / Math.max(1, freedom)).toPrecision(4)));
  return { points, ranges, noise, changedMs: changesMs.at(-1) ?? null };
}

/** Drops the last digits, which depend on the order of a sum. */
export function tidy(value: number): number {
  return Number(value.toPrecision(12));
}

/** The times at which the periods after the first begin, found by splitting again and again, the latest first. */
function findChanges(configurations: readonly Configuration[]): number[] {
  const found: number[] = [];
  const split = (fromMs: number, toMs: number): void => {
    if (found.length >= MAX_CHANGES) return;
    // A change lies between two records of a configuration. The closest such pair places it best.
    const [best] = configurations
      .flatMap((configuration) => gapsOf(configuration, fromMs, toMs))
      .sort((a, b) => a.widthMs - b.widthMs || a.endMs - b.endMs);
    if (!best) return;
    found.push(best.endMs);
    split(best.endMs, toMs);
    split(fromMs, best.endMs);
  };
  split(-Infinity, Infinity);
  return found.sort((a, b) => a - b);
}

/** For each metric that changed within a time, the gap between the two records around the change. */
function gapsOf(configuration: Configuration, fromMs: number, toMs: number): { endMs: number; widthMs: number }[] {
  const { timed, totals } = configuration;
  const within = timed.filter(({ timeMs }) => timeMs >= fromMs && timeMs < toMs);
  return totals.flatMap((total, metric) => {
    const series = within.filter(({ metrics }) => metrics[metric] !== null);
    const earlier = fromMs === -Infinity ? { ...total } : momentsOf([]);
    if (fromMs === -Infinity)
      for (const { metrics } of timed) if (typeof metrics[metric] === "number") addValue(earlier, metrics[metric], -1);
    const widthAt = (index: number): number =>
      at(series, index).timeMs - (series[index - 1]?.timeMs ?? -Number.MAX_VALUE);
    const index = findChange(
      series.map(({ metrics }) => metrics[metric] ?? 0),
      earlier,
      (place) => widthAt(place) > 0,
    );
    return index === null ? [] : [{ endMs: at(series, index).timeMs, widthMs: widthAt(index) }];
  });
}

/** A configuration's records under the numbers of the periods in which it ran, in their order. */
function periodsOf({ records, totals, timed }: Configuration, changesMs: readonly number[]): Map<number, Stretch> {
  const first = { records, totals: totals.map((moments) => ({ ...moments })) };
  const periods = new Map<number, Stretch>([[0, first]]);
  for (const { timeMs, metrics, isLate } of timed) {
    const number = changesMs.findLastIndex((changeMs) => changeMs <= timeMs) + 1;
    if (number === 0) continue;
    const period = periods.get(number) ?? { records: 0, totals: totals.map(() => momentsOf([])) };
    periods.set(number, period);
    first.records -= Number(!isLate);
    period.records += Number(!isLate);
    for (const [metric, value] of metrics.entries()) {
      if (value === null) continue;
      addValue(at(first.totals, metric), value, -1);
      addValue(at(period.totals, metric), value);
    }
  }
  if (first.records === 0) periods.delete(0);
  return periods;
}

function witnessOf(leaves: readonly Leaf[], periods: ReadonlyMap<number, Stretch>, change: number): Witness | null {
  const before = [...periods].findLast(([number]) => number <= change)?.[1];
  const after = periods.get(change + 1);
  if (!before || !after) return null;
  const pairs = before.totals.map((moments, metric) => [moments, at(after.totals, metric)] as const);
  if (!pairs.some(([a, b]) => changeBetween(a, b) > 0)) return null;
  return {
    leaves,
    shifts: pairs.map(([a, b]) => (a.count > 0 && b.count > 0 ? Math.abs(b.sum / b.count - a.sum / a.count) : 0)),
  };
}

/** Takes the latest period's records, and older ones only as far as "minSupport" needs them. */
function toPoint(
  { genes, metrics, settings }: Layout,
  leaves: readonly Leaf[],
  periods: ReadonlyMap<number, Stretch>,
  witnesses: readonly (readonly Witness[])[],
): Point {
  const latestFirst = [...periods].reverse();
  const take = (countOf: (stretch: Stretch) => number): number[] => {
    let taken = 0;
    return latestFirst.map(([, stretch]) => {
      const count =
        taken === 0 ? countOf(stretch) : Math.min(countOf(stretch), Math.max(0, settings.minSupport - taken));
      taken += count;
      return count;
    });
  };
  // A configuration is taken to have moved as far as a witness did, times the share of genes that they have in common.
  const doubtSince = (period: number, metric: number): number =>
    sum(
      witnesses
        .slice(period)
        .map((ofChange) =>
          Math.max(
            0,
            ...ofChange.map((one) => at(one.shifts, metric) * (1 - squaredDistance(genes, leaves, one.leaves))),
          ),
        ),
    );
  const columns = metrics.map((_, metric) => {
    const counts = take(({ totals }) => at(totals, metric).count);
    const average = (valueIn: (period: number, moments: Moments) => number): number =>
      sum(
        latestFirst.map(([period, { totals }], index) =>
          at(counts, index) > 0 ? (at(counts, index) / sum(counts)) * valueIn(period, at(totals, metric)) : 0,
        ),
      );
    const mean = average((_, moments) => moments.sum / moments.count);
    return {
      count: sum(counts),
      mean: tidy(mean),
      doubt: Number(average((period) => doubtSince(period, metric)).toPrecision(4)),
    };
  });
  const age = witnesses.length - (latestFirst[0]?.[0] ?? 0);
  return {
    leaves,
    records: sum(take(({ records }) => records)),
    counts: columns.map(({ count }) => count),
    means: columns.map(({ mean }) => mean),
    ...(age > 0 && { age }),
    ...(columns.some(({ doubt }) => doubt > 0) && { doubts: columns.map(({ doubt }) => doubt) }),
  };
}
