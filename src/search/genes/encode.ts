import { at, clamp } from "../arrays";
import { hashText } from "../hash";
import { toUnit } from "./numbers";
import { partsOf } from "./parts";
import type { ChoiceGene, Gene, GeneSpace, GeneValue, Genome, Graph, ListGene, Scalar } from "./types";
import { asList, asNumber } from "./values";

/** A choice or list with more values than this shares features among them. */
const MAX_VALUE_FEATURES = 16;

/** One number from 0 to 1 that describes a gene's value. */
export interface Feature {
  /** Follows the gene's key in the feature's name. */
  readonly suffix: string;
  readonly of: (value: GeneValue | undefined) => number;
}

const featuresByGene = new WeakMap<Gene, readonly Feature[]>();

/** The genome as numbers from 0 to 1, such that similar genomes are near each other. */
export function encodeGenome(space: GeneSpace, genome: Genome): number[] {
  return space.flatMap(({ gene }, slot) => featuresOf(gene).map((feature) => feature.of(genome[slot])));
}

/** A name for each number of `encodeGenome`. */
export function featureNames(space: GeneSpace): string[] {
  return space.flatMap(({ file, key, gene }) => {
    const isAmbiguous = space.some((other) => other.key === key && other.file !== file);
    return featuresOf(gene).map(({ suffix }) => `${isAmbiguous ? `${file}:` : ""}${key}${suffix}`);
  });
}

/** Equal exactly for equal genomes, whatever the order of a map's keys. */
export function genomeKey(genome: Genome): string {
  return JSON.stringify(genome.map(withSortedKeys));
}

export function featuresOf(gene: Gene): readonly Feature[] {
  const features = featuresByGene.get(gene) ?? describe(gene);
  featuresByGene.set(gene, features);
  return features;
}

function withSortedKeys(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(withSortedKeys);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, entry]) => [key, withSortedKeys(entry)]));
}

function describe(gene: Gene): Feature[] {
  switch (gene.type) {
    case "int":
    case "float":
      return [{ suffix: "", of: (value) => toUnit(gene, asNumber(value, gene.min)) }];
    case "bool":
      return [{ suffix: "", of: (value) => Number(value === true) }];
    case "choice":
      return describeChoice(gene);
    case "list":
      return describeList(gene);
    case "map":
    case "flags":
      return partsOf(gene).flatMap((part) =>
        featuresOf(part.gene).map(({ suffix, of }) => ({
          suffix: `${gene.type === "map" ? "." : " "}${part.name}${suffix}`,
          of: (value) => of(part.of(value)),
        })),
      );
    case "graph":
      return [
        graphSize(" hidden nodes", 4, ({ nodes }) => nodes?.filter(({ kind }) => kind === "hidden")),
        graphSize(" connections", 2 * (gene.inputs + 1) * gene.outputs, ({ connections }) =>
          connections?.filter(({ enabled }) => enabled),
        ),
      ];
  }
}

function describeChoice({ values }: ChoiceGene): Feature[] {
  if (values.length <= 2) return [{ suffix: "", of: (value) => Number(value === values[1]) }];
  if (values.every((value) => typeof value === "number")) {
    // Numbers such as block sizes are ordered. One feature for their rank lets a model predict untried values.
    const rank = (value: number): number => values.filter((other) => other < value).length / (values.length - 1);
    return [{ suffix: "", of: (value) => Math.min(1, rank(asNumber(value, at(values, 0)))) }];
  }
  if (values.length <= MAX_VALUE_FEATURES) {
    return values.map((choice) => ({ suffix: `=${choice}`, of: (value) => Number(value === choice) }));
  }
  return Array.from({ length: MAX_VALUE_FEATURES }, (_, bit) => ({
    suffix: ` bit ${bit}`,
    of: (value) => (hashText(String(value)) >>> bit) & 1,
  }));
}

/** The length, how early each value comes, and where values may repeat, how often. */
function describeList({ values, minLength, maxLength, unique }: ListGene): Feature[] {
  const groupOf = new Map<Scalar, number>(values.map((value, index) => [value, index % MAX_VALUE_FEATURES]));
  const length: Feature = {
    suffix: " length",
    of: (value) => clamp((asList(value).length - minLength) / Math.max(1, maxLength - minLength), 0, 1),
  };
  const byValue = values.slice(0, MAX_VALUE_FEATURES).flatMap((first, group): Feature[] => {
    const name = values.length > MAX_VALUE_FEATURES ? `group ${group}` : first;
    const belongs = (item: Scalar): boolean => groupOf.get(item) === group;
    const place: Feature = {
      suffix: ` place of ${name}`,
      of: (value) => {
        const index = asList(value).findIndex(belongs);
        return index < 0 ? 0 : Math.max(0, 1 - index / (1.5 * maxLength));
      },
    };
    const count: Feature = {
      suffix: ` count of ${name}`,
      of: (value) => Math.min(1, asList(value).filter(belongs).length / maxLength),
    };
    return unique ? [place] : [place, count];
  });
  return [length, ...byValue];
}

/** A graph has no largest size, so its count of parts is mapped to the range 0 to 1, with `half` parts giving 0.5. */
function graphSize(suffix: string, half: number, parts: (graph: Partial<Graph>) => unknown[] | undefined): Feature {
  return {
    suffix,
    of: (value) => {
      const count = parts((value ?? {}) as Partial<Graph>)?.length ?? 0;
      return count / (count + half);
    },
  };
}
