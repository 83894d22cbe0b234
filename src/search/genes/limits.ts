// Holds stored genomes against the ranges and rules as they are now, which the user may have narrowed since.
import type { SearchSettings } from "../settings";
import { compileCondition } from "./expression";
import { partsOf } from "./parts";
import type { Gene, GeneSlot, GeneSpace, GeneValue, Genome } from "./types";
import { asList } from "./values";

/** Says why a genome is no longer allowed, or gives null. A value that `isExempt` is not held against its range. */
export type GenomeJudge = (genome: Genome, root: Genome, isExempt?: (slot: number) => boolean) => string | null;

/** `stored` are the genes under which the genomes were read. */
export function genomeJudge(stored: GeneSpace, present: Pick<SearchSettings, "genes" | "rules">): GenomeJudge {
  const places = present.genes.map((slot) => placeIn(stored, slot));
  const rules = (present.rules ?? [])
    .map((rule) => compileCondition(rule, present.genes))
    .filter(({ slots }) => slots.every((slot) => places[slot] !== -1));
  return (genome, root, isExempt) => {
    for (const [slot, { key, gene }] of present.genes.entries()) {
      const place = places[slot] ?? -1;
      const excluded = place < 0 || isExempt?.(place) ? null : findExcluded(key, gene, genome[place], root[place]);
      if (excluded) return excluded;
    }
    const values = places.map((place) => genome[place] ?? 0);
    const broken = rules.find(({ holds }) => !holds(values));
    return broken ? `It breaks the rule ${broken.text}.` : null;
  };
}

/** Where another space has this gene, with values that mean the same; -1 if nowhere. */
export function placeIn(space: GeneSpace, { file, key, gene }: GeneSlot): number {
  const meaning = (each: Gene): string => {
    if (each.type === "map") return `map ${meaning(each.of)}`;
    if (each.type === "int" || each.type === "float") return `scalar ${each.unit}`;
    return each.type === "choice" || each.type === "bool" ? "scalar undefined" : each.type;
  };
  return space.findIndex((other) => other.file === file && other.key === key && meaning(other.gene) === meaning(gene));
}

/** Says how a value lies outside its gene, or gives null. The root's own value is always allowed. */
export function findExcluded(
  key: string,
  gene: Gene,
  value: GeneValue | undefined,
  root: GeneValue | undefined,
): string | null {
  if (gene.type === "map") {
    const faults = partsOf(gene).map(({ name, of }) => findExcluded(`${key}.${name}`, gene.of, of(value), of(root)));
    return faults.find(Boolean) ?? null;
  }
  if (value === undefined || value === root || isAllowed(gene, value, root)) return null;
  const [now, before] = [JSON.stringify(value), JSON.stringify(root)];
  return now === before ? null : `"${key}" is ${now}, which its gene does not allow.`;
}

/** Steps are left aside: a value between two of them harms nobody. */
function isAllowed(gene: Exclude<Gene, { type: "map" }>, value: GeneValue, root: GeneValue | undefined): boolean {
  const items = asList(value);
  switch (gene.type) {
    case "int":
    case "float":
      return typeof value === "number" && value >= gene.min && value <= gene.max;
    case "bool":
      return typeof value === "boolean";
    case "choice":
      return gene.values.some((choice) => choice === value);
    case "list":
      return (
        items.length >= gene.minLength &&
        items.length <= gene.maxLength &&
        items.every((item) => gene.values.includes(item)) &&
        (!gene.unique || new Set(items).size === items.length)
      );
    case "flags":
      return items.every((flag) => gene.options.flat().includes(String(flag)) || asList(root).includes(flag));
    case "graph":
      return true;
  }
}
