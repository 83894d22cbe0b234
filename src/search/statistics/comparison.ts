// Compares a candidate with the root in a group-sequential design: the pairs are tested at a few looks that are fixed
// beforehand, and Bonferroni's correction covers every look, objective and candidate. So stopping at any look is valid.
import { at } from "../arrays";
import type { Objective } from "../objectives";
import { estimateChange, type Interval } from "./paired-change";
import { type Pair, valuesOf } from "./pairs";
import { criticalRankSum, fewestPairs } from "./signed-rank";
import { isConstant } from "./spread";

/** The chance that any interval of one verification misses the truth. */
const FAMILY_ALPHA = 0.05;
export const DEFAULT_MAX_ROUNDS = 40;
const MAX_LOOKS = 3;
/** A look that comes right after another costs its share of the level and saves few rounds. */
const MIN_LOOK_RATIO = 1.5;
/** An interval within this share of the baseline around zero is not worth more rounds. */
const NEGLIGIBLE_SHARE = 0.01;
/** The standard normal quantile of 0.9. */
const POWER_QUANTILE = 1.2816;
/** The signed-rank test's efficiency beside the t-test under normal noise. */
const EFFICIENCY = 3 / Math.PI;

export interface Design {
  /** The numbers of rounds after which the pairs are tested, ascending. */
  readonly looks: readonly number[];
  /** The level of each single test. */
  readonly alpha: number;
}

export interface Compared {
  readonly verdict: "improved" | "trade-off" | "no-difference" | "worse";
  /** In the objectives' order. */
  readonly intervals: readonly Interval[];
  readonly rounds: number;
  readonly isExact: boolean;
}

export interface ComparisonRules {
  readonly objectives: readonly Objective[];
  readonly epsilon: number;
  readonly design: Design;
  /** Values that repeat this often on both sides are taken as exact, unless an objective is known to vary. */
  readonly exactRounds: number;
  /** Whether any measurements, also outside this comparison, have shown noise in the objective. */
  isKnownToVary(objective: Objective): boolean;
}

/** `comparisons` is candidates times objectives. */
export function fewestRounds(comparisons: number): number {
  return fewestPairs(FAMILY_ALPHA / comparisons);
}

/** Each look has about twice the rounds of the one before. `maxRounds` is at least `fewestRounds`. */
export function planLooks(comparisons: number, maxRounds: number, maxLooks: number = MAX_LOOKS): Design {
  const alpha = FAMILY_ALPHA / comparisons / maxLooks;
  const fewest = fewestPairs(alpha);
  const looks = Array.from({ length: maxLooks }, (_, look) => Math.ceil(maxRounds / 2 ** (maxLooks - 1 - look)));
  if (maxLooks === 1) return { looks, alpha };
  if (at(looks, 1) < MIN_LOOK_RATIO * fewest) return planLooks(comparisons, maxRounds, maxLooks - 1);
  return { looks: looks.map((rounds) => Math.max(rounds, fewest)), alpha };
}

/** Call it after each new pair. Null asks for one more. */
export function comparePairs(pairs: readonly Pair[], rules: ComparisonRules): Compared | null {
  const { objectives, epsilon, design, exactRounds, isKnownToVary } = rules;
  const isLook = design.looks.includes(pairs.length);
  if (!isLook && pairs.length !== exactRounds) return null;
  const isExact = objectives.every((objective, index) => !isKnownToVary(objective) && isSteady(pairs, index, epsilon));
  if (!isLook && !isExact) return null;
  const intervals = objectives.map((_, index) =>
    estimateChange(valuesOf(pairs, "reference", index), valuesOf(pairs, "candidate", index), { ...design, epsilon }),
  );
  const isOpen = objectives.some((objective, index) => {
    const interval = at(intervals, index);
    // An objective that fails now and then may not have done so yet.
    const isSilent = interval.low === 0 && interval.high === 0 && isKnownToVary(objective);
    return isSilent || !isSettled(interval, epsilon);
  });
  if (isOpen && pairs.length !== design.looks.at(-1)) return null;
  return { verdict: verdictOf(objectives, intervals, epsilon), intervals, rounds: pairs.length, isExact };
}

/** 1 when the whole interval is on the objective's good side, -1 when on its bad side, else 0. */
export function effectOf({ direction }: Objective, { low, high }: Interval, epsilon: number): number {
  if (low > epsilon) return direction === "max" ? 1 : -1;
  if (high < -epsilon) return direction === "max" ? -1 : 1;
  return 0;
}

/** The gain that the last look confirms nine times in ten, when one measurement has this normal noise. */
export function detectableGain(deviation: number, { looks, alpha }: Design): number {
  const pairs = at(looks, looks.length - 1);
  const rankTotal = (pairs * (pairs + 1)) / 2;
  const quantile = (rankTotal / 2 - criticalRankSum(pairs, alpha)) / Math.sqrt((rankTotal * (2 * pairs + 1)) / 12);
  return (quantile + POWER_QUANTILE) * deviation * Math.sqrt(2 / (EFFICIENCY * pairs));
}

function isSteady(pairs: readonly Pair[], objective: number, epsilon: number): boolean {
  return (["reference", "candidate"] as const).every((side) => isConstant(valuesOf(pairs, side, objective), epsilon));
}

function isSettled({ baseline, low, high }: Interval, epsilon: number): boolean {
  const negligible = Math.max(epsilon, NEGLIGIBLE_SHARE * Math.abs(baseline));
  return low > epsilon || high < -epsilon || (low >= -negligible && high <= negligible);
}

function verdictOf(
  objectives: readonly Objective[],
  intervals: readonly Interval[],
  epsilon: number,
): Compared["verdict"] {
  const effects = objectives.map((objective, index) => effectOf(objective, at(intervals, index), epsilon));
  if (effects.includes(1)) return effects.includes(-1) ? "trade-off" : "improved";
  return effects.includes(-1) ? "worse" : "no-difference";
}
