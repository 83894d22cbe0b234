import type { IslandMap } from "../src/contract";

/** A square of a heatmap: one cell, or with more than two dimensions all the cells behind it. */
export interface Square {
  readonly x: number;
  readonly y: number;
  readonly cells: number[];
  readonly elites: number[];
  visits: number;
}

/** The squares that hold anything, seen along the other axes. A grid of one dimension has no `yAxis`. */
export function project(map: IslandMap, xAxis: number, yAxis: number | null): Square[] {
  const size = map.cellsPerDimension;
  const coordinate = (cell: number, axis: number) => Math.floor(cell / size ** (map.axes.length - 1 - axis)) % size;
  const squares = new Map<number, Square>();
  for (const { cell, visits, elites } of map.cells) {
    const [x, y] = [coordinate(cell, xAxis), yAxis === null ? 0 : coordinate(cell, yAxis)];
    const square = squares.get(y * size + x) ?? { x, y, cells: [], elites: [], visits: 0 };
    square.cells.push(cell);
    square.elites.push(...elites);
    square.visits += visits;
    squares.set(y * size + x, square);
  }
  return [...squares.values()].sort((a, b) => b.y - a.y || a.x - b.x);
}
