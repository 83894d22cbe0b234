// What a worker needs in order to tell from a cheap measurement, the screen, that a candidate has clearly lost.

import { at, mean, median } from "../arrays";
import { type Direction, type Metrics, metricOf } from "../objectives";

/** A host's level comes from this many of its latest screens of the root. */
export const LEVEL_RUNS = 9;
/** The fewest runs whose median one stall does not move. */
export const STEADY_RUNS = 3;
/** Two levels that differ by more deviations of the noise than this show that the machine has changed. */
const DRIFT_DEVIATIONS = 2.5;

/** Turns values into gains over the root: logs of ratios where all are above zero, and else shares. */
export interface GainScale {
  readonly root: number;
  readonly direction: Direction;
  readonly isLog: boolean;
}

/** One objective, as the screen and the full measurement see it. */
export interface ScreenAxis {
  readonly name: string;
  readonly screen: GainScale;
  readonly full: GainScale;
  /** The standard deviation of one run of the screen, as a gain. */
  readonly noise: number;
  /** The line that turns the screen's gain into the full measurement's. */
  readonly intercept: number;
  readonly slope: number;
}

export interface ScreenRule {
  readonly axes: readonly ScreenAxis[];
  /** For each rival, the gains of the screen. A candidate that is below them in every objective has lost to it. */
  readonly cuts: readonly (readonly number[])[];
  /** By host, the latest screens of the root. */
  readonly rootRuns: Readonly<Record<string, readonly Metrics[]>>;
}

export function gainOn({ root, direction, isLog }: GainScale, value: number): number {
  return (direction === "max" ? 1 : -1) * (isLog ? Math.log(value / root) : (value - root) / (Math.abs(root) || 1));
}

export function valueOn({ root, direction, isLog }: GainScale, gain: number): number {
  const change = direction === "max" ? gain : -gain;
  return isLog ? root * Math.exp(change) : root + change * (Math.abs(root) || 1);
}

/** The mean gain of some screens over the root as that ran on the same host at the time, so that the machine's drift cancels out. */
export function screenGain(
  axis: Pick<ScreenAxis, "name" | "screen" | "noise">,
  runs: readonly Metrics[],
  rootRuns: readonly Metrics[],
): number {
  const gainOf = (run: Metrics): number => gainOn(axis.screen, metricOf(run, axis.name) ?? Number.NaN);
  const levels = rootRuns.slice(-LEVEL_RUNS).map(gainOf);
  const latest = median(levels.slice(-STEADY_RUNS));
  const alike = levels.filter((level) => Math.abs(level - latest) <= DRIFT_DEVIATIONS * axis.noise);
  return mean(runs.map(gainOf)) - (alike.length > 0 ? median(alike) : latest);
}

/** Whether a new screen of the root differs from those before it by more than noise explains. */
export function hasDrifted({ axes }: ScreenRule, run: Metrics, rootRuns: readonly Metrics[]): boolean {
  return axes.some((axis) => Math.abs(screenGain(axis, [run], rootRuns)) > DRIFT_DEVIATIONS * axis.noise);
}

/** The cuts hold for the mean of all `planned` runs, so fewer runs have to lie lower by what the rest could change. */
export function losesScreen(
  { axes, cuts }: ScreenRule,
  runs: readonly Metrics[],
  rootRuns: readonly Metrics[],
  planned: number,
): boolean {
  const doubt = Math.sqrt(Math.max(0, 1 / runs.length - 1 / planned));
  const gains = axes.map((axis) => screenGain(axis, runs, rootRuns) + doubt * axis.noise);
  return cuts.some((cut) => gains.every((gain, axis) => Number.isFinite(gain) && gain < at(cut, axis)));
}

/** What the full measurement would probably have given for each objective. */
export function predictFull({ axes }: ScreenRule, runs: readonly Metrics[], rootRuns: readonly Metrics[]): Metrics {
  return Object.fromEntries(
    axes.map((axis) => [axis.name, valueOn(axis.full, axis.intercept + axis.slope * screenGain(axis, runs, rootRuns))]),
  );
}
