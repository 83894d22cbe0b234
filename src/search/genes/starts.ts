// The genomes that a search tries first: those that the user names, and the best of an earlier experiment.
import { at } from "../arrays";
import { placeIn } from "./limits";
import { allowedValue } from "./operators";
import { isCompound, joinParts } from "./parts";
import type { Gene, GeneSpace, GeneValue, Genome, Scalar } from "./types";
import { entryOf } from "./values";

/** Values by file and key. A map may name only some of its keys, and flags are a list of those that are on. */
export type NamedValues = Readonly<Record<string, Readonly<Record<string, GeneValue>>>>;

/** Genes that are left out keep the root's value. */
export function namedGenome(space: GeneSpace, root: Genome, values: NamedValues): Genome {
  return space.map(({ file, key, gene }, slot) => {
    const value = entryOf(values[file] as GeneValue | undefined, key);
    if (value === undefined) return at(root, slot);
    if (gene.type === "graph") return value;
    if (!isCompound(gene)) return allowedValue(gene, value);
    return joinParts(gene, (part) => part.of(value) ?? part.of(root[slot]) ?? "");
  });
}

/** What a genome of another experiment changed from its own root, brought into these genes' ranges, on this root. */
export function carriedGenome(
  space: GeneSpace,
  root: Genome,
  earlier: { readonly space: GeneSpace; readonly root: Genome; readonly genome: Genome },
): Genome {
  return space.map((slot, index) => {
    const place = placeIn(earlier.space, slot);
    return carriedValue(slot.gene, at(root, index), earlier.root[place], earlier.genome[place]);
  });
}

function carriedValue(gene: Gene, root: GeneValue, from?: GeneValue, to?: GeneValue): GeneValue {
  if (to === undefined || JSON.stringify(from) === JSON.stringify(to)) return root;
  if (gene.type === "graph") return root;
  if (gene.type === "choice") return gene.values.find((value) => value === to) ?? root;
  if (!isCompound(gene)) return allowedValue(gene, to);
  return joinParts(gene, (part) => {
    const value = carriedValue(part.gene, part.of(root) ?? "", part.of(from), part.of(to));
    return value as Scalar;
  });
}
