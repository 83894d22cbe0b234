import {
  assuredScore,
  at,
  estimateFormula,
  exactly,
  fromLeaves,
  type Genome,
  genomeKey,
  type MeanEstimate,
  metricOf,
  Random,
  type SearchSettings,
  toLeaves,
  toScores,
  violation,
} from "../search";
import { columnOf, goalOf, knownMetrics, rangesOf } from "./goal";
import type { Evidence, Scorer } from "./score";

/** Scoring a configuration looks at all the others, so only the most used and those with the best records are scored. */
const MAX_MOST_USED = 100;
const MAX_BEST = 200;

/**
 * The valid configurations that have run, best on the first objective first. A system often has run only a handful,
 * and a search that starts from chance would find evidence for none.
 */
export function bestRecorded(
  { genes, objectives, constraints, seed }: SearchSettings,
  { layout, snapshot }: Evidence,
  score: Scorer,
): Genome[] {
  const { merit } = goalOf(layout.search, layout.settings, rangesOf(layout, snapshot));
  const points = new Random(seed, "recorded").shuffled(snapshot.points).map((point) => {
    const known = knownMetrics(layout, point.leaves);
    const meanOf = (metric: string): MeanEstimate | null => {
      const column = columnOf(layout, metric);
      return exactly(known, metric) ?? (point.counts[column] ? { mean: at(point.means, column), error: 0 } : null);
    };
    return { ...point, merit: estimateFormula(merit, meanOf)?.mean ?? -Number.MAX_VALUE };
  });
  const considered = [
    ...points.toSorted((a, b) => b.records - a.records).slice(0, MAX_MOST_USED),
    ...points.toSorted((a, b) => (a.age ?? 0) - (b.age ?? 0) || b.merit - a.merit).slice(0, MAX_BEST),
  ];
  // A record may hold values that the genes do not allow.
  const genomes = considered.map(({ leaves }) => fromLeaves(genes, toLeaves(genes, fromLeaves(genes, leaves, [])), []));
  return [...new Map(genomes.map((genome) => [genomeKey(genome), genome])).values()]
    .flatMap((genome) => {
      const { metrics, evidence } = score(genome).measurement ?? {};
      const isValid =
        metrics &&
        evidence?.hasRun &&
        constraints.every((limit) => violation(limit, metricOf(metrics, limit.name) ?? Number.NaN) === 0);
      return isValid ? [{ genome, merit: assuredScore(at(toScores(objectives, metrics), 0), evidence) }] : [];
    })
    .sort((a, b) => b.merit - a.merit)
    .map(({ genome }) => genome);
}
