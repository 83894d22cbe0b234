// Which genes matter, read from a model of the evaluations. Correlations would not do: the search settles on the best
// value of the genes that matter most, after which they hardly vary.
import { at, clamp, highest, mean, sum, thinned } from "../arrays";
import { type Leaf, type LeafGene, type LeafPlace, leafPlaces, toLeaves } from "../genes/leaves";
import { fromUnit, toUnit } from "../genes/numbers";
import { GeneRules } from "../genes/rules";
import type { Genome } from "../genes/types";
import type { SearchSettings } from "../settings";
import { fitKernel } from "./fit-kernel";
import { GaussianProcess } from "./gaussian-process";
import { expected, type Model } from "./models";
import { PointSpace } from "./points";
import { typicalDepth, Warp } from "./warp";

export const MIN_EVALUATED = 8;
/** With more features than `FULL_FEATURES` there are fewer of both, so that an answer takes a fraction of a second. */
const MAX_SAMPLES = 96;
const MAX_ANCHORS = 16;
const FULL_FEATURES = 32;
/** How many values of a leaf are compared, beside the root's and a number's best. */
const NUMBER_STEPS = 7;
const MAX_OTHER_VALUES = 12;
/** One sample in this many is kept from a second model, to test it. */
const TEST_INTERVAL = 4;

export interface Evaluated {
  readonly genome: Genome;
  /** More is better. */
  readonly score: number;
}

export interface LeafEffect extends LeafPlace {
  /** Of the variance that all leaves cause. */
  readonly share: number;
  readonly rootValue: Leaf;
  /** What values within those that were tried add to the score, on average, beside the root's value. */
  readonly gains: readonly { readonly value: Leaf; readonly gain: number }[];
}

export interface Weighing {
  readonly leaves: readonly LeafEffect[];
  /** The share of the scores' variance that the method predicts in evaluations which it has not seen. */
  readonly explained: number;
}

/**
 * Moves each leaf through its values from several evaluated genomes, the anchors, and notes how much the predicted
 * score varies. `all` is in the order of evaluation. Null with too few evaluations, or when no leaf has an effect.
 */
export function weighLeaves(
  settings: Pick<SearchSettings, "genes" | "rules">,
  root: Genome,
  all: readonly Evaluated[],
  noisy: boolean,
): Weighing | null {
  if (all.length < MIN_EVALUATED) return null;
  const space = new PointSpace(settings.genes);
  const rules = new GeneRules(settings, root);
  const effort = Math.min(1, Math.sqrt(FULL_FEATURES / space.featureCount));
  const samples = spreadOver(all, Math.ceil(MAX_SAMPLES * effort));
  const model = modelOf(space, samples, noisy);
  const rootLeaves = toLeaves(settings.genes, root);
  const bestLeaves = toLeaves(settings.genes, highest(all, ({ score }) => score)?.genome ?? root);

  const effects = leafPlaces(settings.genes).map((place, index) => {
    const rootValue = at(rootLeaves, index);
    const active = samples.filter(({ genome }) => rules.counts(place.slot, genome));
    const points = active.map(({ genome }) => space.pointOf(genome));
    const tried = points.map(({ leaves }) => leaves[index] ?? rootValue);
    const values = valuesAmong(place.gene, rootValue, at(bestLeaves, index), tried);
    const curves = thinned(points, Math.ceil(MAX_ANCHORS * effort ** 2)).map((anchor) => {
      const predict = (value: Leaf): number => expected(model, space.withLeaf(anchor, index, value).features);
      const atRoot = predict(rootValue);
      return values.map((value) => (value === rootValue ? 0 : predict(value) - atRoot));
    });
    const gains = values.map((value, step) => ({ value, gain: mean(curves.map((curve) => at(curve, step))) || 0 }));
    return { ...place, rootValue, gains, variance: mean(curves.map(varianceOf)) || 0 };
  });
  const total = sum(effects.map(({ variance }) => variance));
  if (!(total > 0 && Number.isFinite(total)) || samples.every(({ score }) => score === at(samples, 0).score))
    return null;
  return {
    leaves: effects.map(({ variance, ...effect }) => ({ ...effect, share: variance / total })),
    explained: explainedShare(space, samples, noisy),
  };
}

/** The first evaluations differ the most, so they get a third of the places. */
function spreadOver(all: readonly Evaluated[], count: number): Evaluated[] {
  const first = Math.ceil(count / 3);
  return [...all.slice(0, first), ...thinned(all.slice(first), count - first)];
}

function modelOf(space: PointSpace, samples: readonly Evaluated[], noisy: boolean): Model {
  const points = samples.map(({ genome }) => space.pointOf(genome).features);
  const scores = samples.map(({ score }) => score);
  // The search squeezes all poor scores, which would understate what a poor value costs. Here only outliers are.
  const [best, typical] = [Math.max(...scores), typicalDepth(scores)];
  const depth = typical && clamp(Math.abs(best), typical, best - Math.min(...scores));
  const { kernel, width } = fitKernel(space.featureCount, points, scores, noisy, depth);
  const warp = new Warp(scores, width ?? 1);
  const targets = scores.map((score) => warp.apply(score));
  return { warp, process: new GaussianProcess(points, targets, kernel) };
}

/** On the model's warped scale, where one very bad score does not decide the result. */
function explainedShare(space: PointSpace, samples: readonly Evaluated[], noisy: boolean): number {
  const isTest = (index: number): boolean => index % TEST_INTERVAL === TEST_INTERVAL - 1;
  const training = samples.filter((_, index) => !isTest(index));
  const { process, warp } = modelOf(space, training, noisy);
  const level = mean(training.map(({ score }) => warp.apply(score)));
  const tests = samples.filter((_, index) => isTest(index));
  const errorOf = (predict: (genome: Genome) => number): number =>
    sum(tests.map(({ genome, score }) => (warp.apply(score) - predict(genome)) ** 2));
  return clamp(1 - errorOf((genome) => process.mean(space.pointOf(genome).features)) / errorOf(() => level) || 0, 0, 1);
}

/** Only what was tried: beyond that the model would be guessing. */
function valuesAmong(gene: LeafGene, rootValue: Leaf, bestValue: Leaf, tried: readonly Leaf[]): Leaf[] {
  if (gene.type === "int" || gene.type === "float") {
    const units = [rootValue, ...tried].map((value) => toUnit(gene, Number(value)));
    const [low, high] = [Math.min(...units), Math.max(...units)];
    const steps = Array.from({ length: low === high ? 0 : NUMBER_STEPS }, (_, step) =>
      fromUnit(gene, low + ((high - low) * step) / (NUMBER_STEPS - 1)),
    );
    return [...new Set([Number(rootValue), Number(bestValue), ...steps])].sort((a, b) => a - b);
  }
  const others = new Map(tried.map((value) => [JSON.stringify(value), value]));
  others.delete(JSON.stringify(rootValue));
  const values = [rootValue, ...thinned([...others.values()], MAX_OTHER_VALUES)];
  const order: readonly Leaf[] = "values" in gene ? gene.values : [false, true];
  return values.sort((a, b) => order.indexOf(a) - order.indexOf(b));
}

function varianceOf(values: readonly number[]): number {
  const level = mean(values);
  return mean(values.map((value) => (value - level) ** 2));
}
