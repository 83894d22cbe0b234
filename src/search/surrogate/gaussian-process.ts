import { mean } from "../arrays";
import { dot, factorise, rowStart, solveLower, solveUpper } from "./cholesky";
import { addSlopeByPoint, covariance, type Kernel } from "./kernel";

export interface Prediction {
  readonly mean: number;
  readonly deviation: number;
}

/** Gaussian-process regression of one output. */
export class GaussianProcess {
  private readonly factor: Float64Array;
  private readonly weights: Float64Array;
  private readonly scratch: Float64Array;
  private readonly level: number;
  private readonly variance: number;
  /** The covariance of a point with itself. */
  private readonly peak: number;

  /** Points without a target are jobs in flight. They lower the deviation around them, and leave the mean as it is. */
  constructor(
    private readonly points: readonly Float64Array[],
    targets: readonly number[],
    private readonly kernel: Kernel,
  ) {
    this.peak = kernel.weight.reduce((total, weight) => total + weight, 1);
    this.scratch = new Float64Array(points.length);
    this.factor = new Float64Array(rowStart(points.length));
    points.forEach((point, row) => {
      this.correlate(point, row);
      this.scratch[row] = this.peak + kernel.noise;
      this.factor.set(this.scratch.subarray(0, row + 1), rowStart(row));
    });
    factorise(this.factor, points.length, kernel.noise);
    this.level = mean(targets);
    this.weights = Float64Array.from(targets.map((target) => target - this.level));
    solveLower(this.factor, this.weights, targets.length);
    this.variance = dot(this.weights, 0, this.weights, targets.length) / targets.length;
    solveUpper(this.factor, this.weights, targets.length);
  }

  /** The standard deviation of a measurement around the mean. */
  get noise(): number {
    return Math.sqrt(this.variance * this.kernel.noise);
  }

  mean(point: Float64Array): number {
    this.correlate(point, this.weights.length);
    return this.level + dot(this.scratch, 0, this.weights, this.weights.length);
  }

  predict(point: Float64Array): Prediction {
    const { scratch, weights } = this;
    this.correlate(point, scratch.length);
    const mean = this.level + dot(scratch, 0, weights, weights.length);
    solveLower(this.factor, scratch, scratch.length);
    return {
      mean,
      deviation: Math.sqrt(this.variance * Math.max(0, this.peak - dot(scratch, 0, scratch, scratch.length))),
    };
  }

  /** The gradient of the mean. */
  slope(point: Float64Array): Float64Array {
    const slope = new Float64Array(point.length);
    for (let row = 0; row < this.weights.length; row++) {
      addSlopeByPoint(this.kernel, point, this.points[row] as Float64Array, this.weights[row] as number, slope);
    }
    return slope;
  }

  private correlate(point: Float64Array, rows: number): void {
    const { points, scratch, kernel } = this;
    for (let row = 0; row < rows; row++) scratch[row] = covariance(kernel, point, points[row] as Float64Array);
  }
}
