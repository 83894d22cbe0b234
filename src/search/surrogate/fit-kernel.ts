import { at, clamp, mean } from "../arrays";
import { dot, factorise, invert, rowStart, solveLower, solveUpper } from "./cholesky";
import { addSlopeByKernel, covariance, type Kernel } from "./kernel";
import { typicalDepth, Warp } from "./warp";

const STEPS = 14;

export interface Fit {
  readonly kernel: Kernel;
  /** Null while the output has had one value only. */
  readonly width: number | null;
}

/** A normal prior on the log of a parameter, with bounds. */
interface Prior {
  readonly expected: number;
  readonly deviation: number;
  readonly min: number;
  readonly max: number;
}

/** The more features there are, the less each is expected to matter. Most of an effect is expected to be a gene's own. */
function priorsOf(features: number, noisy: boolean, depth: number): Prior[] {
  const relevance = { expected: Math.log(1 / features), deviation: 3, min: -12, max: 6 };
  const weight = { expected: Math.log(3 / features), deviation: 3, min: -14, max: 5 };
  const sharpness = { expected: 2, deviation: 1.5, min: -2, max: 8 };
  const noise = { expected: noisy ? -4 : -8, deviation: 4, min: -18, max: 2 };
  const scale = Math.log(depth);
  const width = { expected: scale + 2, deviation: 1, min: scale - 1, max: scale + 8 };
  return [...[relevance, weight, sharpness].flatMap((prior) => new Array<Prior>(features).fill(prior)), noise, width];
}

/**
 * The kernel under which the targets are most probable, given weak priors. It always starts from the priors, never
 * from an earlier fit, so that a restored search finds the same one. The steps are Rprop's, which needs no line search.
 * Targets that lie much further than `depth` below the best may be squeezed.
 */
export function fitKernel(
  features: number,
  points: readonly Float64Array[],
  targets: readonly number[],
  noisy: boolean,
  depth: number | null = typicalDepth(targets),
): Fit {
  const priors = priorsOf(features, noisy, depth ?? 1);
  const logs = priors.map(({ expected }) => expected);
  const strides = logs.map(() => 0.8);
  const signs = logs.map(() => 0);
  const kernel = (): Kernel => {
    const group = (index: number): Float64Array =>
      new Float64Array(logs.slice(index * features, (index + 1) * features).map(Math.exp));
    return { relevance: group(0), weight: group(1), sharpness: group(2), noise: Math.exp(at(logs, 3 * features)) };
  };
  const width = (): number => Math.exp(at(logs, logs.length - 1));
  for (let step = 0; step < STEPS && depth !== null; step++) {
    likelihoodSlope(points, targets, kernel(), width()).forEach((slope, index) => {
      const { expected, min, max, deviation } = at(priors, index);
      const sign = Math.sign(slope - (at(logs, index) - expected) / deviation ** 2);
      const agreement = sign * at(signs, index);
      strides[index] = Math.min(2, at(strides, index) * (agreement > 0 ? 1.2 : agreement < 0 ? 0.5 : 1));
      signs[index] = agreement < 0 ? 0 : sign;
      logs[index] = clamp(at(logs, index) + sign * at(strides, index), min, max);
    });
  }
  return { kernel: kernel(), width: depth && width() };
}

/** The gradient of the log marginal likelihood by the log of each parameter. */
function likelihoodSlope(
  points: readonly Float64Array[],
  values: readonly number[],
  kernel: Kernel,
  width: number,
): Float64Array {
  const warp = new Warp(values, width);
  const warped = values.map((value) => warp.apply(value));
  const level = mean(warped);
  const targets = new Float64Array(warped.map((value) => value - level));
  const size = points.length;
  const factor = new Float64Array(rowStart(size));
  for (let row = 0, cell = 0; row < size; row++) {
    for (let column = 0; column <= row; column++, cell++) {
      factor[cell] =
        covariance(kernel, points[row] as Float64Array, points[column] as Float64Array) +
        (row === column ? kernel.noise : 0);
    }
  }
  factorise(factor, size, kernel.noise);
  solveLower(factor, targets, size);
  // The overall scale has a closed form, so it is not searched for.
  const variance = dot(targets, 0, targets, size) / size;
  solveUpper(factor, targets, size);
  const inverse = invert(factor, size);

  const slope = new Float64Array(3 * kernel.relevance.length + 2);
  for (let row = 0, cell = 0; row < size; row++) {
    for (let column = 0; column <= row; column++, cell++) {
      const surprise = ((targets[row] as number) * (targets[column] as number)) / variance - (inverse[cell] as number);
      const factor = row === column ? surprise / 2 : surprise;
      addSlopeByKernel(kernel, points[row] as Float64Array, points[column] as Float64Array, factor, slope);
      if (row === column) (slope[slope.length - 2] as number) += factor * kernel.noise;
    }
  }
  // A wider warp raises each target by 1 - e^target, and also flattens the density there.
  const rises = warped.map((value) => -Math.expm1(value));
  const meanRise = mean(rises);
  rises.forEach((rise, row) => {
    (slope[slope.length - 1] as number) += rise - 1 - ((rise - meanRise) * (targets[row] as number)) / variance;
  });
  return slope;
}
