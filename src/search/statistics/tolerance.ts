// Whether a part of a change is as good as the whole, within noise. Values are scores here: more is better.
import { differencesOf, type Pair } from "./pairs";
import { pseudoMedian } from "./signed-rank";
import { deviationOf } from "./spread";

/** Under noise, the pairs of root and whole change from which the tolerances are taken. */
export const PILOT_PAIRS = 8;
const MIN_PAIRS_TO_ACCEPT = 2;
const MAX_PAIRS = 10;
const MARGIN_DEVIATIONS = 2;
/** However loud the noise, a part may not lose more than this share of a gain. */
const MAX_SHARE_LOST = 0.25;
/** How many standard errors make a difference clear. */
const CLEAR_ERRORS = 2;

export interface Tolerance {
  /** The loss that still counts as noise. */
  readonly margin: number;
  /** The standard deviation of one pair's difference. */
  readonly deviation: number;
}

/** In `pilot`, the reference is the root and the candidate is the whole change. */
export function toleranceOf(pilot: readonly Pair[], objective: number, epsilon: number): Tolerance {
  const gains = differencesOf(pilot, objective);
  const deviation = deviationOf(gains, epsilon);
  const gain = pseudoMedian(gains);
  const noise = (MARGIN_DEVIATIONS * deviation) / Math.SQRT2;
  const isClearGain = gain > (CLEAR_ERRORS * deviation) / Math.sqrt(pilot.length);
  return { margin: Math.max(epsilon, isClearGain ? Math.min(noise, MAX_SHARE_LOST * gain) : noise), deviation };
}

/** In `pairs`, the reference is the whole change and the candidate is the part. Null asks for one more pair. */
export function isAsGood(pairs: readonly Pair[], tolerances: readonly Tolerance[]): boolean | null {
  const answers = tolerances.map(({ margin, deviation }, objective) => {
    const room = margin + pseudoMedian(differencesOf(pairs, objective));
    if (deviation === 0 || pairs.length >= MAX_PAIRS) return room >= 0;
    if (Math.abs(room) < (CLEAR_ERRORS * deviation) / Math.sqrt(pairs.length)) return null;
    // A wrong refusal only keeps a hunk too many; a wrong acceptance loses some of the gain.
    return room < 0 ? false : pairs.length >= MIN_PAIRS_TO_ACCEPT || null;
  });
  return answers.includes(false) ? false : answers.includes(null) ? null : true;
}
