import fc from "fast-check";
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { expect, test } from "vitest";
import { fitProjection, project } from "../../../src/search/archive/pca";
import { mean, sum } from "../../../src/search/arrays";
import { Random } from "../../../src/search/random";

const dot = (a, b) => sum(a.map((value, i) => value * b[i]));

function covarianceOf(vectors) {
  const centred = new Matrix(vectors).center("column");
  return centred
    .transpose()
    .mmul(centred)
    .div(Math.max(1, vectors.length - 1));
}

function expectPrincipal(vectors, dimensions, digits) {
  const covariance = covarianceOf(vectors);
  const variances = new EigenvalueDecomposition(covariance, { assumeSymmetric: true }).realEigenvalues.sort(
    (a, b) => b - a,
  );
  const { components, deviations } = fitProjection(vectors, dimensions, null);
  components.forEach((component, axis) => {
    expect(deviations[axis] ** 2).toBeCloseTo(variances[axis] ?? 0, digits);
    const image = covariance.mmul(Matrix.columnVector(component)).to1DArray();
    expect(Math.hypot(...image.map((value, i) => value - deviations[axis] ** 2 * component[i]))).toBeCloseTo(0, digits);
    const products = components.map((other) => dot(component, other));
    expect(products).toEqual(
      components.map((_, other) => expect.closeTo(Number(other === axis && deviations[axis] > 0), 9)),
    );
  });
}

function cloud(count, spreads, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => spreads.map((spread) => 5 + spread * random.normal()));
}

test("the axes are those of decomposing the whole covariance", () => {
  const vectors = fc.integer({ min: 1, max: 12 }).chain((length) =>
    fc.array(fc.array(fc.integer({ min: -3, max: 3 }), { minLength: length, maxLength: length }), {
      minLength: 1,
      maxLength: 40,
      size: "max",
    }),
  );
  fc.assert(
    fc.property(vectors, fc.integer({ min: 1, max: 4 }), (all, dimensions) => expectPrincipal(all, dimensions, 7)),
    { seed: 1 },
  );
});

test("so they are when all components tie, and in more dimensions than are searched", () => {
  expectPrincipal(Matrix.eye(5).to2DArray(), 3, 9);
  expectPrincipal(cloud(200, Array(100).fill(1)), 2, 2);
});

test("positions are whitened, and clipped at three deviations", () => {
  const vectors = cloud(100, [100, 0.1, 0.001]);
  const projection = fitProjection(vectors, 2, null);
  for (const axis of [0, 1]) {
    const positions = vectors.map((vector) => project(projection, vector)[axis]);
    expect(mean(positions)).toBeCloseTo(0, 1);
    expect(mean(positions.map((position) => position ** 2))).toBeCloseTo(1, 1);
  }
  expect(project(projection, [1e4, -1e4, 0])).toEqual([3, -3]);
});

test("an axis without variance maps everything to its centre", () => {
  expect(project(fitProjection([[0.1, 0.7]], 2, null), [9, 9])).toEqual([0, 0]);
  expect(project(fitProjection(Array(7).fill([0.1, 0.7]), 2, null), [9, 9])).toEqual([0, 0]);
  expect(project(fitProjection([[], []], 2, null), [])).toEqual([0, 0]);
  expect(
    project(
      fitProjection(
        [
          [0.1, 0.3],
          [0.2, 0.6],
          [0.3, 0.9],
        ],
        2,
        null,
      ),
      [-9, 9],
    ),
  ).toEqual([3, 0]);
});

test("a refit keeps each axis pointing the way it did", () => {
  const first = fitProjection(cloud(50, [3, 1, 0.1]), 2, null);
  const mirrored = { ...first, components: [first.components[0].map((weight) => -weight), first.components[1]] };
  for (const previous of [first, mirrored]) {
    const { components } = fitProjection(cloud(50, [3, 1, 0.1], 2), 2, previous);
    expect(Math.min(...components.map((component, axis) => dot(component, previous.components[axis])))).toBeGreaterThan(
      0.9,
    );
  }
});
