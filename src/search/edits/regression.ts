// Bayesian linear regression of measured differences on the edits by which the two sides differ. Both the noise and
// the effects follow Student's t: one stalled run then moves little, and one large gain is not shrunk like the rest.

import { at, mean, sum } from "../arrays";
import { factorise, invert, rowStart, solveLower, solveUpper } from "../surrogate/cholesky";

const NOISE_FREEDOM = 5;
/** A measurement with Student's noise tells as much as a normal one whose variance is its squared scale over this. */
const NOISE_INFORMATION = (NOISE_FREEDOM + 1) / (NOISE_FREEDOM + 3);
const EFFECT_FREEDOM = 3;
const ROUNDS = 8;
/** The time grows with the cube of the edits that are fitted together, so older ones are fitted first and then held. */
const MAX_JOINT_EDITS = 128;
/** The noise of an exact metric is the misfit of the model. It starts from this share of the typical difference. */
const LEAST_NOISE_SHARE = 1e-3;

/** How much better one commit measured than another. */
export interface Difference {
  /** The edits that only the one holds, and those that only the other does. */
  readonly plus: readonly number[];
  readonly minus: readonly number[];
  readonly value: number;
}

/** What is known of the noise of one difference beforehand. */
export interface NoisePrior {
  readonly deviation: number;
  /** How many differences that knowledge is worth. */
  readonly weight: number;
}

export interface Effects {
  /** The standard deviation of one difference. */
  readonly noise: number;
  /** The size of a typical edit's effect. */
  readonly spread: number;
  /** The edits whose estimates a further measurement can still move. */
  readonly open: readonly number[];
  mean(edit: number): number;
  covariance(a: number, b: number): number;
}

export function fitEffects(differences: readonly Difference[], prior: NoisePrior): Effects {
  const edits = [...new Set(differences.flatMap(editsOf))].sort((a, b) => a - b);
  const joint = edits.slice(-MAX_JOINT_EDITS);
  const [first] = joint;
  if (first === undefined) return { noise: prior.deviation, spread: 0, open: [], mean: () => 0, covariance: () => 0 };

  const isOld = (difference: Difference): boolean => editsOf(difference).every((edit) => edit < first);
  const older = fitEffects(differences.filter(isOld), prior);
  const columns = new Map(joint.map((edit, column) => [edit, column]));
  const rows = differences
    .filter((difference) => !isOld(difference))
    .map((difference): Row => {
      const terms = [...difference.plus.map((edit) => [edit, 1]), ...difference.minus.map((edit) => [edit, -1])];
      const free = (terms as [number, number][]).filter(([edit]) => edit >= first).sort(([a], [b]) => a - b);
      return {
        columns: free.map(([edit]) => columns.get(edit) ?? 0),
        signs: free.map(([, sign]) => sign),
        value: difference.value - predict(older, difference),
      };
    });
  const { means, covariances, noise, spread } = solve(rows, joint.length, prior);
  return {
    noise,
    spread,
    open: joint,
    mean: (edit) => means[columns.get(edit) ?? -1] ?? older.mean(edit),
    covariance(a, b) {
      const [i, j] = [columns.get(a), columns.get(b)];
      if (i === undefined || j === undefined) return older.covariance(a, b);
      return at(covariances, rowStart(Math.max(i, j)) + Math.min(i, j));
    },
  };
}

export function predict({ mean }: Effects, { plus, minus }: Omit<Difference, "value">): number {
  return sum(plus.map(mean)) - sum(minus.map(mean));
}

/** The variance of `predict`. */
export function varianceOf({ covariance }: Effects, { plus, minus }: Omit<Difference, "value">): number {
  const between = (some: readonly number[], others: readonly number[]): number =>
    sum(some.map((a) => sum(others.map((b) => covariance(a, b)))));
  return Math.max(0, between(plus, plus) + between(minus, minus) - 2 * between(plus, minus));
}

/** The edits by which two commits differ. */
export function contrast(edits: readonly number[], others: readonly number[]): Omit<Difference, "value"> {
  return {
    plus: edits.filter((edit) => !others.includes(edit)),
    minus: others.filter((edit) => !edits.includes(edit)),
  };
}

