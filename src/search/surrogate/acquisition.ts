import { at } from "../arrays";
import type { Scores } from "../pareto";
import type { Random } from "../random";
import { addedVolume, leadOf } from "./gain";
import type { Model } from "./models";

/** Below this chance of being valid, no gain makes up for the risk. */
const MIN_CHANCE = 0.2;
/** Beyond this many objectives a volume is too slow to compute. */
const MAX_VOLUME_AXES = 3;
/** Volumes are measured from `margin` units below the front's worst score, ignoring this share of outliers. */
const REFERENCE = { margin: 0.15, outlierShare: 0.1 };

export interface AcquisitionSettings {
  readonly objectives: readonly Model[];
  /** Each must be at least 0 for a candidate to be valid. */
  readonly limits: readonly Model[];
  /** The scores to beat: those reached, and those expected of jobs in flight. */
  readonly rivals: readonly Scores[];
  /** For each objective, the difference that counts as 1. */
  readonly units: readonly number[];
  /** Predictions are capped at these. A model overshoots a hard limit, such as zero errors, which would look like a gain. */
  readonly ceilings: readonly number[];
  /**
   * "volume" counts the hypervolume that a point adds. "lead" counts its distance from the front on the models' warped
   * scales, where a step from 1 to 2 ms can equal one from 100 to 200; it also extends the front's ends.
   */
  readonly measure: "volume" | "lead";
  /** How many standard deviations are added to each predicted score. */
  readonly optimism: number;
}

/** Rates a point by what it may add to the front, and by how likely it is to be valid. */
export class Acquisition {
  private readonly rivals: Float64Array;
  private readonly predicted: Float64Array;
  private readonly warpedUnits: readonly number[];
  /** Null when only the lead counts. */
  private readonly reference: readonly number[] | null;

  constructor(private readonly settings: AcquisitionSettings) {
    const { objectives, rivals, units, measure } = settings;
    const size = objectives.length;
    this.warpedUnits = objectives.map(({ warp }, axis) => Math.log1p(at(units, axis) / warp.width));
    this.predicted = new Float64Array(size);
    this.rivals = new Float64Array(rivals.length * size);
    const columns = objectives.map(({ warp }, axis) => {
      const column = new Float64Array(rivals.length);
      rivals.forEach((scores, row) => {
        const score = at(scores, axis);
        column[row] = measure === "lead" ? warp.apply(score) / at(this.warpedUnits, axis) : score / at(units, axis);
        this.rivals[row * size + axis] = at(column, row);
      });
      return column;
    });
    const hasVolume = measure === "volume" && size <= MAX_VOLUME_AXES && rivals.length > 0;
    const outliers = Math.floor(rivals.length * REFERENCE.outlierShare);
    this.reference = hasVolume ? columns.map((column) => at(column.sort(), outliers) - REFERENCE.margin) : null;
  }

  /** More is better. A point that cannot beat `bar` may get any rating below it, which saves time. */
  rate(point: Float64Array, bar: number): number {
    const { optimism } = this.settings;
    // With negative optimism, the gain at the mean is an upper bound, and it costs half as much to compute.
    if (optimism < 0 && this.gainAt(point, 0) < bar) return -Infinity;
    const gain = this.gainAt(point, optimism);
    if (gain < bar) return gain;
    let chance = 1;
    for (const { process, warp } of this.settings.limits) {
      const { mean, deviation } = process.predict(point);
      chance *= normalBelow((mean - warp.apply(0)) / (deviation + Number.MIN_VALUE));
    }
    return (gain > 0 ? gain * chance : gain / Math.max(chance, 1e-9)) - Math.max(0, MIN_CHANCE - chance);
  }

  /** A direction in which a random blend of the objectives is predicted to rise. */
  ascent(point: Float64Array, random: Random): Float64Array {
    const direction = new Float64Array(point.length);
    this.settings.objectives.forEach(({ process }, axis) => {
      const weight = -Math.log(1 - random.float()) / at(this.warpedUnits, axis);
      process.slope(point).forEach((part, feature) => {
        (direction[feature] as number) += weight * part;
      });
    });
    return direction;
  }

  /** A point behind the front gets its (negative) lead, not 0, so that hill climbing still has a slope to follow. */
  private gainAt(point: Float64Array, optimism: number): number {
    const { objectives, units, ceilings, measure } = this.settings;
    objectives.forEach(({ process, warp }, axis) => {
      const { mean, deviation } = optimism === 0 ? { mean: process.mean(point), deviation: 0 } : process.predict(point);
      const score = Math.min(mean + optimism * deviation, warp.apply(ceilings[axis] ?? Infinity));
      this.predicted[axis] =
        measure === "lead" ? score / at(this.warpedUnits, axis) : warp.undo(score) / at(units, axis);
    });
    const lead = leadOf(this.predicted, this.rivals);
    return lead > 0 && this.reference ? addedVolume(this.predicted, this.rivals, this.reference) : lead;
  }
}

/** The standard normal distribution function, to within 0.01. */
function normalBelow(z: number): number {
  return 1 / (1 + Math.exp(-1.702 * z));
}
