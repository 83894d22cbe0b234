export type Scalar = string | number | boolean;

interface Conditional {
  /** A condition over other genes. While it does not hold, the gene keeps the root's value. */
  readonly when?: string | undefined;
}

/** How a value is written in its file. The search does not look at these. */
interface Written<Value> extends Conditional {
  /** A regular expression whose first group is the value. The gene's key is then only a label. */
  readonly pattern?: string | undefined;
  /** The value while the file does not set the key. */
  readonly default?: Value | undefined;
}

export interface NumberGene extends Written<number> {
  readonly type: "int" | "float";
  readonly min: number;
  readonly max: number;
  readonly log?: boolean | undefined;
  /** Values are `min` plus a whole number of steps. */
  readonly step?: number | undefined;
  /** Follows the number in the file, as in 128MB. */
  readonly unit?: string | undefined;
}

export interface BoolGene extends Written<boolean> {
  readonly type: "bool";
}

export interface ChoiceGene extends Written<Scalar> {
  readonly type: "choice";
  readonly values: readonly Scalar[];
}

export interface ListGene extends Written<never> {
  readonly type: "list";
  readonly values: readonly Scalar[];
  readonly minLength: number;
  readonly maxLength: number;
  readonly unique: boolean;
}

/** Its value is the list of the flags that are on, in the order of `options`. */
export interface FlagsGene extends Written<string> {
  readonly type: "flags";
  /** A string is on or off. Of a list, exactly one is on; "" in it stands for none. */
  readonly options: readonly (string | readonly string[])[];
}

export type ScalarGene = NumberGene | BoolGene | ChoiceGene;

export interface MapGene extends Conditional {
  readonly type: "map";
  readonly keys: readonly string[];
  readonly of: ScalarGene;
}

export interface GraphGene {
  readonly type: "graph";
  readonly when?: undefined;
  readonly inputs: number;
  readonly outputs: number;
}

export type Gene = ScalarGene | ListGene | FlagsGene | MapGene | GraphGene;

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
