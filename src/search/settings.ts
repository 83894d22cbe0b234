import type { GeneSpace } from "./genes/types";
import type { Constraint, Objective } from "./objectives";

export interface Measure {
  readonly name: string;
  readonly min: number;
  readonly max: number;
}

export interface ArchiveSettings {
  /** With named measures, their number. */
  readonly dimensions: number;
  readonly cellsPerDimension: number;
  readonly frontMaxSize: number;
  readonly epsilon: number;
  readonly warmupJobs: number;
  readonly refitIntervalJobs: number;
  readonly exploit: number;
}

export interface SpeciesSettings {
  readonly threshold: number;
  readonly minSize: number;
  readonly staleGenerations: number;
}

export interface GraphSettings {
  readonly addNodeRate: number;
  readonly addConnectionRate: number;
  readonly weightStep: number;
}

export interface GenerationalSettings {
  readonly population: number;
  readonly generations: number;
  readonly tournament: number;
  readonly crossoverRate: number;
  readonly mutationRate: number;
  readonly elitism: number;
  readonly plateau: { readonly threshold: number; readonly generations: number };
  /** A value of the first objective that is good enough. */
  readonly target?: number | undefined;
  readonly species: SpeciesSettings | null;
  readonly graph: GraphSettings;
}

/** All that the search knows of the config, with every default filled in. */
export interface SearchSettings {
  readonly seed: number;
  readonly strategy: "map-elites" | "generational";
  readonly objectives: readonly Objective[];
  readonly constraints: readonly Constraint[];
  readonly genes: GeneSpace;
  /** Conditions over the genes that every planned genome keeps. Left out when there is none. */
  readonly rules?: readonly string[] | undefined;
  /** The agents' names, which are their operators' names. They may change between runs. */
  readonly agents: readonly string[];
  readonly islands: readonly string[];
  readonly migrationIntervalJobs: number;
  readonly inspirations: number;
  readonly archive: ArchiveSettings;
  /** The grid's axes; null lets each island find its own by PCA. */
  readonly measures: readonly Measure[] | null;
  readonly generational: GenerationalSettings;
}
