import { randomInt } from "node:crypto";
import type { ArmView } from "../contract";
import { type Direction, type Goal, type Metrics, Random, Sampler, type ServedArm, SUCCESS } from "../search";
import { type ArmsJournal, type Entry, findArm, type Lineup, type Offer, type StoredArm } from "../store";
import { toArmView } from "../views";
import { printDecision, readDecision } from "./decisions";

/** Numbers for decisions are reserved this many at a time, and again when half of them are used. */
const SERIALS_PER_BLOCK = 2 ** 32;

export interface Selection {
  readonly decision: string;
  readonly arm: Offer;
  readonly isTrial: boolean;
}

export interface Outcome {
  readonly success?: boolean | undefined;
  readonly metrics: Metrics;
  readonly timeMs: number;
}

/** "expired" is a decision so old that the journal no longer knows its arm, or whether it had an outcome. */
export type Receipt = "recorded" | "duplicate" | "unknown" | "expired";

/** How an experiment is served. It changes with its config and with each evolution. */
export interface Policy {
  readonly goal: Goal;
  readonly root: string | null;
  readonly maxArms: number;
  readonly trialShare: number;
  /** The metrics that follow from an arm's configuration alone. */
  knownMetrics(arm: Offer): Metrics;
}

/** The places for established arms. The rest are for trials. */
export function establishedPlaces(maxArms: number): number {
  return Math.min(maxArms - 1, Math.max(3, Math.ceil(maxArms / 2)));
}

/** Hands out an experiment's arms, counts each decision's outcome once, and moves trials in and out as outcomes come. */
export class Arms {
  private nextSerial: number;
  private unsavedSelections = new Map<string, number>();
  private sampler: Sampler;
  private known = new WeakMap<Offer, Metrics>();

  private constructor(
    private readonly experiment: string,
    readonly journal: ArmsJournal,
    private policy: Policy,
    private readonly random: Random,
  ) {
    this.nextSerial = journal.pool.reservedSerials;
    this.sampler = new Sampler(policy.goal, policy.trialShare, random);
    this.updateSampler();
  }

  static async open(
    experiment: string,
    journal: ArmsJournal,
    policy: Policy,
    random: Random = new Random(randomInt(2 ** 47)),
  ): Promise<Arms> {
    const arms = new Arms(experiment, journal, policy, random);
    await arms.save();
    return arms;
  }

  list(direction: Direction): ArmView[] {
    this.updateSampler(true);
    return this.sampler.beliefs.flatMap((belief) => {
      const arm = findArm(this.journal.pool, belief.arm.id);
      const selections = (arm?.selections ?? 0) + (this.unsavedSelections.get(belief.arm.id) ?? 0);
      return arm ? toArmView({ ...arm, selections }, belief, direction) : [];
    });
  }

  /** The established arms, the one that its outcomes speak for most first. */
  established(): Offer[] {
    return this.sampler.ranking().flatMap(({ arm }) => findArm(this.journal.pool, arm.id) ?? []);
  }

  /** Null while there is no arm. */
  select(): Selection | null {
    const { pool } = this.journal;
    const chosen = this.sampler.choose();
    const arm = chosen && findArm(pool, chosen.id);
    if (!arm) return null;
    this.unsavedSelections.set(arm.id, (this.unsavedSelections.get(arm.id) ?? 0) + 1);
    const decision = printDecision({ experiment: this.experiment, arm: arm.id, serial: this.nextSerial++ }, pool.key);
    return { arm, isTrial: arm.isTrial, decision };
  }

  /**
   * Stores what the decision did not have yet: the first value of its success and of each metric stands. "recorded"
   * and "duplicate" both come only once all of that is durable.
   */
  async record(id: string, { success, metrics, timeMs }: Outcome): Promise<Receipt> {
    const { journal } = this;
    const decision = readDecision(id, journal.pool.key);
    if (!decision) return "unknown";
    const { arm, serial } = decision;
    const had = journal.partsOf(serial);
    const news = {
      success: had?.includes(SUCCESS) ? undefined : success,
      metrics: had ? Object.fromEntries(Object.entries(metrics).filter(([name]) => !had.includes(name))) : metrics,
    };
    if (had && news.success === undefined && Object.keys(news.metrics).length === 0) {
      await journal.durable();
      return "duplicate";
    }
    if (serial <= journal.pool.forgottenSerials || !findArm(journal.pool, arm)) return "expired";
    await Promise.all([
      journal.append({ kind: "outcome", serial, arm, ...news, timeMs, ...(had && { isLate: true }) }),
      this.review(),
    ]);
    return "recorded";
  }

