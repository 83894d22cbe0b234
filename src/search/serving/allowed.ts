import { at } from "../arrays";
import { allowedValue } from "../genes/operators";
import type { GeneSpace, GeneValue, Genome, ListGene, ScalarGene } from "../genes/types";
import { asList, entryOf } from "../genes/values";

/** Whether each value is among its gene's. A number need not be on a step, since people commit such numbers. */
export function isAllowed(space: GeneSpace, genome: Genome): boolean {
  return space.every(({ gene }, slot) => {
    const value = at(genome, slot);
    if (gene.type === "graph") return true;
    if (gene.type === "flags") return asList(value).every((flag) => gene.options.flat().includes(String(flag)));
    return gene.type === "map" ? gene.keys.every((key) => allows(gene.of, entryOf(value, key))) : allows(gene, value);
  });
}

function allows(gene: ScalarGene | ListGene, value: GeneValue | undefined): boolean {
  if (gene.type === "int" || gene.type === "float")
    return typeof value === "number" && value >= gene.min && value <= gene.max;
  return JSON.stringify(allowedValue(gene, value)) === JSON.stringify(value);
}
