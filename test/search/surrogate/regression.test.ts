import fc from "fast-check";
import { inverse, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { Random } from "../../../src/search/random";
import { factorise, invert } from "../../../src/search/surrogate/cholesky";
import { fitKernel } from "../../../src/search/surrogate/fit-kernel";
import { GaussianProcess } from "../../../src/search/surrogate/gaussian-process";
import { Warp } from "../../../src/search/surrogate/warp";

const random = new Random(1);
const somePoints = (count) => Array.from({ length: count }, () => Float64Array.from([0, 0, 0], () => random.float()));
/** The third feature does nothing. */
const truth = ([x, y]) => Math.sin(4 * x) + x * y;
const [points, probes] = [somePoints(50), somePoints(10)];
const values = points.map(truth);
const { kernel } = fitKernel(3, points, values, false);

test("the inverse agrees with ml-matrix", () => {
  const property = fc.property(fc.integer({ min: 1, max: 12 }), fc.nat(), (size, seed) => {
    const draw = new Random(seed);
    const root = Matrix.rand(size, size, { random: () => draw.normal() });
    const matrix = root.mmul(root.transpose()).add(Matrix.eye(size));
    const lower = (full) => full.to2DArray().flatMap((row, index) => row.slice(0, index + 1));
    const factor = new Float64Array(lower(matrix));
    factorise(factor, size, 0);
    expect([...invert(factor, size)]).toEqual(lower(inverse(matrix)).map((entry) => expect.closeTo(entry, 8)));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a fitted process predicts unseen points, and ignores a feature that does nothing", () => {
  const process = new GaussianProcess(points, values, kernel);
  for (const probe of probes) {
    expect(process.predict(probe).mean).toBeCloseTo(truth(probe), 1);
    expect(process.mean(probe.with(2, 0))).toBeCloseTo(process.mean(probe.with(2, 1)), 2);
  }
});

test("the slope is the gradient of the mean", () => {
  const process = new GaussianProcess(points, values, kernel);
  const [probe] = probes;
  const rise = (axis, step) => process.mean(probe.with(axis, probe[axis] + step));
  for (const axis of [0, 1])
    expect(process.slope(probe)[axis]).toBeCloseTo((rise(axis, 1e-4) - rise(axis, -1e-4)) / 2e-4, 3);
});

test("a job in flight takes away the doubt at its point, and leaves the mean", () => {
  const far = Float64Array.of(1.5, 1.5, 0);
  const before = new GaussianProcess(points, values, kernel).predict(far);
  const after = new GaussianProcess([...points, far], values, kernel).predict(far);
  expect(after.mean).toBe(before.mean);
  expect(after.deviation).toBeLessThan(before.deviation / 10);
});

test("noise is measured, not followed", () => {
  const noisy = values.map((value) => value + 0.2 * random.normal());
  const { noise } = new GaussianProcess(points, noisy, fitKernel(3, points, noisy, false).kernel);
  expect(noise).toBeGreaterThan(0.1);
  expect(noise).toBeLessThan(0.3);
});

test("an output that spans orders of magnitude is warped to about its logarithm", () => {
  const costs = values.map((value) => -Math.exp(6 * value));
  const { width } = fitKernel(3, points, costs, false);
  expect(width).toBeLessThan(-Math.min(...costs) / 100);
  const warp = new Warp(costs, width);
  for (const cost of costs) expect(warp.undo(warp.apply(cost)) / cost).toBeCloseTo(1, 6);
});
