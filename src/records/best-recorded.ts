import {
  at,
  fromLeaves,
  type Genome,
  genomeKey,
  metricOf,
  Random,
  type SearchSettings,
  toLeaves,
  toScores,
  violation,
} from "../search";
import type { Scorer } from "./score";
import type { Snapshot } from "./tally";

/** Scoring a configuration looks at all the others, so only the most used are considered. */
const MAX_CONSIDERED = 100;

/**
 * The valid configurations that have run, best on the first objective first. A system often has run only a handful,
 * and a search that starts from chance would find evidence for none.
 */
export function bestRecorded(
  { genes, objectives, constraints, seed }: SearchSettings,
  { points }: Snapshot,
  score: Scorer,
): Genome[] {
  const mostUsed = new Random(seed, "recorded")
    .shuffled(points)
    .sort((a, b) => b.records - a.records)
    .slice(0, MAX_CONSIDERED);
  // A record may hold values that the genes do not allow.
  const genomes = mostUsed.map(({ leaves }) => fromLeaves(genes, toLeaves(genes, fromLeaves(genes, leaves, [])), []));
  return [...new Map(genomes.map((genome) => [genomeKey(genome), genome])).values()]
    .flatMap((genome) => {
      const metrics = score(genome).measurement?.metrics;
      const isValid =
        metrics && constraints.every((limit) => violation(limit, metricOf(metrics, limit.name) ?? Number.NaN) === 0);
      return isValid ? [{ genome, merit: at(toScores(objectives, metrics), 0) }] : [];
    })
    .sort((a, b) => b.merit - a.merit)
    .map(({ genome }) => genome);
}
