import { at, clamp, thinned } from "../arrays";
import { type Fit, fitKernel } from "./fit-kernel";
import { GaussianProcess } from "./gaussian-process";
import type { Observation, Observations } from "./observations";
import type { PointSpace } from "./points";
import { typicalDepth, Warp } from "./warp";

/** With fewer evaluations than this, nothing is modelled. */
export const MIN_OBSERVATIONS = 4;
/** A kernel is fitted to this many evaluations, taken from the latest `FIT_WINDOW`. */
const FIT_SIZE = 72;
const FIT_WINDOW = 512;
const FIT_LATEST_SHARE = 0.6;
/** With more features than this, a fit takes fewer evaluations, so that it takes no longer. */
const FIT_FEATURES = 24;
/** A kernel is fitted again when the evaluations have grown by this share, or by this many. */
const REFIT_GROWTH = 0.2;
const MAX_REFIT_INTERVAL = 256;

/** A model of one output around some place. It predicts on the scale of its warp. */
export interface Model {
  readonly process: GaussianProcess;
  readonly warp: Warp;
}

export function expected({ process, warp }: Model, point: Float64Array): number {
  return warp.undo(process.mean(point));
}

/**
 * Builds a model for each proposal, from a kernel that is kept for many. A kernel depends only on a fixed number of
 * the first evaluations, so a restored search fits the same one again.
 */
export class Models {
  private readonly fits = new Map<number, { readonly fittedAt: number; readonly fit: Fit }>();

  constructor(
    private readonly space: PointSpace,
    private readonly observations: Observations,
    private readonly noisy: boolean,
  ) {}

  /** How much each feature matters to these outputs. Each output's shares add up to 1. */
  importance(outputs: readonly number[]): Float64Array {
    const importance = new Float64Array(this.space.featureCount);
    for (const output of outputs) {
      const { relevance, weight, sharpness } = this.fitOf(output).kernel;
      // Sharpness is capped, or one rippling feature would make all the others look irrelevant.
      const effects = relevance.map((joint, i) => joint + at(weight, i) * Math.min(10, at(sharpness, i)));
      const total = effects.reduce((sum, effect) => sum + effect, 0);
      effects.forEach((effect, feature) => {
        (importance[feature] as number) += effect / total;
      });
    }
    return importance;
  }

  /** An output that is known at none of the observations gets no model. */
  of(outputs: readonly number[], known: readonly Observation[], pending: readonly Float64Array[]): Model[] {
    const models: Model[] = [];
    for (const output of outputs) {
      const { points, values } = this.samplesOf(known, output);
      if (values.length === 0) continue;
      const { kernel, width } = this.fitOf(output);
      // An output with only two values, such as success and failure, has no outliers to compress.
      const isStraight = width === null || new Set(values).size <= 2;
      const warp = new Warp(values, isStraight ? 100 * (typicalDepth(values) ?? 1) : width);
      const targets = values.map((value) => warp.apply(value));
      models.push({ warp, process: new GaussianProcess([...points, ...pending], targets, kernel) });
    }
    return models;
  }

  private fitOf(output: number): Fit {
    const fittedAt = lastRefit(this.observations.settled, output);
    const kept = this.fits.get(output);
    if (kept?.fittedAt === fittedAt) return kept.fit;
    const { featureCount } = this.space;
    const size = Math.ceil(FIT_SIZE * clamp(Math.sqrt(FIT_FEATURES / featureCount), 0, 1));
    const latest = Math.ceil(size * FIT_LATEST_SHARE);
    const known = this.observations
      .latest(FIT_WINDOW, fittedAt)
      .filter((each) => !Number.isNaN(each.outputs?.[output]));
    const chosen = [...thinned(known.slice(0, -latest), size - latest), ...known.slice(-latest)];
    const { points, values } = this.samplesOf(chosen, output);
    const fit = fitKernel(featureCount, points, values, this.noisy);
    this.fits.set(output, { fittedAt, fit });
    return fit;
  }

  private samplesOf(
    observations: readonly Observation[],
    output: number,
  ): { points: Float64Array[]; values: number[] } {
    const points: Float64Array[] = [];
    const values: number[] = [];
    for (const { genome, outputs } of observations) {
      const value = outputs?.[output] ?? Number.NaN;
      if (Number.isNaN(value)) continue;
      points.push(this.space.pointOf(genome).features);
      values.push(value);
    }
    return { points, values };
  }
}

/** Each output is refitted a little after the one before it, so that one proposal seldom pays for two. */
function lastRefit(settled: number, output: number): number {
  let last = MIN_OBSERVATIONS;
  for (let due = last; ; due += Math.min(MAX_REFIT_INTERVAL, Math.ceil(due * REFIT_GROWTH))) {
    const delayed = due + output * Math.ceil(Math.min(due, MAX_REFIT_INTERVAL) / 32);
    if (delayed > settled) return last;
    last = delayed;
  }
}