  async adopt(policy: Policy, lineup: Lineup | null): Promise<void> {
    const isSameGoal = JSON.stringify(policy.goal) === JSON.stringify(this.policy.goal);
    if (!isSameGoal) this.sampler = new Sampler(policy.goal, policy.trialShare, this.random);
    this.policy = policy;
    this.known = new WeakMap();
    await Promise.all([lineup && this.journal.append({ kind: "offered", ...lineup }), this.review()]);
    // An entry waits while the journal begins a segment, so the review above may have come too early.
    await this.review();
  }

  async retire(isUnwanted: (offer: Offer) => boolean): Promise<void> {
    const { active, waiting } = this.journal.pool;
    const moves = [...waiting, ...active]
      .filter(isUnwanted)
      .map(({ id }) => this.journal.append({ kind: "moved", arm: id, to: "retired" }));
    if (moves.length === 0) return;
    await Promise.all([...moves, this.review()]);
    await this.review();
  }

  /** Stores the counts of selections, and keeps numbers in reserve. Call it every second or so. */
  async save(): Promise<void> {
    const { journal, unsavedSelections } = this;
    if (journal.pool.reservedSerials - this.nextSerial < SERIALS_PER_BLOCK / 2) {
      await journal.append({ kind: "reserved", serials: this.nextSerial + SERIALS_PER_BLOCK });
    }
    if (unsavedSelections.size === 0) return;
    this.unsavedSelections = new Map();
    await journal.append({ kind: "selected", counts: Object.fromEntries(unsavedSelections) });
  }

  /** Makes the moves that are due. They take effect at once; the promise says when they are durable. */
  private review(): Promise<unknown> {
    const writes: Promise<void>[] = [];
    for (this.updateSampler(); this.journal.isReady; this.updateSampler()) {
      const move = this.nextMove();
      if (!move) break;
      writes.push(this.journal.append(move));
    }
    return Promise.all(writes);
  }

  private nextMove(): Entry | null {
    const { sampler, policy } = this;
    const { active, waiting } = this.journal.pool;
    const [next] = policy.trialShare > 0 ? waiting : [];
    const ranking = sampler.ranking();
    const [leader] = ranking;
    if (!leader) return next ? { kind: "moved", arm: next.id, to: "established" } : null;

    const hasTrials = next !== undefined || ranking.length < active.length;
    if (ranking.length > (hasTrials ? establishedPlaces(policy.maxArms) : policy.maxArms)) {
      // The root stays for as long as there is room: it is what the traffic falls back on when the service changes.
      const last = ranking.findLast((belief) => belief !== leader && !belief.arm.isRoot) ?? ranking.at(-1) ?? leader;
      return { kind: "moved", arm: last.arm.id, to: "retired" };
    }
    for (const trial of sampler.beliefs.filter(({ arm }) => arm.isTrial)) {
      const verdict = sampler.judge(trial, leader);
      if (verdict === "better") return { kind: "moved", arm: trial.arm.id, to: "established" };
      if (verdict === null || (verdict === "undecided" && !next)) continue;
      sampler.charge(trial, leader);
      return { kind: "moved", arm: trial.arm.id, to: "retired" };
    }
    return next && active.length < policy.maxArms ? { kind: "moved", arm: next.id, to: "trial" } : null;
  }

  private updateSampler(isExact = false): void {
    const { active, tick } = this.journal.pool;
    const toServed = (arm: StoredArm): ServedArm => {
      const known = this.known.get(arm) ?? this.policy.knownMetrics(arm);
      this.known.set(arm, known);
      const { id, isTrial, recent, observed } = arm;
      return { id, isTrial, recent, observed, known, isRoot: arm.commit === this.policy.root };
    };
    this.sampler.update(active.map(toServed), tick, isExact);
  }
}
