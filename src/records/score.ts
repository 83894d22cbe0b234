import { type DiversityMetric, type Failure, FITNESS, SUPPORT } from "../contract";
import { countOf, formatValue } from "../present";
import { asList, at, clamp, type Genome, type Leaf, type Measurement, sum } from "../search";
import { difference, positionOf } from "./difference";
import { type Layout, leavesOf } from "./layout";
import { type Neighbor, Neighborhoods, SAME_DISTANCE } from "./neighborhood";
import { type Point, type Snapshot, tidy } from "./tally";

export type Score =
  | { readonly measurement: Measurement; readonly failure: null }
  | { readonly measurement: null; readonly failure: Failure };

export type Scorer = (genome: Genome) => Score;

/** Scores a genome by the means of the records near it. */
export function createScorer(layout: Layout, snapshot: Snapshot): Scorer {
  const neighborhoods = new Neighborhoods(layout, snapshot.points);
  return (genome) => {
    const leaves = leavesOf(layout.genes, genome);
    const near = neighborhoods.around(leaves);
    const gap = findGap(layout, leaves, near);
    if (gap) {
      const detail = `${gap}, and "minSupport" is ${layout.settings.minSupport}.`;
      return { measurement: null, failure: { reason: "no-evidence", detail } };
    }
    const metrics = new Map(layout.metrics.map((name, index) => [name, meanOf(near, index)]));
    for (const [name, metric] of Object.entries(layout.settings.diversity)) {
      metrics.set(
        name,
        diversityOf(
          metric,
          at(
            leaves,
            layout.genes.findIndex((gene) => gene.name === metric.gene),
          ),
        ),
      );
    }
    if (Object.keys(layout.settings.weights).length > 0) metrics.set(FITNESS, fitnessOf(layout, snapshot, metrics));
    const support = countRecords(near);
    const exact = countRecords(near.filter(({ distance }) => distance === 0));
    const reach = formatValue(at(near, near.length - 1).distance);
    return {
      failure: null,
      measurement: {
        metrics: Object.fromEntries([...metrics.set(SUPPORT, support)].map(([name, value]) => [name, tidy(value)])),
        nonFinite: [],
        directions: {},
        units: {},
        summary: `From ${countOf(support, "record")} within a distance of ${reach}; ${exact} had exactly these genes.`,
      },
    };
  };
}

/**
 * Says what the records near a configuration leave open. Being near on the whole is not enough: a model that nobody
 * has tried would inherit the score of configurations that differ from it in nothing else.
 */
function findGap(
  { genes, metrics, settings }: Layout,
  leaves: readonly Leaf[],
  near: readonly Neighbor[],
): string | null {
  const { minSupport, radius } = settings;
  const support = countRecords(near);
  if (support < minSupport) return `There are ${countOf(support, "record")} within the "radius" of ${radius}`;
  const needs: { what: string; recordsOf: (point: Point) => number }[] = metrics.map((name, index) => ({
    what: `the metric "${name}"`,
    recordsOf: ({ counts }) => at(counts, index),
  }));
  for (const [index, { name, gene }] of genes.entries()) {
    const value = at(leaves, index);
    const need = (what: string, holds: (other: Leaf) => boolean): void => {
      needs.push({ what, recordsOf: (point) => (holds(at(point.leaves, index)) ? point.records : 0) });
    };
    const own = positionOf(gene, value);
    if (typeof own === "object") {
      for (const item of own) need(`${JSON.stringify(item)} in "${name}"`, (other) => asList(other).includes(item));
    } else {
      const [relation, tolerance] = typeof own === "number" ? ["near", radius + SAME_DISTANCE] : ["set to", 0];
      const isClose = (other: Leaf): boolean => difference(own, positionOf(gene, other)) <= tolerance;
      need(`"${name}" ${relation} ${JSON.stringify(value)}`, isClose);
    }
  }
  for (const { what, recordsOf } of needs) {
    const found = sum(near.map(({ point }) => recordsOf(point)));
    if (found < minSupport) return `Of the ${support} nearest records, ${found} have ${what}`;
  }
  return null;
}

function countRecords(near: readonly Neighbor[]): number {
  return sum(near.map(({ point }) => point.records));
}

function meanOf(near: readonly Neighbor[], metric: number): number {
  const weights = near.map(({ point, weight }) => weight * at(point.counts, metric));
  return sum(near.map(({ point }, index) => at(weights, index) * at(point.means, metric))) / sum(weights);
}

function diversityOf({ groups }: DiversityMetric, value: Leaf): number {
  const items = asList(value);
  const families = Object.values(groups);
  const kinds = new Set(items.map((item) => families.find((family) => family.includes(item)) ?? item));
  return items.length === 0 ? 0 : kinds.size / items.length;
}

function fitnessOf({ settings, metrics }: Layout, { ranges }: Snapshot, values: ReadonlyMap<string, number>): number {
  const terms = Object.entries(settings.weights).map(([name, weight]) => {
    const [lowest, highest] = ranges[metrics.indexOf(name)] ?? [0, 1];
    const { min = lowest, max = highest } = settings.metrics[name] ?? {};
    return max > min ? weight * clamp(((values.get(name) ?? min) - min) / (max - min), 0, 1) : 0;
  });
  return sum(terms);
}
