import { at } from "../arrays";
import type { ArchiveSettings } from "../settings";
import type { Projection } from "./island-state";
import { CLIP_SIGMAS, fitProjection, oriented, project } from "./pca";

const TURNS_DEGREES = [15, -15, 30, -30, 45, -45];

/**
 * A PCA whose last axis may be turned towards the next component. Unrelated edits are all about equally far apart, so
 * their components nearly tie, and the leading ones can hide one family of edits behind another. The axis is turned
 * only when the next component is at least half as wide and turning at least halves the overlap.
 */
export function fitSeparatingProjection(
  vectors: readonly (readonly number[])[],
  { dimensions, cellsPerDimension }: ArchiveSettings,
  previous: Projection | null,
): Projection {
  const wider = fitProjection(vectors, dimensions + 1, previous);
  const last = dimensions - 1;
  const components = wider.components.slice(0, dimensions);
  const deviations = wider.deviations.slice(0, dimensions);
  const [kept, spare] = [at(wider.deviations, last), at(wider.deviations, dimensions)];
  if (spare <= kept / 2) return { mean: wider.mean, components, deviations };

  const points = vectors.map((vector) => project(wider, vector));
  const cellWidth = (2 * CLIP_SIGMAS) / cellsPerDimension;
  const turned = (degrees: number): Turn => {
    const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
    const deviation = Math.hypot(cos * kept, sin * spare);
    const along = points.map(
      (point) => (cos * kept * at(point, last) + sin * spare * at(point, dimensions)) / deviation,
    );
    return { cos, sin, deviation, overlap: overlapOf(points, along, cellWidth) };
  };
  const best = TURNS_DEGREES.map(turned).reduce((a, b) => (b.overlap < a.overlap ? b : a));
  if (best.overlap < turned(0).overlap / 2) {
    const next = at(wider.components, dimensions);
    const direction = at(components, last).map((weight, i) => best.cos * weight + best.sin * at(next, i));
    components[last] = oriented(Float64Array.from(direction), previous?.components[last] ?? []);
    deviations[last] = best.deviation;
  }
  return { mean: wider.mean, components, deviations };
}

interface Turn {
  readonly cos: number;
  readonly sin: number;
  readonly deviation: number;
  readonly overlap: number;
}

/**
 * The squared distances between the points that could share a cell, when their last two coordinates give way to the
 * one in `along`.
 */
function overlapOf(points: readonly (readonly number[])[], along: readonly number[], cellWidth: number): number {
  let overlap = 0;
  points.forEach((a, i) => {
    for (let j = 0; j < i; j++) {
      let near = Math.abs((along[i] as number) - (along[j] as number)) < cellWidth;
      let distance = 0;
      for (let axis = 0; near && axis < a.length; axis++) {
        const gap = (a[axis] as number) - (at(points, j)[axis] as number);
        near = axis >= a.length - 2 || Math.abs(gap) < cellWidth;
        distance += gap ** 2;
      }
      if (near) overlap += distance;
    }
  });
  return overlap;
}
