// Synthetic problems whose true fronts are known. Every objective is minimised.
import { mean, sum } from "../../src/search/arrays";
import type { ScalarGene } from "../../src/search/genes/types";
import { hypervolume } from "../../src/search/hypervolume";
import type { Random } from "../../src/search/random";

// biome-ignore lint/suspicious/noExplicitAny: each problem knows the types of its own genes.
export type Values = Record<string, any>;

export interface Problem {
  readonly name: string;
  readonly genes: Record<string, ScalarGene>;
  /** The objectives without noise; null where the evaluator crashes. */
  readonly objectives: (values: Values) => number[] | null;
  /** Must not be above 0. */
  readonly excess?: (values: Values) => number;
  /** The relative standard deviation of a measurement. */
  readonly noise?: number;
  readonly reference: number[];
  readonly trueHypervolume: () => number;
}

export interface Measurement {
  readonly objectives: number[] | null;
  readonly excess: number | null;
}

/** What an optimiser is told. */
export function measure(
  problem: Pick<Problem, "objectives" | "excess" | "noise">,
  values: Values,
  random: Random,
): Measurement {
  const exact = problem.objectives(values);
  return {
    objectives: exact?.map((value) => value * (1 + (problem.noise ?? 0) * random.normal())) ?? null,
    excess: exact ? (problem.excess?.(values) ?? null) : null,
  };
}

/** The hypervolume of the valid points among these, without noise, as a share of the true front's. */
export function shareOfFront(problem: Problem, evaluated: readonly Values[]): number {
  const valid = evaluated.filter((values) => (problem.excess?.(values) ?? 0) <= 0);
  const points = valid.map(problem.objectives).filter((point) => point !== null);
  return volumeOf(points, problem.reference) / problem.trueHypervolume();
}

function volumeOf(points: number[][], reference: number[]): number {
  const negated = (vector: number[]) => vector.map((value) => -value);
  return hypervolume(points.map(negated), negated(reference));
}

const UNIT: ScalarGene = { type: "float", min: 0, max: 1 };
const PLANE = [1.1, 1.1];

const unitGenes = (count: number, prefix = "x") =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`${prefix}${i}`, UNIT]));
const vector = (values: Values, count: number): number[] => Array.from({ length: count }, (_, i) => values[`x${i}`]);
/** A place for the optimum of gene `i` that is neither on a bound nor at the centre, nor shared with another gene. */
const offCentre = (i: number) => 0.15 + 0.7 * (((i + 1) * 0.618034) % 1);
const offsets = (rest: number[]) => rest.map((value, i) => value - offCentre(i));

/** The hypervolume of a front that is a curve over 0 to 1. */
const underCurve = (point: (t: number) => number[] | null) => () => {
  const points = Array.from({ length: 20_001 }, (_, i) => point(i / 20_000));
  return volumeOf(
    points.filter((each) => each !== null),
    PLANE,
  );
};

type Shape = (position: number, distance: number) => number;
const convex: Shape = (f, g) => g * (1 - Math.sqrt(f / g));
const concave: Shape = (f, g) => g * (1 - (f / g) ** 2);
const broken: Shape = (f, g) => convex(f, g) - f * Math.sin(10 * Math.PI * f);

/** The first gene is the place along the front; the others set a distance from it, which is 1 at best. */
function zdt(name: string, count: number, shape: Shape, distance: (rest: number[], first: number) => number): Problem {
  return {
    name,
    genes: unitGenes(count),
    objectives: (values) => {
      const [first, ...rest] = vector(values, count);
      return [first, shape(first, distance(rest, first))];
    },
    reference: PLANE,
    trueHypervolume: underCurve((t) => [t, shape(t, 1)]),
  };
}

const towardsZero = (rest: number[]) => 1 + 9 * mean(rest);

const dtlz2: Problem = {
  name: "DTLZ2",
  genes: unitGenes(7),
  objectives: (values) => {
    const [first, second, ...rest] = vector(values, 7);
    const radius = 1 + sum(rest.map((value) => (value - 0.5) ** 2));
    const [up, round] = [(first * Math.PI) / 2, (second * Math.PI) / 2];
    return [Math.cos(up) * Math.cos(round), Math.cos(up) * Math.sin(round), Math.sin(up)].map((f) => radius * f);
  },
  reference: [1.1, 1.1, 1.1],
  trueHypervolume: () => 1.1 ** 3 - Math.PI / 6,
};

