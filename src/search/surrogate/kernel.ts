/**
 * How alike an output is at two points: the sum of a joint part, in which genes interact, and a part for each feature
 * alone. Through the latter, what a gene does is learnt from every evaluation, however far away in the other genes.
 */
export interface Kernel {
  /** For each feature, one over its squared length scale in the joint part: near 0 for a gene that does nothing. */
  readonly relevance: Float64Array;
  /** For each feature, the variance of its own part; that of the joint part is 1. */
  readonly weight: Float64Array;
  /** For each feature, one over the squared length scale of its own part. */
  readonly sharpness: Float64Array;
  /** The variance of the noise. */
  readonly noise: number;
}

/** Every part is rational quadratic, which mixes length scales and needs no exponential. */
export function covariance({ relevance, weight, sharpness }: Kernel, a: Float64Array, b: Float64Array): number {
  let squared = 0;
  let alone = 0;
  for (let feature = 0; feature < relevance.length; feature++) {
    const gap = (a[feature] as number) - (b[feature] as number);
    squared += gap * gap * (relevance[feature] as number);
    alone += (weight[feature] as number) / (1 + gap * gap * (sharpness[feature] as number));
  }
  return alone + 1 / (1 + squared);
}

export function squaredDistance(a: Float64Array, b: Float64Array, relevance: Float64Array): number {
  let total = 0;
  for (let feature = 0; feature < relevance.length; feature++) {
    const gap = (a[feature] as number) - (b[feature] as number);
    total += gap * gap * (relevance[feature] as number);
  }
  return total;
}

function jointSlope(squared: number): number {
  return -1 / ((1 + squared) * (1 + squared));
}

/** Adds `factor` times the covariance's gradient by `a` to `slope`. */
export function addSlopeByPoint(
  kernel: Kernel,
  a: Float64Array,
  b: Float64Array,
  factor: number,
  slope: Float64Array,
): void {
  const { relevance, weight, sharpness } = kernel;
  const fall = jointSlope(squaredDistance(a, b, relevance));
  for (let feature = 0; feature < relevance.length; feature++) {
    const gap = (a[feature] as number) - (b[feature] as number);
    const own = 1 / (1 + gap * gap * (sharpness[feature] as number));
    const ownFall = -(weight[feature] as number) * (sharpness[feature] as number) * own * own;
    (slope[feature] as number) += 2 * factor * gap * (fall * (relevance[feature] as number) + ownFall);
  }
}

/** Adds `factor` times the covariance's gradient by the logs of the relevances, weights and sharpnesses to `slope`. */
export function addSlopeByKernel(
  kernel: Kernel,
  a: Float64Array,
  b: Float64Array,
  factor: number,
  slope: Float64Array,
): void {
  const { relevance, weight, sharpness } = kernel;
  const count = relevance.length;
  const fall = factor * jointSlope(squaredDistance(a, b, relevance));
  for (let feature = 0; feature < count; feature++) {
    const gap = (a[feature] as number) - (b[feature] as number);
    const own = 1 / (1 + gap * gap * (sharpness[feature] as number));
    const part = factor * (weight[feature] as number) * own;
    (slope[feature] as number) += fall * gap * gap * (relevance[feature] as number);
    (slope[count + feature] as number) += part;
    (slope[2 * count + feature] as number) -= part * (1 - own);
  }
}
