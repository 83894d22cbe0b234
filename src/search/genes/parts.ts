// A map and a set of flags are each one gene in the config, but several values that vary alone: their parts.
import { at } from "../arrays";
import type { FlagsGene, Gene, GeneValue, MapGene, Scalar, ScalarGene } from "./types";
import { asList, entryOf } from "./values";

export type CompoundGene = MapGene | FlagsGene;

export interface Part {
  /** A map's key, a flag, or alternative flags joined by "|". */
  readonly name: string;
  readonly gene: ScalarGene;
  readonly of: (value: GeneValue | undefined) => Scalar | undefined;
}

const partsByGene = new WeakMap<CompoundGene, readonly Part[]>();

export function isCompound(gene: Gene): gene is CompoundGene {
  return gene.type === "map" || gene.type === "flags";
}

export function partsOf(gene: CompoundGene): readonly Part[] {
  const parts =
    partsByGene.get(gene) ??
    (gene.type === "flags"
      ? gene.options.map(flagPart)
      : gene.keys.map((name): Part => ({ name, gene: gene.of, of: (value) => entryOf(value, name) })));
  partsByGene.set(gene, parts);
  return parts;
}

/** The gene's value, from a value for each of its parts. */
export function joinParts(gene: CompoundGene, choose: (part: Part, index: number) => Scalar): GeneValue {
  const values = partsOf(gene).map(choose);
  if (gene.type === "map") return Object.fromEntries(gene.keys.map((key, index) => [key, at(values, index)]));
  return values.map((value, index) => (value === true ? String(gene.options[index]) : value)).filter(Boolean);
}

function flagPart(option: string | readonly string[]): Part {
  if (typeof option === "string") {
    return { name: option, gene: { type: "bool" }, of: (value) => asList(value).includes(option) };
  }
  return {
    name: option.filter(Boolean).join("|"),
    gene: { type: "choice", values: option },
    of: (value) => option.find((flag) => asList(value).includes(flag)) ?? "",
  };
}
