export type Scalar = string | number | boolean;

export interface NumberGene {
  readonly type: "int" | "float";
  readonly min: number;
  readonly max: number;
  readonly log?: boolean | undefined;
  /** Values are `min` plus a whole number of steps. */
  readonly step?: number | undefined;
}

export interface BoolGene {
  readonly type: "bool";
}

export interface ChoiceGene {
  readonly type: "choice";
  readonly values: readonly Scalar[];
}

export interface ListGene {
  readonly type: "list";
  readonly values: readonly Scalar[];
  readonly minLength: number;
  readonly maxLength: number;
  readonly unique: boolean;
}

export type ScalarGene = NumberGene | BoolGene | ChoiceGene;

export interface MapGene {
  readonly type: "map";
  readonly keys: readonly string[];
  readonly of: ScalarGene;
}

export interface GraphGene {
  readonly type: "graph";
  readonly inputs: number;
  readonly outputs: number;
}

export type Gene = ScalarGene | ListGene | MapGene | GraphGene;

export interface GraphNode {
  readonly id: number;
  readonly kind: "input" | "bias" | "hidden" | "output";
}

export interface GraphConnection {
  readonly innovation: number;
  readonly from: number;
  readonly to: number;
  readonly weight: number;
  readonly enabled: boolean;
}

export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly connections: readonly GraphConnection[];
}

export type GeneValue = Scalar | readonly Scalar[] | Readonly<Record<string, Scalar>> | Graph;

/** A gene and the place of its value. `file` is relative to the config's folder. */
export interface GeneSlot {
  readonly file: string;
  readonly key: string;
  readonly gene: Gene;
}

export type GeneSpace = readonly GeneSlot[];

/** One value for each slot of the space, in its order. A value read from a commit may lie outside its range. */
export type Genome = readonly GeneValue[];
