import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { at, clamp } from "../arrays";
import { Random } from "../random";
import type { Projection } from "./island-state";

/** Positions are clipped at this many standard deviations. */
export const CLIP_SIGMAS = 3;

/** The size of the subspace in which components are sought. Data of at most this rank is solved exactly. */
const SUBSPACE_SIZE = 32;

/** A deviation below this share of the data's scale is rounding noise, which whitening must not blow up. */
const NEGLIGIBLE = 1e-7;

/** The whitened PCA of one or more vectors of one length. An axis points the way it did in `previous`. */
export function fitProjection(
  vectors: readonly (readonly number[])[],
  dimensions: number,
  previous: Projection | null,
): Projection {
  const mean = new Float64Array(at(vectors, 0).length);
  const rows = vectors.map((vector) => new Float64Array(vector));
  for (const row of rows) addScaled(mean, row, 1 / rows.length);
  const scale = Math.sqrt(rows.reduce((total, row) => total + dot(row, row), 0) / rows.length);
  for (const row of rows) addScaled(row, mean, -1);
  const found = principalDirections(rows, dimensions);
  const axes = Array.from({ length: dimensions }, (_, axis) => {
    const direction = found[axis];
    const deviation = direction ? deviationAlong(direction, rows) : 0;
    return direction && deviation > NEGLIGIBLE * scale
      ? { component: oriented(direction, previous?.components[axis] ?? []), deviation }
      : { component: Array.from(mean, () => 0), deviation: 0 };
  });
  return {
    mean: Array.from(mean),
    components: axes.map(({ component }) => component),
    deviations: axes.map(({ deviation }) => deviation),
  };
}

/** A vector's position in standard deviations, clipped. An axis without variance maps everything to 0. */
export function project({ mean, components, deviations }: Projection, vector: readonly number[]): number[] {
  return components.map((component, axis) => {
    const deviation = at(deviations, axis);
    if (deviation === 0) return 0;
    let position = 0;
    for (let i = 0; i < mean.length; i++) {
      position += ((vector[i] as number) - (mean[i] as number)) * (component[i] as number);
    }
    return clamp(position / deviation, -CLIP_SIGMAS, CLIP_SIGMAS);
  });
}

/**
 * Lanczos's method: the covariance is decomposed within a small Krylov subspace. Decomposing all of it would take
 * seconds for an embedding, and only a few components are wanted.
 */
function principalDirections(rows: readonly Float64Array[], count: number): Float64Array[] {
  const random = new Random(0, "pca");
  const basis: Float64Array[] = [];
  const images: Float64Array[] = [];
  const freshStart = (): Float64Array => combine(rows, () => random.normal());
  while (basis.length < SUBSPACE_SIZE) {
    const last = images.at(-1);
    // The sequence ends early when components have equal variance; a fresh start finds the others.
    const next = (last && unitRemainder(last, basis)) ?? unitRemainder(freshStart(), basis);
    if (!next) break;
    basis.push(next);
    images.push(combine(rows, (row) => dot(row, next)));
  }
  if (basis.length === 0) return [];
  const reduced = basis.map((_, i) => basis.map((_, j) => dot(at(basis, Math.min(i, j)), at(images, Math.max(i, j)))));
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(new Matrix(reduced), {
    assumeSymmetric: true,
  });
  return [...basis.keys()]
    .sort((a, b) => at(realEigenvalues, b) - at(realEigenvalues, a))
    .slice(0, count)
    .map((column) => combine(basis, (_, row) => eigenvectorMatrix.get(row, column)));
}

/** The part of a vector that the basis does not span, at length 1; null when only rounding noise is left. */
function unitRemainder(vector: Float64Array, basis: readonly Float64Array[]): Float64Array | null {
  const rest = vector.slice();
  // One pass leaves too much of the basis in a small remainder.
  for (let pass = 0; pass < 2; pass++) for (const unit of basis) addScaled(rest, unit, -dot(rest, unit));
  const length = Math.sqrt(dot(rest, rest));
  return length > 1e-10 * Math.sqrt(dot(vector, vector)) ? rest.map((value) => value / length) : null;
}

function deviationAlong(direction: Float64Array, rows: readonly Float64Array[]): number {
  return Math.sqrt(rows.reduce((total, row) => total + dot(row, direction) ** 2, 0) / Math.max(1, rows.length - 1));
}

/** Turns a direction to agree with the former one or, without one, so that its largest weight is positive. */
function oriented(direction: Float64Array, former: readonly number[]): number[] {
  const agreement = direction.reduce((total, weight, i) => total + weight * (former[i] ?? 0), 0);
  const largest = direction.reduce((most, weight) => (Math.abs(weight) > Math.abs(most) ? weight : most), 0);
  // Subtracting avoids -0, which would not survive JSON.
  return Array.from(direction, (weight) => ((agreement || largest) < 0 ? 0 - weight : weight));
}

function combine(
  vectors: readonly Float64Array[],
  weightOf: (vector: Float64Array, index: number) => number,
): Float64Array {
  const total = new Float64Array(at(vectors, 0).length);
  for (const [index, vector] of vectors.entries()) addScaled(total, vector, weightOf(vector, index));
  return total;
}

function addScaled(total: Float64Array, vector: Float64Array, factor: number): void {
  for (let i = 0; i < total.length; i++) total[i] = (total[i] as number) + factor * (vector[i] as number);
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] as number) * (b[i] as number);
  return total;
}
