// Chooses the configurations that are most worth learning about, for the server to try on a share of the traffic.
import {
  at,
  breaksLimit,
  estimateFormula,
  exactly,
  type Formula,
  fromLeaves,
  GeneRules,
  type Genome,
  type Goal,
  genomeKey,
  type Leaf,
  type Limit,
  type MeanEstimate,
  mutateValue,
  Random,
  randomValue,
  type SearchSettings,
  toLeaves,
} from "../../search";
import { difference, type Position, positionOf, squaredDistance } from "../difference";
import { columnOf, goalOf, knownMetrics, rangesOf } from "../goal";
import type { Layout } from "../layout";
import type { Evidence } from "../score";
import type { Point, Snapshot } from "../snapshot";
import { Response, type Sighting } from "./response";

export const MAX_TRIALS = 32;
/** The model's time grows with the square of its points. */
const MAX_POINTS = 160;
/** The records that a trial can be expected to get before it is judged. */
const TRIAL_RECORDS = 5;
/** A trial must promise at least this share of the deviation among configurations. */
const MIN_PROMISE = 0.02;
/** How many standard errors of hope a trial is given. */
const OPTIMISM = 1.5;
/** Unless it is a best guess, a trial changes at most this share of the best configuration's genes. */
const MAX_CHANGED_SHARE = 0.5;
/** A number moves by at most this share of its range. */
const MAX_STEP = 0.5;
/** Every so many trials one is the best guess, so that what has been learnt is also put to use. */
const BEST_GUESS_INTERVAL = 4;
/** The steps of one climb, for each gene. */
const STEPS_PER_GENE = 10;
const MAX_STEPS = 200;

/** A formula's value for any configuration. */
interface Forecast {
  readonly response: Response;
  /** The standard error of a trial's mean. */
  readonly trialError: number;
  of(leaves: readonly Leaf[]): MeanEstimate;
}

/** The most promising first. None when nothing that the genes and their rules allow promises a gain. */
export function planTrials(
  search: SearchSettings,
  root: Genome,
  { layout, snapshot }: Evidence,
  evolution: number,
  count: number,
): Genome[] {
  const goal = goalOf(search, layout.settings, rangesOf(layout, snapshot));
  const points = choosePoints(layout, snapshot, goal);
  const merit = forecastOf(goal.merit, layout, snapshot, points, count);
  if (!merit) return [];
  const limits = goal.limits.flatMap((limit): [Limit, Forecast][] => {
    const forecast = forecastOf(limit.formula, layout, snapshot, points, 0);
    return forecast ? [[limit, forecast]] : [];
  });
  const mayKeepLimits = (leaves: readonly Leaf[], errors: number): boolean =>
    limits.every(([limit, forecast]) => !breaksLimit(limit, forecast.of(leaves), errors));

  const rules = new GeneRules(search, root);
  const genomeOf = (leaves: readonly Leaf[]): Genome => fromLeaves(search.genes, leaves, []);
  // A record may hold values that the genes do not allow.
  const starts = points.map(({ leaves }) => toLeaves(search.genes, rules.normalised(genomeOf(leaves))));
  const keepsRules = (leaves: readonly Leaf[]): boolean => rules.broken(genomeOf(leaves)).length === 0;
  const keeping = starts.filter((leaves) => keepsRules(leaves) && mayKeepLimits(leaves, 0));
  const ranked = (keeping.length > 0 ? keeping : starts).map((leaves) => ({ leaves, ...merit.of(leaves) }));
  const leader = ranked.reduce((a, b) => (b.mean - b.error > a.mean - a.error ? b : a));

  const random = new Random(search.seed, "trials", evolution);
  const taken = new Set<string>();
  // A leader that has run is served anyway.
  const leaderKey = genomeKey(rules.normalised(genomeOf(leader.leaves)));
  if (points.some(({ leaves }) => genomeKey(genomeOf(leaves)) === leaderKey)) taken.add(JSON.stringify(leader.leaves));
  const hopeOf = (leaves: readonly Leaf[], optimism: number): number => {
    if (taken.has(JSON.stringify(leaves)) || !keepsRules(leaves) || !mayKeepLimits(leaves, 0.5)) return -Infinity;
    const { mean, error } = merit.of(leaves);
    return mean + optimism * error;
  };
  // Under a rule such as `a + b == 100`, no gene can change alone.
  const mend = (leaves: readonly Leaf[]): readonly Leaf[] => {
    const genome = genomeOf(leaves);
    const mended = rules.repaired(genome, random) ?? genome;
    return mended === genome ? leaves : toLeaves(search.genes, mended);
  };
  // While nothing keeps the limits, any configuration that may is a gain.
  const bar = keeping.length > 0 ? leader.mean + MIN_PROMISE * merit.response.scale : -Infinity;
  const trials: Genome[] = [];
  for (let attempt = 0; attempt < count; attempt++) {
    const optimism = attempt % BEST_GUESS_INTERVAL === 0 ? 0 : OPTIMISM;
    const slope = { mend, hopeOf: (other: readonly Leaf[]) => hopeOf(other, optimism) };
    const { leaves, hope } = climb(layout, leader.leaves, slope, optimism === 0, random);
    if (hope <= bar) continue;
    taken.add(JSON.stringify(leaves));
    merit.response.plan(positionsOf(layout, leaves), merit.trialError);
    trials.push(rules.normalised(genomeOf(leaves)));
  }
  return trials;
}

