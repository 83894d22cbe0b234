// Learns how well the screen predicts the full measurement, from the candidates that had both. The worse it predicts,
// the larger a loss has to be, and a screen that predicts nothing stops nobody.

import { at, mean, median, sum } from "../arrays";
import { type Metrics, metricOf, type Objective } from "../objectives";
import type { MeasurementFact } from "../standings/facts";
import type { Standings } from "../standings/standings";
import { type GainScale, gainOn, LEVEL_RUNS, type ScreenAxis, type ScreenRule, screenGain } from "./screen-rule";

/** The normal quantile of 0.8: a candidate stops when its chance to beat the rival is below one in five. */
const DOUBT_DEVIATIONS = 0.84;
/** A slope within this many standard errors of zero may mean that the screen predicts nothing. */
const FLAT_ERRORS = 1.28;
/** The line is fitted to the latest candidates, which are most like the next. */
const MAX_POINTS = 30;
/** Until candidates say otherwise: the slope is 1 give or take `slope`, and a screen misses by its noise or `miss`. */
const PRIOR = { slope: 0.3, miss: 0.01, points: 2 };

interface Screened {
  readonly commit: string;
  readonly runs: readonly Metrics[];
  /** The latest screens of the root on the same host at the time. */
  readonly rootRuns: readonly Metrics[];
}

/** `screens` are in the order of their ingestion; `rivals` are valid candidates. Null until the root has been screened. */
export function fitScreen(
  standings: Standings,
  screens: readonly MeasurementFact[],
  rivals: readonly string[],
): ScreenRule | null {
  const { objectives } = standings.settings;
  const rootRuns = new Map<string, Metrics[]>();
  const byCommit = new Map<string, Screened>();
  for (const { commit, host, metrics } of screens) {
    if (objectives.some(({ name }) => metricOf(metrics, name) === undefined)) continue;
    const ofRoot = rootRuns.get(host) ?? [];
    const runs = [...(byCommit.get(commit)?.runs ?? []), metrics];
    if (commit === standings.root.commit) rootRuns.set(host, ofRoot).get(host)?.push(metrics);
    else if (ofRoot.length > 0) byCommit.set(commit, { commit, runs, rootRuns: ofRoot.slice(-LEVEL_RUNS) });
  }
  if (rootRuns.size === 0) return null;
  const fits = objectives.map((objective) => fitAxis(standings, objective, [...rootRuns.values()], byCommit));
  return {
    axes: fits.map(({ axis }) => axis),
    cuts: rivals.map((rival) => fits.map(({ cutFor }) => cutFor(rival))).filter((cut) => cut.every(Number.isFinite)),
    rootRuns: Object.fromEntries([...rootRuns].map(([host, runs]) => [host, runs.slice(-LEVEL_RUNS)])),
  };
}

function fitAxis(
  standings: Standings,
  { name, direction }: Objective,
  runsByHost: readonly (readonly Metrics[])[],
  byCommit: ReadonlyMap<string, Screened>,
): { axis: ScreenAxis; cutFor(rival: string): number } {
  const read = (metrics: Metrics = {}): number => metricOf(metrics, name) ?? Number.NaN;
  const fullOf = (commit: string): number => read(standings.estimate(commit)?.metrics);
  const scaleOf = (root: number, values: readonly number[]): GainScale => {
    return { root, direction, isLog: root > 0 && !values.some((value) => value <= 0) };
  };
  const all = [...byCommit.values()];
  const screen = scaleOf(
    median(at(runsByHost, 0).map(read)),
    [...runsByHost.flat(), ...all.flatMap(({ runs }) => runs)].map(read),
  );
  const measured = all.filter(({ commit }) => standings.estimate(commit)).slice(-MAX_POINTS);
  const full = scaleOf(
    read(standings.root.metrics),
    measured.map(({ commit }) => fullOf(commit)),
  );
  const noise = noiseOf(runsByHost.map((runs) => runs.map((run) => gainOn(screen, read(run)))));
  const gainOf = ({ runs, rootRuns }: Screened): number => screenGain({ name, screen, noise }, runs, rootRuns);

  const points = measured.map((one): Point => [gainOf(one), gainOn(full, fullOf(one.commit))]);
  const line = fitLine(points.length < MAX_POINTS ? [[0, 0], ...points] : points, Math.max(noise, PRIOR.miss));
  return {
    axis: { name, screen, full, noise, slope: line.slope, intercept: line.y - line.slope * line.x },
    cutFor(rival) {
      if (line.slope <= FLAT_ERRORS * line.slopeError) return -Infinity;
      const rise = gainOn(full, fullOf(rival)) - DOUBT_DEVIATIONS * line.miss - line.y;
      const ofRival = byCommit.get(rival);
      // Whatever the line says, a candidate that screens as well as its rival goes on.
      return Math.min(line.x + rise / line.slope, ofRival ? gainOf(ofRival) : Infinity);
    },
  };
}

/** From the steps between a host's runs, which a slow drift hardly widens. A step of many times the usual is a stall. */
function noiseOf(gainsByHost: readonly (readonly number[])[]): number {
  const steps = gainsByHost.flatMap((gains) => gains.slice(1).map((gain, index) => Math.abs(gain - at(gains, index))));
  if (steps.length === 0) return 0;
  const cap = 5 * median(steps) || Infinity;
  return Math.sqrt(mean(steps.map((step) => Math.min(step, cap) ** 2)) / 2);
}

type Point = readonly [screen: number, full: number];

/** Least squares, drawn towards a slope of 1. The line passes through `x` and `y`; `miss` is a prediction's deviation. */
function fitLine(
  points: readonly Point[],
  priorMiss: number,
): Record<"x" | "y" | "slope" | "slopeError" | "miss", number> {
  const [x, y] = [mean(points.map(([screen]) => screen)), mean(points.map(([, full]) => full))];
  const pull = (priorMiss / PRIOR.slope) ** 2;
  const spread = sum(points.map(([screen]) => (screen - x) ** 2)) + pull;
  const slope = (sum(points.map(([screen, full]) => (screen - x) * (full - y))) + pull) / spread;
  const squares = sum(points.map(([screen, full]) => (full - y - slope * (screen - x)) ** 2));
  const variance = (squares + PRIOR.points * priorMiss ** 2) / (Math.max(0, points.length - 2) + PRIOR.points);
  return { x, y, slope, slopeError: Math.sqrt(variance / spread), miss: Math.sqrt(variance * (1 + 1 / points.length)) };
}
