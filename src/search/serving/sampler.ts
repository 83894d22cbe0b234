// Chooses an arm for each request. Established arms share most of the traffic by Thompson sampling; trials, and
// established arms about which too little is known, share the capped rest.
import { drawBeta } from "../bandit";
import type { Random } from "../random";
import { type Belief, Beliefs, MIN_VALUES, type ServedArm, shareOf } from "./beliefs";
import { type Goal, leadOf, type MeanEstimate, SUCCESS } from "./goal";

/** An arm that succeeds less than this share as often as another is passed over, whatever its metrics say. */
const DEAD_SHARE = 0.25;
/** Where outcomes carry only success, rates this close are equal, and the arm that the search prefers wins. */
const EQUAL_SHARE = 0.97;
/** The fresh outcomes that an established arm should have, and that a trial needs to become one. */
const ENOUGH_OUTCOMES = 10;
/** With no share for trials, established arms are still checked with this one. */
const CHECK_SHARE = 0.05;
/** In standard errors. */
const CLEARLY_WORSE = 2.5;
const CLEARLY_BETTER = 3;
/** A trial that is not ahead makes room for a waiting one after so many outcomes, and any after ten times as many. */
const TURN_OUTCOMES = 20;
/** Trials pause as long as it takes to keep the traffic within this share of the root's merit. */
const MAX_LOSS_SHARE = 0.03;
const MAX_PAUSE_REQUESTS = 500;

export type TrialFinding = "better" | "worse" | "undecided";

export class Sampler {
  /** In the order of the arms, which is the search's order of preference. */
  beliefs: readonly Belief[] = [];
  private readonly source: Beliefs;
  private readonly share: number;
  private readonly isGoalSuccess: boolean;
  private explored: readonly Belief[] = [];
  private contenders: readonly Belief[] = [];
  /** Whether arms are compared by the objective, and not by success. */
  private usesMerit = false;
  /** Each request earns the share, and each request to a trial spends 1. */
  private credit = 0;

  constructor(
    goal: Goal,
    trialShare: number,
    private readonly random: Random,
  ) {
    this.source = new Beliefs(goal);
    this.share = trialShare || CHECK_SHARE;
    this.isGoalSuccess = goal.merit.terms.every(({ metric, factor }) => metric === SUCCESS && factor > 0);
  }

  /** Call it when the arms or their outcomes have changed. */
  update(arms: readonly ServedArm[], tick: number, isExact: boolean): void {
    this.beliefs = this.source.about(arms, tick, isExact);
    const established = this.beliefs.filter(({ arm }) => !arm.isTrial);
    const keeping = established.filter(({ limits }) => limits !== "broken");
    this.contenders = keeping.length > 0 ? keeping : established;
    this.usesMerit = !this.isGoalSuccess && established.some(({ merit }) => merit !== null);
    // Without any outcome the first arm has the main traffic, and needs no share of the rest.
    this.explored = this.beliefs.filter(
      ({ arm, fresh }, index) => arm.isTrial || (fresh < ENOUGH_OUTCOMES && (index > 0 || tick > 0)),
    );
  }

  /** Null while there is no established arm. */
  choose(): ServedArm | null {
    this.credit = Math.min(2, this.credit + this.share);
    // A coin keeps trials from falling on every fifth request, which may always be the same kind of request.
    if (this.explored.length > 0 && this.credit >= 1 && (this.credit >= 2 || this.random.chance(0.5))) {
      this.credit--;
      return this.random.pick(this.explored).arm;
    }
    return this.draw()?.arm ?? null;
  }

  /** The established arms, the one that is most surely good first. */
  ranking(): Belief[] {
    const bestRate = Math.max(...this.contenders.map((belief) => lowerBound(rateOf(belief))));
    const isFit = (belief: Belief): number =>
      Number(this.contenders.includes(belief) && rateOf(belief).mean >= DEAD_SHARE * bestRate);
    const worth = (belief: Belief): number => {
      const estimate = this.estimateOf(belief);
      return estimate ? lowerBound(estimate) : -Number.MAX_VALUE;
    };
    return this.beliefs.filter(({ arm }) => !arm.isTrial).sort((a, b) => isFit(b) - isFit(a) || worth(b) - worth(a));
  }

  /** Null while the trial should go on. "undecided" asks it to make room, if another is waiting. */
  judge(trial: Belief, leader: Belief): TrialFinding | null {
    if (trial.fresh < MIN_VALUES) return null;
    if (trial.limits === "broken" || isDeadBeside(trial, leader)) return "worse";
    const [own, other] = [this.estimateOf(trial), this.estimateOf(leader)];
    const lead = own && other && leader.fresh >= MIN_VALUES ? leadOf(own, other) : 0;
    const isLeaderUnfit = leader.limits === "broken" || isDeadBeside(leader, trial);
    if (!isLeaderUnfit && lead < -CLEARLY_WORSE) return "worse";
    if (trial.fresh >= ENOUGH_OUTCOMES && trial.limits === "kept" && (isLeaderUnfit || lead > CLEARLY_BETTER))
      return "better";
    return trial.fresh >= (lead > 1 ? 10 : 1) * TURN_OUTCOMES ? "undecided" : null;
  }

  /** Pauses the trials until the leader has made up for what this one cost. */
  charge(trial: Belief, leader: Belief): void {
    const [own, best] = [this.estimateOf(trial), this.estimateOf(leader)];
    const root = this.estimateOf(this.beliefs.find(({ arm }) => arm.isRoot) ?? leader) ?? best;
    if (!own || !best || !root || own.mean >= best.mean) return;
    const allowance = MAX_LOSS_SHARE * Math.abs(root.mean) + Math.max(0, best.mean - root.mean);
    const requests = (trial.fresh * (best.mean - own.mean)) / allowance - trial.fresh / this.share;
    this.credit -= this.share * Math.min(MAX_PAUSE_REQUESTS, Math.max(0, requests));
  }

  private estimateOf(belief: Belief): MeanEstimate | null {
    return this.usesMerit ? belief.merit : rateOf(belief);
  }

  private draw(): Belief | undefined {
    const { contenders, random } = this;
    if (contenders.length < 2 || contenders.every(({ arm }) => arm.recent.length === 0)) return contenders[0];
    const rates = contenders.map(({ successes, failures }) => drawBeta(successes + 1, failures + 1, random));
    const floor = Math.max(...rates) * (this.usesMerit ? DEAD_SHARE : this.isGoalSuccess ? 1 : EQUAL_SHARE);
    const alive = contenders.filter((_, index) => (rates[index] ?? 0) >= floor);
    let [chosen, highest] = [alive[0], -Infinity];
    if (!this.usesMerit) return chosen;
    for (const belief of alive) {
      const merit = belief.merit ? belief.merit.mean + belief.merit.error * random.normal() : -Infinity;
      if (merit > highest) [chosen, highest] = [belief, merit];
    }
    return chosen;
  }
}

function rateOf({ successes, failures }: Belief): MeanEstimate {
  return shareOf(successes, successes + failures);
}

function lowerBound({ mean, error }: MeanEstimate): number {
  return mean - 2 * error;
}

function isDeadBeside(belief: Belief, other: Belief): boolean {
  const [own, theirs] = [rateOf(belief), rateOf(other)];
  return own.mean < DEAD_SHARE * theirs.mean && leadOf(theirs, own) > CLEARLY_WORSE;
}
