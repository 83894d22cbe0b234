// The first genomes of a search. The root is usually a sensible default, and most settings far from it are worse or
// crash. So these stay around the root, and together try every gene.
import { at, clamp } from "../arrays";
import type { Random } from "../random";
import type { Leaf, LeafGene } from "./leaves";
import { numberAtQuantile, toUnit } from "./numbers";
import { mutateValue, randomValue } from "./operators";
import type { NumberGene } from "./types";

/**
 * How many leaves one genome changes. A number that moves a little costs a little, so many can move at once. A switch
 * has no small step, and one bad switch hides what the others did.
 */
const CHANGES = { numbers: 24, others: 3 };
const MIN_REACH = 0.3;
/**
 * A gene that changes in this share of the rows takes the least changed ones. With more, two switches could each take the rows
 * that the other left, and their effects could not be told apart.
 */
const MAX_BALANCED_SHARE = 1 / 8;

/** How far a number may move at once, as a share of its range. A few jobs can cover the whole range of one or two. */
export function reachAmong(genes: readonly LeafGene[]): number {
  return clamp(1 / Math.sqrt(genes.filter(isNumber).length), MIN_REACH, 1);
}

/** `size` sets of leaves. */
export function warmUpDesign(
  genes: readonly LeafGene[],
  root: readonly Leaf[],
  { size, reach }: { readonly size: number; readonly reach: number },
  random: Random,
): Leaf[][] {
  const rows = Array.from({ length: size }, () => ({ leaves: [...root], changes: 0 }));
  for (const numbers of [false, true]) {
    const places = random.shuffled([...genes.keys()].filter((place) => isNumber(at(genes, place)) === numbers));
    for (const place of places) {
      const gene = at(genes, place);
      const count = changeCount(gene, (numbers ? CHANGES.numbers : CHANGES.others) / places.length, size, random);
      const chosen = random.shuffled(rows);
      if (count <= Math.max(1, MAX_BALANCED_SHARE * size)) chosen.sort((a, b) => a.changes - b.changes);
      random.shuffled(otherValues(gene, at(root, place), count, reach, random)).forEach((value, turn) => {
        const row = at(chosen, turn);
        row.leaves[place] = value;
        row.changes++;
      });
    }
  }
  return rows.map(({ leaves }) => leaves);
}

function isNumber(gene: LeafGene): gene is NumberGene {
  return gene.type === "int" || gene.type === "float";
}

/** In how many rows a gene leaves the root's value: about `share` of them, but no more than an even spread would give. */
function changeCount(gene: LeafGene, share: number, size: number, random: Random): number {
  const values = gene.type === "bool" ? 2 : gene.type === "choice" ? gene.values.length : Infinity;
  const least = gene.type === "choice" ? Math.min(values - 1, Math.ceil(size / 2)) : 1;
  return clamp(Math.floor(Math.min(share, 1 - 1 / values) * size + random.float()), least, size);
}

function otherValues(gene: LeafGene, present: Leaf, count: number, reach: number, random: Random): Leaf[] {
  const turns = Array.from({ length: count }, (_, turn) => turn);
  if (gene.type === "choice") {
    const others = random.shuffled(gene.values.filter((value) => value !== present));
    return turns.map((turn) => others[turn % others.length] ?? present);
  }
  if (!isNumber(gene)) {
    const isDrawn = (turn: number): boolean => gene.type === "list" && turn % 2 === 1;
    return turns.map(
      (turn) => (isDrawn(turn) ? randomValue(gene, random) : mutateValue(gene, present, random)) as Leaf,
    );
  }
  const centre = toUnit(gene, Number(present));
  const [low, high] = [Math.max(0, centre - reach), Math.min(1, centre + reach)];
  return turns.map((turn) => numberAtQuantile(gene, low + ((high - low) * (turn + random.float())) / count));
}
