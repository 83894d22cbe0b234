import { metricOf } from "../objectives";
import type { SearchSettings } from "../settings";
import type { Candidate } from "../trial";
import { cellOf, type Range } from "./cells";
import type { IslandState } from "./island-state";
import { CLIP_SIGMAS, project } from "./pca";
import { sourceVector } from "./source-vector";

export interface Location {
  readonly cell: number;
  readonly measures: readonly number[];
}

export const PROJECTED_RANGE: Range = { min: -CLIP_SIGMAS, max: CLIP_SIGMAS };

/** Where a candidate lies on an island's grid. Null while the grid has no axes, or if it lacks what they measure. */
export function locate(settings: SearchSettings, state: IslandState, candidate: Candidate): Location | null {
  const { cellsPerDimension } = settings.archive;
  if (settings.measures) {
    const measures = settings.measures.map(({ name }) => metricOf(candidate.metrics, name) ?? Number.NaN);
    if (!measures.every(Number.isFinite)) return null;
    return { cell: cellOf(measures, settings.measures, cellsPerDimension), measures };
  }
  const vector = state.projection && sourceVector(settings.genes, candidate, state.projection.mean.length);
  if (!state.projection || !vector) return null;
  const measures = project(state.projection, vector);
  const ranges = measures.map(() => PROJECTED_RANGE);
  return { cell: cellOf(measures, ranges, cellsPerDimension), measures };
}
