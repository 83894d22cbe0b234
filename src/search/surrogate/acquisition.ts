import { at } from "../arrays";
import type { Scores } from "../pareto";
import type { Random } from "../random";
import type { Model } from "./models";

/** Below this chance of being valid, no lead makes up for the risk. */
const MIN_CHANCE = 0.2;

export interface Outlook {
  readonly objectives: readonly Model[];
  /** Each must be above 0 for a candidate to be valid. */
  readonly limits: readonly Model[];
  /** The scores to beat: those reached, and those expected of jobs in flight. */
  readonly rivals: readonly Scores[];
  /** For each objective, the difference that counts as 1. */
  readonly units: readonly number[];
  /** How many standard deviations are added to each predicted score. */
  readonly optimism: number;
}

/** Rates a point by how far it may lead the front, and by how likely it is to be valid. */
export class Acquisition {
  private readonly rivals: Float64Array;
  private readonly hope: Float64Array;

  constructor(private readonly outlook: Outlook) {
    const { rivals, units } = outlook;
    this.rivals = new Float64Array(rivals.length * units.length);
    rivals.forEach((scores, row) => {
      for (let axis = 0; axis < units.length; axis++)
        this.rivals[row * units.length + axis] = at(scores, axis) / at(units, axis);
    });
    this.hope = new Float64Array(units.length);
  }

  /** More is better. A point that cannot beat `bar` may get any lower rating, which saves time. */
  rate(point: Float64Array, bar: number): number {
    const { objectives, limits, units, optimism } = this.outlook;
    objectives.forEach(({ process, warp }, axis) => {
      const { mean, deviation } = optimism === 0 ? { mean: process.mean(point), deviation: 0 } : process.predict(point);
      this.hope[axis] = warp.undo(mean + optimism * deviation) / at(units, axis);
    });
    const lead = this.lead();
    if (lead < bar) return lead;
    let chance = 1;
    for (const { process, warp } of limits) {
      const { mean, deviation } = process.predict(point);
      chance *= normalBelow((mean - warp.apply(0)) / (deviation + Number.MIN_VALUE));
    }
    return (lead > 0 ? lead * chance : lead / Math.max(chance, 1e-9)) - Math.max(0, MIN_CHANCE - chance);
  }

  /** A direction in which a random blend of the objectives is predicted to rise. */
  ascent(point: Float64Array, random: Random): Float64Array {
    const direction = new Float64Array(point.length);
    this.outlook.objectives.forEach(({ process }, axis) => {
      const weight = -Math.log(1 - random.float()) / at(this.outlook.units, axis);
      process.slope(point).forEach((part, feature) => {
        (direction[feature] as number) += weight * part;
      });
    });
    return direction;
  }

  /** How much `hope` could lose on every objective before a rival covered it; negative when one does. */
  private lead(): number {
    const { rivals, hope } = this;
    if (rivals.length === 0) return 1;
    let least = Infinity;
    for (let start = 0; start < rivals.length; start += hope.length) {
      let most = -Infinity;
      for (let axis = 0; axis < hope.length; axis++) {
        const gap = (hope[axis] as number) - (rivals[start + axis] as number);
        if (gap > most) most = gap;
      }
      if (most < least) least = most;
    }
    return least;
  }
}

/** The standard normal distribution function, to within 0.01. */
function normalBelow(z: number): number {
  return 1 / (1 + Math.exp(-1.702 * z));
}
