import type { JobView } from "../contract";
import { geneName } from "../records";
import { type GeneValue, type Metrics, ROOT_ORDINAL, readPopulation } from "../search";
import { toHistory } from "../store";
import { type ExperimentWatch, genesByFile } from "../views";

export type Configuration = Record<string, GeneValue>;

export interface Individual {
  /** Null until it is evaluated, and when it failed. */
  readonly commit: string | null;
  readonly configuration: Configuration;
  readonly metrics: Metrics | null;
  readonly generation: number | null;
  readonly parents: readonly string[];
}

/** Genes under the names that their columns have in the records. */
export function toConfiguration(genes: JobView["genes"]): Configuration {
  const slots = Object.entries(genes ?? {}).flatMap(([file, values]) =>
    Object.entries(values).map(([key, value]) => ({ file, key, value })),
  );
  return Object.fromEntries(slots.map((slot) => [geneName(slots, slot), slot.value]));
}

/** The front, and the islands' current generations or, where the strategy has none, their elites. */
export function readIndividuals(watch: ExperimentWatch): { front: Individual[]; population: Individual[] } {
  const { state } = watch;
  const standings = watch.standings();
  if (!standings) return { front: [], population: [] };
  const { settings: search } = standings;
  const measured = ({ commit }: { readonly commit: string }): Individual => {
    const standing = standings.of(commit);
    const plan = state.jobs[standing?.fact.job ?? ROOT_ORDINAL]?.plan;
    return {
      commit,
      configuration: toConfiguration(genesByFile(search.genes, standing?.fact.genome ?? [])),
      metrics: standing?.measured?.metrics ?? null,
      generation: plan?.generation ?? null,
      parents: plan?.parents ?? (plan ? [plan.base] : []),
    };
  };
  const front = watch.front().map(measured);
  if (search.strategy !== "generational") {
    return { front, population: watch.islands().flatMap(({ elites }) => elites.map(measured)) };
  }
  const history = toHistory(standings, state);
  const population = search.islands
    .flatMap((island) => readPopulation(history, search, island))
    .map(({ commit, genome, generation, parents }) => ({
      commit,
      configuration: toConfiguration(genesByFile(search.genes, genome)),
      metrics: commit === null ? null : measured({ commit }).metrics,
      generation,
      parents,
    }));
  return { front, population };
}
