import { type Failure, FITNESS, SUPPORT } from "../contract";
import { countOf, formatValue } from "../present";
import {
  asList,
  at,
  estimateFormula,
  exactly,
  type Genome,
  genomeKey,
  isAllowed,
  type Leaf,
  type MeanEstimate,
  type Measurement,
  type Metrics,
  type RecordedEvidence,
  sum,
} from "../search";
import { difference, positionOf } from "./difference";
import { formulaOf, knownMetrics, rangesOf, termName } from "./goal";
import { type GeneColumn, type Layout, leavesOf } from "./layout";
import { type Neighbor, Neighborhoods, SAME_DISTANCE } from "./neighborhood";
import { type Point, type Snapshot, tidy } from "./snapshot";

/** A configuration's own records overrule its neighbours' when there are so many, and they differ by so many standard errors. */
const MIN_OWN_RECORDS = 3;
const CLEAR_ERRORS = 3;

/** All that decides a score. */
export interface Evidence {
  readonly layout: Layout;
  readonly snapshot: Snapshot;
  /** Once traffic has left the root, its records may run out. It then keeps its last score. */
  readonly lastRoot?: { readonly genomeKey: string; readonly metrics: Metrics } | undefined;
}

export type Score =
  | { readonly measurement: Measurement; readonly failure: null }
  | { readonly measurement: null; readonly failure: Failure };

export type Scorer = (genome: Genome) => Score;

/** Scores a genome by the means of the records near it. */
export function createScorer({ layout, snapshot, lastRoot }: Evidence): Scorer {
  const { settings, search } = layout;
  const neighborhoods = new Neighborhoods(layout, snapshot.points);
  const ranges = rangesOf(layout, snapshot);
  const fitness = Object.keys(settings.weights).length > 0 ? formulaOf(FITNESS, settings, ranges) : null;
  const objective = formulaOf(at(search.objectives, 0).name, settings, ranges);
  return (genome) => {
    const leaves = leavesOf(layout.genes, genome);
    const near = neighborhoods.around(leaves);
    const gap = findGap(layout, leaves, near);
    if (gap && genomeKey(genome) === lastRoot?.genomeKey) {
      const summary = "This is the root's last score: the records no longer say enough about it.";
      return toScore({ ...lastRoot.metrics, [SUPPORT]: 0 }, summary, { hasRun: false, error: 0 });
    }
    if (gap) {
      const detail = `${gap}, and "minSupport" is ${settings.minSupport}.`;
      return { measurement: null, failure: { reason: "no-evidence", detail } };
    }
    const own = near.filter(({ point }) =>
      layout.genes.every((column, index) => isSame(column, at(leaves, index), at(point.leaves, index))),
    );
    const estimates = layout.metrics.map((name, index) => ({
      name,
      ...estimateOf(near, own, index, at(snapshot.noise, index)),
    }));
    const known = knownMetrics(layout, leaves);
    const termOf = (metric: string): (typeof estimates)[number] | undefined =>
      estimates.find(({ name }) => termName(name) === metric);
    const estimateOfTerm = (metric: string): MeanEstimate | null => exactly(known, metric) ?? termOf(metric) ?? null;
    // A change of the service moves all metrics at once, so doubts add up where errors would partly cancel.
    const doubt = sum(objective.terms.map(({ metric, factor }) => Math.abs(factor) * (termOf(metric)?.doubt ?? 0)));
    const error = (estimateFormula(objective, estimateOfTerm)?.error ?? 0) + doubt / 2;
    const metrics = {
      ...Object.fromEntries(estimates.map(({ name, mean }) => [name, mean])),
      ...known,
      ...(fitness && { [FITNESS]: estimateFormula(fitness, estimateOfTerm)?.mean ?? 0 }),
      [SUPPORT]: countRecords(near),
    };
    const reach = formatValue(at(near, near.length - 1).distance);
    const summary = `From ${countOf(countRecords(near), "record")} within a distance of ${reach}; ${countRecords(own)} had these genes.`;
    return toScore(metrics, summary, {
      hasRun: own.length > 0 && isAllowed(search.genes, genome),
      error: Number(error.toPrecision(4)),
    });
  };
}

function toScore(metrics: Metrics, summary: string, evidence: RecordedEvidence): Score {
  const tidied = Object.fromEntries(Object.entries(metrics).map(([name, value]) => [name, tidy(value)]));
  return {
    failure: null,
    measurement: { metrics: tidied, nonFinite: [], directions: {}, units: {}, summary, evidence },
  };
}

/** A recorded number between two steps counts for the nearer one. */
function isSame({ gene }: GeneColumn, own: Leaf, recorded: Leaf): boolean {
  if (typeof own === "number" && typeof recorded === "number" && (gene.type === "int" || gene.type === "float"))
    return Math.abs(own - recorded) <= (gene.step ?? Number(gene.type === "int")) / 2;
  return JSON.stringify(own) === JSON.stringify(recorded);
}

function estimateOf(
  near: readonly Neighbor[],
  own: readonly Neighbor[],
  metric: number,
  noise: number,
): MeanEstimate & { doubt: number } {
  const [all, alone] = [averageOf(near, metric, noise), averageOf(own, metric, noise)];
  return alone.count >= MIN_OWN_RECORDS && Math.abs(alone.mean - all.mean) > CLEAR_ERRORS * alone.error ? alone : all;
}

function averageOf(
  near: readonly Neighbor[],
  metric: number,
  noise: number,
): MeanEstimate & { doubt: number; count: number } {
  const weights = near.map(({ point, weight }) => weight * at(point.counts, metric));
  const total = sum(weights);
  const average = (valueAt: (point: Point) => number): number =>
    sum(near.map(({ point }, index) => at(weights, index) * valueAt(point))) / total;
  const mean = average(({ means }) => at(means, metric));
  const spread = average(({ means }) => (at(means, metric) - mean) ** 2);
  // Records of unequal weight tell as much as this many of equal weight.
  const count = total ** 2 / sum(near.map(({ weight }, index) => weight * at(weights, index)));
  return {
    mean,
    count: Math.round(count),
    error: Math.sqrt((noise + spread) / count),
    doubt: average(({ doubts }) => doubts?.[metric] ?? 0),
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
