import { at, median } from "../arrays";
import type { Genome } from "../genes/types";
import { nonDominated, type Scores } from "../pareto";
import type { Random } from "../random";
import type { SearchSettings } from "../settings";
import type { Candidate } from "../trial";
import { Acquisition } from "./acquisition";
import { bestChild } from "./climb";
import { squaredDistance } from "./kernel";
import { MIN_OBSERVATIONS, type Model, Models } from "./models";
import { type Observation, type Observations, thinned } from "./observations";
import { type Point, PointSpace } from "./points";

/** Beyond this many features, a model of a few dozen evaluations knows nothing and costs much. */
const MAX_FEATURES = 512;
/** With more features times outputs than this, a proposal does less, so that it takes no longer. */
const FULL_EFFORT_SIZE = 200;
/** A model learns from the evaluations nearest the base, and from some of the others. */
const NEAR = 56;
const FAR = 24;
/** They are chosen among this many of the latest, and this many of the front. */
const POOL_LATEST = 512;
const POOL_FRONT = 64;
const MAX_RIVALS = 1024;
const MAX_PENDING = 32;
/** The share of proposals that trust the predictions. The others add a random multiple of the uncertainty. */
const GREEDY_SHARE = 0.3;
const MEAN_OPTIMISM = 1.1;
/** Noise above this share of an objective's unit makes a measured score less true than a predicted one. */
const NOISE_THRESHOLD = 0.02;

export interface Inquiry {
  readonly base: Candidate;
  readonly inspirations: readonly Candidate[];
  readonly front: readonly Candidate[];
  /** What the base's code adds to each score, beyond what the observations hold. */
  readonly gain: Scores;
  readonly isUntried: (genome: Genome) => boolean;
  readonly random: Random;
}

interface Member {
  readonly genome: Genome;
  readonly scores: Scores;
}

/** Breeds many children on models of the evaluator, so that only the most promising is really evaluated. */
export class Surrogate {
  private readonly space: PointSpace;
  private readonly models: Models;
  private readonly axes: readonly number[];
  private readonly effort: number;

  constructor(
    settings: SearchSettings,
    private readonly observations: Observations,
    private readonly noisy: boolean,
  ) {
    this.space = new PointSpace(settings.genes);
    this.models = new Models(this.space, observations, noisy);
    this.axes = settings.objectives.map((_, axis) => axis);
    const outputs = this.axes.length + settings.constraints.length + 1;
    this.effort = Math.min(1, Math.sqrt(FULL_EFFORT_SIZE / ((this.space.featureCount + 10) * outputs)));
  }

  /** Null when there is too little to go on, or when every child that it bred had been tried. */
  propose(inquiry: Inquiry): Genome | null {
    const { space, effort } = this;
    const { base, inspirations, isUntried, random } = inquiry;
    if (this.observations.settled < MIN_OBSERVATIONS || space.featureCount > MAX_FEATURES) return null;
    const known = this.around(inquiry);
    const inFlight = this.observations.inFlight.slice(-Math.ceil(MAX_PENDING * effort));
    const pending = inFlight.map(({ genome }) => space.pointOf(genome).features);
    const objectives = this.axes.flatMap((axis) => this.models.of(axis, known, pending) ?? []);
    if (objectives.length < this.axes.length) return null;
    const limits = this.limitsAmong(known);

    const { members, units } = this.standings(inquiry, known, objectives);
    const likelyValid = pending.filter((point) => limits.every((limit) => expected(limit, point) >= 0));
    const rivals = [
      ...members.map(({ scores }) => scores),
      ...likelyValid.map((point) => objectives.map((model) => expected(model, point))),
    ];
    const optimism = random.chance(GREEDY_SHARE) ? 0 : -MEAN_OPTIMISM * Math.log(1 - random.float());
    const mates = [base, ...inspirations, ...members];
    const genomeOf = (point: Point): Genome => space.genomeOf(point, base.genome);
    const child = bestChild({
      space,
      acquisition: new Acquisition({ objectives, limits, rivals, units, optimism }),
      base: space.pointOf(base.genome),
      pickMate: () => space.pointOf(random.pick(mates).genome),
      isUntried: (point) => isUntried(genomeOf(point)),
      effort,
      random,
    });
    return child && genomeOf(child);
  }

