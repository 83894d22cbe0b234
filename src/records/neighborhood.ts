import { at, type Leaf } from "../search";
import { difference, type Position, positionOf } from "./difference";
import type { GeneColumn, Layout } from "./layout";
import type { Point } from "./snapshot";

/** Distances this close are equal: 0.3 - 0.2 and 0.2 - 0.1 differ in a double. */
export const SAME_DISTANCE = 1e-9;

export interface Neighbor {
  readonly point: Point;
  readonly distance: number;
  /** What each of its records counts in a mean. */
  readonly weight: number;
}

/** One gene's different values, and which of them each point has. */
interface Column {
  readonly positions: readonly Position[];
  readonly codes: Uint32Array;
}

/** Finds the records near a configuration. Distance is the root mean square of the genes' differences. */
export class Neighborhoods {
  private readonly columns: readonly Column[];

  constructor(
    private readonly layout: Layout,
    private readonly points: readonly Point[],
  ) {
    this.columns = layout.genes.map((gene, index) => toColumn(gene, index, points));
  }

  /**
   * The nearest records within the radius, ring by ring until there are enough. The last ring weighs only as much as
   * was still missing, so that a much-used configuration does not drown the records that lie nearer.
   */
  around(leaves: readonly Leaf[]): Neighbor[] {
    const { radius, neighbors } = this.layout.settings;
    const distances = this.distancesTo(leaves);
    const reach = Math.min(radius, nthSmallest(distances, neighbors)) + SAME_DISTANCE;
    const near: { point: Point; distance: number }[] = [];
    distances.forEach((distance, index) => {
      if (distance <= reach) near.push({ point: at(this.points, index), distance });
    });
    near.sort((a, b) => a.distance - b.distance);

    const found: Neighbor[] = [];
    for (let missing = neighbors; missing > 0 && found.length < near.length; ) {
      const edge = at(near, found.length).distance + SAME_DISTANCE;
      let [end, records] = [found.length, 0];
      while (end < near.length && at(near, end).distance <= edge) records += at(near, end++).point.records;
      const weight = Math.min(1, missing / records);
      for (const neighbor of near.slice(found.length, end)) found.push({ ...neighbor, weight });
      missing -= records;
    }
    return found;
  }

  private distancesTo(leaves: readonly Leaf[]): Float64Array {
    const sums = new Float64Array(this.points.length);
    for (const [index, { positions, codes }] of this.columns.entries()) {
      const own = positionOf(at(this.layout.genes, index).gene, at(leaves, index));
      const squares = positions.map((position) => difference(own, position) ** 2);
      for (let row = 0; row < sums.length; row++) sums[row] = (sums[row] ?? 0) + (squares[codes[row] ?? 0] ?? 0);
    }
    return sums.map((sum) => Math.sqrt(sum / this.columns.length));
  }
}

function toColumn({ gene }: GeneColumn, index: number, points: readonly Point[]): Column {
  const positions: Position[] = [];
  const known = new Map<unknown, number>();
  const codes = Uint32Array.from(points, ({ leaves }) => {
    const value = at(leaves, index);
    const key = typeof value === "object" ? JSON.stringify(value) : value;
    const code = known.get(key) ?? positions.push(positionOf(gene, value)) - 1;
    known.set(key, code);
    return code;
  });
  return { positions, codes };
}

/** Infinite when there are fewer values. It sorts only those that could still be among the smallest. */
function nthSmallest(values: Float64Array, rank: number): number {
  let smallest: number[] = [];
  let bound = Infinity;
  const trim = (): void => {
    smallest = smallest.sort((a, b) => a - b).slice(0, rank);
    bound = smallest[rank - 1] ?? Infinity;
  };
  for (const value of values) if (value < bound && smallest.push(value) >= 2 * rank) trim();
  trim();
  return bound;
}
