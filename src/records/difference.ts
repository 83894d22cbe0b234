// How far apart two values of one gene are: 0 when they are the same, and 1 for the two ends of a range, for two
// different choices and for lists with no item in common.
import { at, type Leaf, type LeafGene, mean, type NumberGene, type Scalar } from "../search";
import type { GeneColumn } from "./layout";

/** Which items a list holds says more than their order: this is the order's share of the difference. */
const ORDER_SHARE = 0.25;

/** A number's place in its range, a choice as text, or a list. */
export type Position = number | string | readonly Scalar[];

export function positionOf(gene: LeafGene, value: Leaf): Position {
  if (typeof value === "object") return value;
  const isMeasure = (gene.type === "int" || gene.type === "float") && gene.min < gene.max;
  return isMeasure && typeof value === "number" && !(gene.log && value <= 0) ? unitOf(gene, value) : String(value);
}

export function difference(a: Position, b: Position): number {
  if (typeof a === "number" && typeof b === "number") return Math.abs(a - b);
  if (typeof a === "object" && typeof b === "object") return listDifference(a, b);
  return a === b ? 0 : 1;
}

/** The mean of the genes' squared differences. */
export function squaredDistance(genes: readonly GeneColumn[], a: readonly Leaf[], b: readonly Leaf[]): number {
  return mean(
    genes.map(({ gene }, index) => difference(positionOf(gene, at(a, index)), positionOf(gene, at(b, index))) ** 2),
  );
}

/** Not clamped: a record from far outside the range says nothing of the range's end. */
function unitOf({ min, max, log }: NumberGene, value: number): number {
  return log ? Math.log(value / min) / Math.log(max / min) : (value / 2 - min / 2) / (max / 2 - min / 2);
}

function listDifference(a: readonly Scalar[], b: readonly Scalar[]): number {
  const length = Math.max(a.length, b.length);
  if (length === 0) return 0;
  const all = new Set([...a, ...b]).size;
  const shared = new Set(a).size + new Set(b).size - all;
  const inPlace = a.filter((item, index) => item === b[index]).length;
  return (1 - ORDER_SHARE) * (1 - shared / all) + ORDER_SHARE * (1 - inPlace / length);
}
