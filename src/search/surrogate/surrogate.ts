import { at, clamp, thinned } from "../arrays";
import { genomeKey } from "../genes/encode";
import { leafGenes } from "../genes/leaves";
import type { GeneRules } from "../genes/rules";
import type { Genome } from "../genes/types";
import { reachAmong } from "../genes/warm-up";
import type { Random } from "../random";
import type { SearchSettings } from "../settings";
import type { Candidate } from "../trial";
import { Acquisition } from "./acquisition";
import { bestChild } from "./climb";
import { squaredDistance } from "./kernel";
import { expected, MIN_OBSERVATIONS, type Model, Models } from "./models";
import type { Code, Observation, Observations } from "./observations";
import { type Point, PointSpace } from "./points";
import { targetsOf } from "./targets";

/** Beyond this many features, a model of a few dozen evaluations knows nothing and costs much. */
const MAX_FEATURES = 512;
/** With more features times outputs than this, a proposal does less, so that it takes no longer. */
const FULL_EFFORT_SIZE = 150;
/** What a model costs whatever its features, in features. */
const MODEL_SIZE = 30;
/** A model learns from the evaluations nearest the base, and from some of the others. */
const NEAR = 56;
const FAR = 24;
/** They are chosen among this many of the latest, and this many of the front. */
const POOL_LATEST = 512;
const POOL_FRONT = 64;
const MAX_RIVALS = 512;
const MAX_PENDING = 32;
/**
 * The share of proposals that add a random multiple of the uncertainty to their predictions. It falls in long runs: a
 * model sees only some evaluations, so much of its uncertainty is then about places that were already tried.
 */
const EXPLORING_SHARE = { first: 0.7, last: 0.25 };
const MEAN_OPTIMISM = { early: 1.7, later: 1.1 };
/** Before this many evaluations a model knows little of far places, so children stay within reach of their base. */
const EARLY_EVALUATIONS = 64;
/** The other proposals subtract this many deviations, since the highest of many predictions tends to be too high. */
const CAUTION = 0.6;
/** The share of proposals rated by volume, not by lead. Each of the two fills some shapes of front badly. */
const VOLUME_SHARE = 0.5;
/** The share of proposals that ignore the ceilings, in case a supposed ceiling is only a plateau. */
const DOUBTING_SHARE = 0.1;
/**
 * The share of exploring proposals that make the best of one value of a choice. A value that needs other genes to
 * change with it looks poor in every single step, and would not be tried again.
 */
const PINNED_SHARE = 0.5;

export interface ProposalRequest {
  readonly base: Candidate;
  readonly inspirations: readonly Candidate[];
  readonly front: readonly Candidate[];
  /** The base's. */
  readonly code: Code;
  readonly random: Random;
}

/** Breeds many children on models of the evaluator, so that only the most promising is really evaluated. */
export class Surrogate {
  private readonly space: PointSpace;
  private readonly models: Models;
  private readonly axes: readonly number[];
  private readonly effort: number;
  private readonly reach: number;

  constructor(
    settings: SearchSettings,
    private readonly rules: GeneRules,
    private readonly observations: Observations,
    private readonly noisy: boolean,
  ) {
    this.space = new PointSpace(settings.genes);
    this.reach = reachAmong(leafGenes(settings.genes));
    this.models = new Models(this.space, observations, noisy);
    this.axes = settings.objectives.map((_, axis) => axis);
    const outputs = this.axes.length + settings.constraints.length;
    this.effort = Math.min(1, Math.sqrt(FULL_EFFORT_SIZE / ((this.space.featureCount + MODEL_SIZE) * outputs)));
  }

  get isEarly(): boolean {
    return this.observations.settled < EARLY_EVALUATIONS;
  }

  /** Null when there is too little to go on, or when every child that it bred had been tried. */
  propose(request: ProposalRequest): Genome | null {
    const { space, rules, effort } = this;
    const { base, inspirations, code, random } = request;
    if (this.observations.settled < MIN_OBSERVATIONS || space.featureCount > MAX_FEATURES) return null;
    const known = this.around(request);
    const inFlight = this.observations.inFlight.slice(-Math.ceil(MAX_PENDING * effort));
    const pending = inFlight.map(({ genome }) => space.pointOf(genome).features);
    const objectives = this.models.of(this.axes, known, pending);
    if (objectives.length < this.axes.length) return null;
    const limits = this.limitsAmong(known);

    const front = thinned(request.front, MAX_RIVALS).map(({ ordinal, genome, scores }) => ({
      genome,
      scores: scores.map((score, axis) => score - at(code.gain, axis)),
      sharesCode: this.observations.of(ordinal)?.code === code,
    }));
    const targets = targetsOf({ space, objectives, front, known, code, noisy: this.noisy });
    const { members, units } = targets;
    const ceilings = random.chance(DOUBTING_SHARE) ? [] : targets.ceilings;
    const likelyValid = pending.filter((point, index) => {
      return at(inFlight, index).code === code && limits.every((limit) => expected(limit, point) >= 0);
    });
    const rivals = [
      ...members.map(({ scores }) => scores),
      ...likelyValid.map((point) => objectives.map((model) => expected(model, point))),
    ];
    const coverage = Math.sqrt((NEAR + FAR) / this.observations.settled);
    const explores = random.chance(
      clamp(coverage * EXPLORING_SHARE.first, EXPLORING_SHARE.last, EXPLORING_SHARE.first),
    );
    const optimism = explores
      ? -MEAN_OPTIMISM[this.isEarly ? "early" : "later"] * Math.log(1 - random.float())
      : -CAUTION;
    const measure = random.chance(VOLUME_SHARE) ? "volume" : "lead";
    const mates = [base, ...inspirations, ...members];
    const genomeOf = (point: Point): Genome => rules.normalised(space.genomeOf(point, base.genome));
    const isOpen = (genome: Genome): boolean => rules.broken(genome).length === 0 && !code.tried.has(genomeKey(genome));
    const isPinned = explores && space.hasChoices && random.chance(PINNED_SHARE);
    const child = bestChild({
      space,
      acquisition: new Acquisition({ objectives, limits, rivals, units, ceilings, measure, optimism }),
      base: space.pointOf(base.genome),
      pickMate: () => space.pointOf(random.pick(mates).genome),
      normalised: (point) => (rules.hasConditions ? space.pointOf(genomeOf(point)) : point),
      isOpen: (point) => isOpen(genomeOf(point)),
      pin: isPinned ? space.drawPin(this.models.importance(this.axes), random) : null,
      reach: this.isEarly ? this.reach : 1,
      effort,
      random,
    });
    return child && genomeOf(child);
  }

  /** The evaluations to learn from: the nearest, and a fresh sample of the rest, so that none is ignored for long. */
  private around({ base, front, random }: ProposalRequest): Observation[] {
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
    return this.models.of(broken, known, []);
  }
}