interface Slope {
  /** Changes further genes where a rule or a gene's `when` asks for that. */
  mend(leaves: readonly Leaf[]): readonly Leaf[];
  hopeOf(leaves: readonly Leaf[]): number;
}

/** Changes one gene at a time, and keeps each change that raises the hope. */
function climb(
  { genes }: Layout,
  start: readonly Leaf[],
  { mend, hopeOf }: Slope,
  mayChangeAll: boolean,
  random: Random,
): { leaves: readonly Leaf[]; hope: number } {
  const free = random
    .shuffled([...genes.keys()])
    .slice(0, mayChangeAll ? Infinity : Math.max(2, Math.ceil(MAX_CHANGED_SHARE * genes.length)));
  let best = { leaves: start, hope: hopeOf(start) };
  const steps = Math.min(MAX_STEPS, STEPS_PER_GENE * Math.max(4, free.length));
  for (let step = 0; step < steps; step++) {
    const index = at(free, step % free.length);
    const { gene } = at(genes, index);
    const value = (
      random.chance(0.5) ? mutateValue(gene, at(best.leaves, index), random) : randomValue(gene, random)
    ) as Leaf;
    const [from, to] = [positionOf(gene, at(start, index)), positionOf(gene, value)];
    if (typeof to === "number" && difference(from, to) > MAX_STEP) continue;
    const leaves = mend(best.leaves.with(index, value));
    const hope = hopeOf(leaves);
    if (hope > best.hope) best = { leaves, hope };
  }
  return best;
}

/** The youngest points; among those, half by their number of records and half by their nearness to the best. */
function choosePoints(layout: Layout, snapshot: Snapshot, { merit }: Goal): Point[] {
  const rated = snapshot.points.flatMap((point) => {
    const estimate = sightingOf(merit, layout, snapshot, point);
    const known = knownPart(merit, layout, point.leaves);
    return estimate ? [{ point, worth: estimate.mean + known - estimate.error }] : [];
  });
  const ageOf = (point: Point): number => point.age ?? 0;
  const [best] = rated.sort((a, b) => ageOf(a.point) - ageOf(b.point) || b.worth - a.worth);
  if (!best) return [];
  const nearest = rated
    .map(({ point }) => ({ point, distance: squaredDistance(layout.genes, point.leaves, best.point.leaves) }))
    .sort((a, b) => ageOf(a.point) - ageOf(b.point) || a.distance - b.distance)
    .map(({ point }) => point);
  const others = new Random(0, "points")
    .shuffled(nearest.slice(MAX_POINTS / 2))
    .sort((a, b) => ageOf(a) - ageOf(b) || b.records - a.records);
  return [...nearest.slice(0, MAX_POINTS / 2), ...others.slice(0, MAX_POINTS / 2)];
}

/** Null when no point has all the formula's metrics. */
function forecastOf(
  formula: Formula,
  layout: Layout,
  snapshot: Snapshot,
  points: readonly Point[],
  room: number,
): Forecast | null {
  const sightings = points.flatMap((point) => sightingOf(formula, layout, snapshot, point) ?? []);
  if (sightings.length === 0) return null;
  const response = new Response(sightings, room);
  const isMeasured = formula.terms.some(({ metric }) => columnOf(layout, metric) >= 0);
  const noise = estimateFormula(formula, (metric) => ({
    mean: 0,
    error: Math.sqrt(snapshot.noise[columnOf(layout, metric)] ?? 0),
  }));
  return {
    response,
    trialError: (noise?.error ?? 0) / Math.sqrt(TRIAL_RECORDS),
    of(leaves) {
      const { mean, error } = isMeasured
        ? response.predict(positionsOf(layout, leaves))
        : { mean: formula.offset, error: 0 };
      return { mean: mean + knownPart(formula, layout, leaves), error };
    },
  };
}

/** The part of a formula that was measured. */
function sightingOf(formula: Formula, layout: Layout, { noise }: Snapshot, point: Point): Sighting | null {
  const { leaves, counts, means, doubts, age = 0, idle = 0 } = point;
  const estimate = estimateFormula(formula, (metric) => {
    if (Object.hasOwn(layout.settings.diversity, metric)) return { mean: 0, error: 0 };
    const column = columnOf(layout, metric);
    if (!counts[column]) return null;
    // The model has its own account of points that are wholly from before a change.
    const doubt = age === 0 ? (doubts?.[column] ?? 0) : 0;
    return { mean: at(means, column), error: Math.hypot(Math.sqrt(at(noise, column) / counts[column]), doubt) };
  });
  return estimate && { ...estimate, positions: positionsOf(layout, leaves), age, idle };
}

/** The part that follows from the configuration alone. */
function knownPart({ terms }: Formula, layout: Layout, leaves: readonly Leaf[]): number {
  const known = knownMetrics(layout, leaves);
  return terms.reduce((total, { metric, factor }) => total + factor * (exactly(known, metric)?.mean ?? 0), 0);
}

function positionsOf({ genes }: Layout, leaves: readonly Leaf[]): Position[] {
  return genes.map(({ gene }, index) => positionOf(gene, at(leaves, index)));
}