function editsOf({ plus, minus }: Difference): number[] {
  return [...plus, ...minus];
}

interface Row {
  /** Ascending. */
  readonly columns: readonly number[];
  readonly signs: readonly number[];
  readonly value: number;
}

interface Posterior {
  readonly means: Float64Array;
  /** A lower triangle, row by row. */
  readonly covariances: Float64Array;
}

/** Expectation-maximisation: each round solves a Gaussian model, then reweighs every row and every effect by it. */
function solve(rows: readonly Row[], size: number, prior: NoisePrior): Posterior & { noise: number; spread: number } {
  const typical = Math.sqrt(mean(rows.map(({ value, columns }) => value ** 2 / columns.length))) || Number.EPSILON;
  const priorVariance = Math.max(prior.deviation, LEAST_NOISE_SHARE * typical) ** 2;
  let noiseVariance = priorVariance;
  let spreadVariance = typical ** 2;
  let weights = rows.map(() => 1);
  let effectVariances: readonly number[] = new Array<number>(size).fill(spreadVariance);

  for (let round = 1; ; round++) {
    const posterior = gaussianPosterior(
      rows,
      weights.map((weight) => weight / noiseVariance),
      effectVariances,
    );
    if (round === ROUNDS) return { ...posterior, noise: Math.sqrt(noiseVariance), spread: Math.sqrt(spreadVariance) };

    const fits = rows.map((row) => fitOf(row, posterior));
    const squares = sum(fits.map(({ residual }, row) => at(weights, row) * residual ** 2));
    const freedom = sum(fits.map(({ variance }, row) => 1 - (at(weights, row) * variance) / noiseVariance));
    noiseVariance = (squares / NOISE_INFORMATION + prior.weight * priorVariance) / (freedom + prior.weight);
    const squaredScale = NOISE_INFORMATION * noiseVariance;
    weights = fits.map(
      ({ residual, variance }) => (NOISE_FREEDOM + 1) / (NOISE_FREEDOM + (residual ** 2 + variance) / squaredScale),
    );

    const moments = effectVariances.map(
      (_, column) => at(posterior.means, column) ** 2 + at(posterior.covariances, rowStart(column) + column),
    );
    effectVariances = moments.map((moment) => (EFFECT_FREEDOM * spreadVariance + moment) / (EFFECT_FREEDOM + 1));
    const shares = effectVariances.map((variance) => spreadVariance / variance);
    // Without a floor, a few dull edits would teach that every edit does nothing.
    spreadVariance = Math.max(spreadVariance / mean(shares), noiseVariance / 8);
  }
}

function gaussianPosterior(
  rows: readonly Row[],
  precisions: readonly number[],
  variances: readonly number[],
): Posterior {
  const size = variances.length;
  const matrix = new Float64Array(rowStart(size));
  const means = new Float64Array(size);
  for (const [column, variance] of variances.entries()) matrix[rowStart(column) + column] = 1 / variance;
  for (const [row, { columns, signs, value }] of rows.entries()) {
    for (let i = 0; i < columns.length; i++) {
      const weight = (precisions[row] as number) * (signs[i] as number);
      const start = rowStart(columns[i] as number);
      (means[columns[i] as number] as number) += weight * value;
      for (let j = 0; j <= i; j++) (matrix[start + (columns[j] as number)] as number) += weight * (signs[j] as number);
    }
  }
  factorise(matrix, size, 1 / Math.max(...variances));
  solveLower(matrix, means, size);
  solveUpper(matrix, means, size);
  return { means, covariances: invert(matrix, size) };
}

function fitOf(
  { columns, signs, value }: Row,
  { means, covariances }: Posterior,
): { residual: number; variance: number } {
  let [residual, variance] = [value, 0];
  for (let i = 0; i < columns.length; i++) {
    const [column, sign] = [columns[i] as number, signs[i] as number];
    const start = rowStart(column);
    residual -= sign * (means[column] as number);
    variance += covariances[start + column] as number;
    for (let j = 0; j < i; j++) {
      variance += 2 * sign * (signs[j] as number) * (covariances[start + (columns[j] as number)] as number);
    }
  }
  return { residual, variance };
}
