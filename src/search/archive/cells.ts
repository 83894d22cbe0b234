import { at, clamp } from "../arrays";
import type { ArchiveSettings } from "../settings";

export interface Range {
  readonly min: number;
  readonly max: number;
}

/** The cell of a position, numbered with the first axis as the most significant. Outliers fall in the edge cells. */
export function cellOf(measures: readonly number[], ranges: readonly Range[], cellsPerDimension: number): number {
  return ranges.reduce((cell, { min, max }, axis) => {
    const step = Math.floor(((at(measures, axis) - min) / (max - min)) * cellsPerDimension);
    return cell * cellsPerDimension + clamp(step, 0, cellsPerDimension - 1);
  }, 0);
}

/** The moves between two cells, where a move may be diagonal. */
export function cellDistance(a: number, b: number, { dimensions, cellsPerDimension }: ArchiveSettings): number {
  let distance = 0;
  for (let axis = 0, stride = 1; axis < dimensions; axis++, stride *= cellsPerDimension) {
    const gap = (Math.floor(a / stride) % cellsPerDimension) - (Math.floor(b / stride) % cellsPerDimension);
    distance = Math.max(distance, Math.abs(gap));
  }
  return distance;
}
