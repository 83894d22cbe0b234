import type { Genome } from "../genes/types";

export interface Member {
  readonly genome: Genome;
  /** The generation in which it was bred; an elite keeps its own. */
  readonly generation: number;
  /** The commits of those of its parents that have one. */
  readonly parents: readonly string[];
  /** The first parent's commit; null starts from the root. */
  readonly base: string | null;
  readonly mate: string | null;
  /** Set when the mate is a migrant. */
  readonly donorIsland: string | null;
  readonly operator: "random" | "crossover" | "mutation";
  /** For an elite or an unchanged copy, the trial whose result it reuses. If null, the result is found by genome. */
  readonly ordinal: number | null;
}

export interface Species {
  readonly representative: Genome;
  /** The best score so far on each objective. */
  readonly peak: readonly number[];
  readonly staleGenerations: number;
}

/** An island's population. It is replaced once in a generation, and never changed. */
export interface Population {
  readonly generation: number;
  readonly members: readonly Member[];
  readonly eliteCount: number;
  readonly species: readonly Species[];
  /** The ordinals of the best trials of all earlier generations. */
  readonly front: readonly number[];
  /** The median scores of the first generation that had any, from which progress is measured. */
  readonly origin: readonly number[] | null;
  /** How many generations in a row, up to this one, were bred with nothing new to evaluate. */
  readonly idleGenerations: number;
  readonly migrations: number;
  /** The ordinals of the commits that the user added and that have already competed in a generation. */
  readonly guests: readonly number[];
}

export interface GenerationReport {
  readonly generation: number;
  /** In the first objective's own units and sign; null when every member failed. */
  readonly best: number | null;
  readonly mean: number | null;
  /** The gain over all earlier generations, free of the objectives' units: 0.01 is one per cent. */
  readonly improvementRate: number;
  /** The mean difference between members, from 0 (all alike) to 1. */
  readonly diversity: number;
  /** The members that passed unchanged into this generation. */
  readonly eliteCount: number;
  /** 1 without speciation. */
  readonly species: number;
}

export type Saved = Readonly<Record<string, unknown>>;

// What only grows is saved as a numbered series of keys, so that no entry is written twice.
export const populationKey = (island: string): string => `generational/population/${island}`;
export const reportKey = (island: string, generation: number): string => `generational/report/${island}/${generation}`;
export const innovationsKey = (index: number): string => `generational/innovations/${index}`;

export function savedPopulation(saved: Saved, island: string): Population | undefined {
  return saved[populationKey(island)] as Population | undefined;
}

export function savedSeries<T>(saved: Saved, keyAt: (index: number) => string): T[] {
  const series: T[] = [];
  while (saved[keyAt(series.length)] !== undefined) series.push(saved[keyAt(series.length)] as T);
  return series;
}

export function savedReports(saved: Saved, island: string): GenerationReport[] {
  return savedSeries(saved, (generation) => reportKey(island, generation));
}
