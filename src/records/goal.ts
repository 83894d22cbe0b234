import { type Config, type DiversityMetric, FITNESS, type RecordsConfig, SUPPORT } from "../contract";
import { asList, at, type Formula, type Goal, type Leaf, type Metrics, type SearchSettings, SUCCESS } from "../search";
import { genomeOfArm, type Offer } from "../store";
import { type Layout, layoutOf, leavesOf, plainName } from "./layout";
import type { Snapshot } from "./snapshot";

/** Each metric's lowest and highest record. */
export type Ranges = Readonly<Record<string, readonly [number, number]>>;

export function rangesOf({ metrics }: Layout, { ranges }: Snapshot): Ranges {
  return Object.fromEntries(metrics.flatMap((name, index) => (ranges[index] ? [[name, ranges[index]]] : [])));
}

export function goalOf(
  search: Pick<SearchSettings, "objectives" | "constraints">,
  settings: RecordsConfig | undefined,
  ranges: Ranges,
): Goal {
  const { name, direction } = at(search.objectives, 0);
  const { offset, terms } = formulaOf(name, settings, ranges);
  const sign = direction === "max" ? 1 : -1;
  return {
    merit: { offset: sign * offset, terms: terms.map(({ metric, factor }) => ({ metric, factor: sign * factor })) },
    limits: search.constraints
      .filter((constraint) => !settings || constraint.name !== SUPPORT)
      .map(({ name, min, max }) => ({ formula: formulaOf(name, settings, ranges), min, max })),
  };
}

/** "fitness" weighs each metric as a share of its range. A value beyond the range counts in full. */
export function formulaOf(name: string, settings: RecordsConfig | undefined, ranges: Ranges): Formula {
  const weights = Object.entries((name === FITNESS && settings?.weights) || {});
  if (weights.length === 0) return { offset: 0, terms: [{ metric: termName(name), factor: 1 }] };
  let offset = 0;
  const terms = weights.flatMap(([metric, weight]) => {
    const [lowest, highest] = Object.hasOwn(ranges, metric) ? (ranges[metric] ?? [0, 1]) : [0, 1];
    const { min = lowest, max = highest } = settings?.metrics[metric] ?? {};
    if (max <= min) return [];
    offset -= (weight * min) / (max - min);
    return [{ metric: termName(metric), factor: weight / (max - min) }];
  });
  return { offset, terms };
}

/** A config may spell "success" in any way, and an outcome has it in one. */
export function termName(metric: string): string {
  return plainName(metric) === SUCCESS ? SUCCESS : metric;
}

/** The place of a formula's term among the layout's metrics; -1 for one that is not read from the records. */
export function columnOf({ metrics }: Layout, term: string): number {
  return term === SUCCESS ? metrics.map(termName).indexOf(term) : metrics.indexOf(term);
}

/** The metrics that follow from a configuration alone. */
export function knownMetrics({ genes, settings }: Layout, leaves: readonly Leaf[]): Metrics {
  return Object.fromEntries(
    Object.entries(settings.diversity).map(([name, metric]) => {
      const column = genes.findIndex((gene) => gene.name === metric.gene);
      return [name, diversityOf(metric, at(leaves, column))];
    }),
  );
}

export function knownMetricsOfArm(config: Config, arm: Offer): Metrics {
  const { search, evaluator } = config;
  if (!evaluator.records || Object.keys(evaluator.records.diversity).length === 0) return {};
  const layout = layoutOf(config, evaluator.records);
  const genome = genomeOfArm(
    search.genes,
    arm,
    search.genes.map(() => []),
  );
  return knownMetrics(layout, leavesOf(layout.genes, genome));
}

function diversityOf({ groups }: DiversityMetric, value: Leaf): number {
  const items = asList(value);
  const families = Object.values(groups);
  const kinds = new Set(items.map((item) => families.find((family) => family.includes(item)) ?? item));
  return items.length === 0 ? 0 : kinds.size / items.length;
}
