import { at, sum } from "../arrays";
import type { SearchSettings } from "../settings";
import { type GenerationReport, type Population, type Saved, savedPopulation, savedReports } from "./saved";

export type { GenerationReport };

const COLLAPSED_DIVERSITY = 0.05;

/** A generation of genomes that were all tried before uses no job, so the job budget alone could never end the run. */
const MAX_IDLE_GENERATIONS = 100;

export interface IslandProgress {
  readonly island: string;
  /** The one being evaluated, or the last; from 0. */
  readonly generation: number;
  readonly converged: boolean;
  readonly diversityCollapsed: boolean;
  /** One entry for each finished generation. */
  readonly history: readonly GenerationReport[];
}

/** What a stored search says of its islands. Empty unless the strategy is generational. */
export function readProgress(saved: Saved, settings: SearchSettings): IslandProgress[] {
  if (settings.strategy !== "generational") return [];
  return settings.islands.flatMap((island) => {
    const population = savedPopulation(saved, island);
    if (!population) return [];
    const history = savedReports(saved, island);
    return {
      island,
      generation: population.generation,
      converged: hasConverged(population, history, settings),
      diversityCollapsed: (history.at(-1)?.diversity ?? 1) < COLLAPSED_DIVERSITY,
      history,
    };
  });
}

/** Computed and never stored, so that a user who relaxes `plateau` or `target` can resume a finished run. */
export function hasConverged(
  population: Population,
  history: readonly GenerationReport[],
  { generational: { plateau, target }, objectives }: SearchSettings,
): boolean {
  if (history.length <= population.generation) return false;
  if (population.idleGenerations >= MAX_IDLE_GENERATIONS) return true;
  const { best } = at(history, population.generation);
  if (best !== null && target !== undefined) {
    if (at(objectives, 0).direction === "max" ? best >= target : best <= target) return true;
  }
  if (history.length <= plateau.generations) return false;
  const gain = sum(history.slice(-plateau.generations).map(({ improvementRate }) => improvementRate));
  return gain === 0 || gain < plateau.threshold;
}