  /** The evaluations to learn from. The far ones are drawn anew each time, so that no blind spot lasts. */
  private around({ base, front, random }: Inquiry): Observation[] {
    const elites = [base, ...thinned(front, POOL_FRONT)].flatMap(({ ordinal }) => this.observations.of(ordinal) ?? []);
    const pool = [...new Set([...elites, ...this.observations.latest(POOL_LATEST)])].filter(({ outputs }) => outputs);
    const [near, far] = [Math.ceil(NEAR * this.effort), Math.ceil(FAR * this.effort)];
    if (pool.length <= near + far) return pool;
    const importance = this.models.importance(this.axes);
    const centre = this.space.pointOf(base.genome).features;
    const ranked = pool
      .map((each) => ({
        each,
        distance: squaredDistance(this.space.pointOf(each.genome).features, centre, importance),
      }))
      .sort((a, b) => a.distance - b.distance)
      .map(({ each }) => each);
    const rest = ranked.splice(near);
    const drawn = Array.from({ length: far }, (_, i) =>
      at(rest, Math.floor(((i + random.float()) * rest.length) / far)),
    );
    return [...ranked, ...new Set(drawn)];
  }

  /** A model of each constraint that was broken here, and of failure if the evaluator failed here. */
  private limitsAmong(known: readonly Observation[]): Model[] {
    const limits = [...(at(known, 0).outputs ?? []).keys()].slice(this.axes.length);
    const broken = limits.filter((limit) => known.some(({ outputs }) => outputs && at(outputs, limit) < 0));
    return broken.flatMap((limit) => this.models.of(limit, known, []) ?? []);
  }

  /** The points to beat, among them those of other islands, and the difference that counts as 1 in each objective. */
  private standings(
    { front, gain }: Inquiry,
    known: readonly Observation[],
    objectives: readonly Model[],
  ): { members: Member[]; units: number[] } {
    const { axes } = this;
    const valid = known.flatMap(({ genome, outputs }) =>
      outputs?.slice(axes.length).every((room) => room >= 0) ? [{ genome, scores: outputs.slice(0, axes.length) }] : [],
    );
    const leaders = (members: readonly Member[]): Member[] => nonDominated(members, ({ scores }) => scores, 0);
    const elites = thinned(front, MAX_RIVALS).map(({ genome, scores }) => {
      return { genome, scores: scores.map((score, axis) => score - at(gain, axis)) };
    });
    const measured = [...elites, ...leaders(valid)];
    const units = axes.map((axis) => unitOf(measured, valid, axis));
    const isNoisy = objectives.some(({ process, warp }, axis) => {
      return process.noise * warp.width > NOISE_THRESHOLD * at(units, axis);
    });
    if (!(this.noisy || isNoisy)) return { members: measured, units };
    const smoothed = [...thinned(elites, POOL_FRONT), ...valid].map(({ genome }) => {
      return { genome, scores: objectives.map((model) => expected(model, this.space.pointOf(genome).features)) };
    });
    return { members: leaders(smoothed), units };
  }
}

function expected({ process, warp }: Model, point: Float64Array): number {
  return warp.undo(process.mean(point));
}

/** The front's extent. While the front is small, the spread of the better half of the evaluations stands in. */
function unitOf(front: readonly Member[], evaluated: readonly Member[], axis: number): number {
  const reached = front.map(({ scores }) => at(scores, axis));
  const all = [...evaluated.map(({ scores }) => at(scores, axis)), ...reached.slice(0, 1)];
  if (all.length === 0) return 1;
  const best = Math.max(...reached);
  return best - Math.min(...reached, median(all)) || best - Math.min(...all) || Math.abs(best) || 1;
}