/** ZDT1 with each optimum inside its range, at the tip of a V. */
const shifted = zdt("shifted", 10, convex, (rest) => 1 + 9 * mean(offsets(rest).map(Math.abs)));

/** A front in five pieces, behind ripples that give each gene several local optima. */
const rugged = zdt("rugged", 6, broken, (rest) => {
  return 1 + mean(offsets(rest).map((d) => 8 * d * d + 0.15 * (1 - Math.cos(10 * Math.PI * d))));
});

/** Each codec is best on a part of the front and wants its own block size. Four genes do nothing. */
const CODECS: Record<string, { floor: (effort: number) => number; block: number }> = {
  quick: { floor: (effort) => 0.75 - 0.3 * effort, block: 64 },
  even: { floor: (effort) => 0.25 + 0.75 * (1 - effort) ** 3, block: 256 },
  dense: { floor: (effort) => 1.4 * (1 - effort), block: 1024 },
  legacy: { floor: (effort) => 1.1 - 0.5 * effort, block: 256 },
};

const mixed: Problem = {
  name: "mixed",
  genes: {
    codec: { type: "choice", values: Object.keys(CODECS) },
    level: { type: "int", min: 0, max: 20 },
    block: { type: "int", min: 8, max: 8192, log: true },
    rate: { type: "float", min: 1e-6, max: 1, log: true },
    threads: { type: "int", min: 2, max: 32, step: 2 },
    prefetch: { type: "bool" },
    colour: { type: "choice", values: ["red", "green", "blue"] },
    verbose: { type: "bool" },
    ...unitGenes(2, "idle"),
  },
  objectives: ({ codec, level, block, rate, threads, prefetch }) => [
    level / 20 + ((threads - 12) / 30) ** 2 + (prefetch ? 0 : 0.1),
    CODECS[codec].floor(level / 20) +
      Math.log2(block / CODECS[codec].block) ** 2 / 40 +
      Math.log10(rate / 3e-4) ** 2 / 10,
  ],
  reference: PLANE,
  trueHypervolume: () => {
    const efforts = Array.from({ length: 21 }, (_, level) => level / 20);
    return volumeOf(
      Object.values(CODECS).flatMap(({ floor }) => efforts.map((effort) => [effort, floor(effort)])),
      PLANE,
    );
  },
};

/** The front lies on the edge of a constraint, and the evaluator crashes in over a third of the space. */
const fenced: Problem = {
  name: "fenced",
  genes: unitGenes(6),
  objectives: (values) => {
    const [first, second, ...rest] = vector(values, 6);
    if (rest[0] + rest[1] > 1.15 || rest[2] < 0.1) return null;
    return [first, second + 2 * sum(offsets(rest).map((d) => d * d))];
  },
  excess: ({ x0, x1 }) => 0.8 * (1 - x0) ** 2 + 0.1 - x1,
  reference: PLANE,
  trueHypervolume: underCurve((t) => [t, 0.8 * (1 - t) ** 2 + 0.1]),
};

/** The best value of each gene moves along the front, and every measurement is off by about 5%. */
const noisy: Problem = {
  ...zdt("noisy", 6, concave, (rest, first) => {
    return 1 + sum(offsets(rest).map((d, i) => (d - (i % 2 ? 0.25 : -0.25) * (first - 0.5)) ** 2));
  }),
  noise: 0.05,
};

/** One objective: Rosenbrock's curved valley in four genes on log scales, beside four that do nothing. */
const valley: Problem = {
  name: "valley",
  genes: {
    ...Object.fromEntries([0, 1, 2, 3].map((i) => [`x${i}`, { type: "float", min: 0.01, max: 100, log: true }])),
    ...unitGenes(4, "idle"),
  },
  objectives: (values) => {
    const x = vector(values, 4).map(Math.log10);
    return [sum(x.slice(1).map((next, i) => 100 * (next - x[i] ** 2) ** 2 + (1 - x[i]) ** 2))];
  },
  reference: [20],
  trueHypervolume: () => 20,
};

export const PROBLEMS: readonly Problem[] = [
  zdt("ZDT1", 10, convex, towardsZero),
  zdt("ZDT2", 10, concave, towardsZero),
  zdt("ZDT3", 10, broken, towardsZero),
  dtlz2,
  shifted,
  rugged,
  mixed,
  fenced,
  noisy,
  valley,
];
