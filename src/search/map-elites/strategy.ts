import { Archive } from "../archive/archive";
import type { Island } from "../archive/island";
import type { ArchiveChange } from "../archive/island-state";
import { at } from "../arrays";
import { Spending } from "../operators/allowance";
import { CHALLENGE, dueChallenge } from "../operators/challenge";
import { OperatorChoice, type OperatorCounts } from "../operators/choice";
import { dueMend, MEND } from "../operators/mend";
import { makesAnEdit, replacesLeader } from "../operators/merge";
import type { Operator } from "../operators/operator";
import { createOperators } from "../operators/operators";
import { traitsOf } from "../operators/traits";
import { Random } from "../random";
import type { SearchSettings } from "../settings";
import type { Standings } from "../standings/standings";
import type { Answer, Question, SearchHistory, Strategy, Told } from "../strategy";
import type { Candidate, Outcome, Plan, Variation } from "../trial";
import { chosenBase } from "./chosen-bases";
import { sampleBase, sampleInspirations } from "./sampling";

const ALONE = { inspirations: [], donorIsland: null, migrant: null } as const;
/** With so few calls left, a detour has no time to pay off, and a call on an outdated base is a large loss. */
const SCARCE_CALLS = 8;

/** An island, and how many jobs were planned for it. */
interface IslandJobs {
  readonly island: Island;
  /** Follow-ups and the user's commits do not count: they take no inspirations and are no warm-up. */
  variations: number;
  untold: number;
}

/** Takes the islands in turn. In each it follows up on what was found, or else varies an elite. */
export class MapElites implements Strategy {
  private readonly archive: Archive;
  private readonly islands: readonly IslandJobs[];
  private readonly operators: readonly Operator[];
  private readonly choice: OperatorChoice;
  private readonly spending = new Spending();
  private readonly root: Candidate;
  private readonly untold = new Map<number, Plan>();
  private standings: Standings | null = null;
  private readonly plans: Plan[] = [];

  constructor(
    private readonly settings: SearchSettings,
    history: SearchHistory,
  ) {
    this.root = history.root;
    this.archive = Archive.restore(settings, history);
    this.islands = this.archive.islands.map((island) => ({ island, variations: 0, untold: 0 }));
    this.operators = createOperators(settings, history);
    const saved = (history.saved.operators ?? []) as readonly OperatorCounts[];
    this.choice = new OperatorChoice([...new Set(this.varying().map(({ name }) => name))], saved);
    for (const { ordinal, plan, outcome } of history.trials) {
      this.adopt(ordinal, plan);
      if (outcome) this.noteOutcome(ordinal, plan, outcome);
    }
  }

  ask(question: Question): Answer {
    const plan = this.propose(question);
    if (!plan) return this.untold.size > 0 ? "wait" : "done";
    this.adopt(question.ordinal, plan);
    return plan;
  }

  adopt(ordinal: number, plan: Plan): void {
    this.plans[ordinal] = plan;
    this.untold.set(ordinal, plan);
    this.spending.notePlanned(plan);
    for (const operator of this.operators) operator.notePlanned?.(ordinal, plan);
    const jobs = this.jobsOf(plan);
    if (!jobs) return;
    jobs.untold++;
    if (traitsOf(plan).role === "variation") jobs.variations++;
  }

  replace(ordinal: number, plan: Plan): void {
    this.plans[ordinal] = plan;
    this.untold.set(ordinal, plan);
  }

  tell(ordinal: number, outcome: Outcome): Told {
    const plan = this.untold.get(ordinal);
    if (!plan) throw new RangeError(`Job ${ordinal} was not planned, or was told before`);
    this.noteOutcome(ordinal, plan, outcome);
    const told = this.archive.tell(plan, outcome);
    this.choice.reward(plan.operator, told.improved);
    if (!this.warmUpRanDry()) return told;

    const changes = [...told.changes, ...this.archive.fitEarly()];
    const admitted = outcome.valid && (this.jobsOf(plan)?.island.grid.has(outcome.candidate.commit) ?? false);
    return { ...told, admitted, changes };
  }

  revise(standings: Standings): readonly ArchiveChange[] {
    this.standings = standings;
    return this.archive.revise(standings);
  }

  save(): Record<string, unknown> {
    return { operators: this.choice.save() };
  }

  private noteOutcome(ordinal: number, plan: Plan, outcome: Outcome): void {
    this.untold.delete(ordinal);
    this.spending.noteOutcome(plan, outcome);
    for (const operator of this.operators) operator.noteOutcome?.(ordinal, outcome);
    const jobs = this.jobsOf(plan);
    if (jobs) jobs.untold--;
  }

  /** The space of genes is smaller than the warm-up, so no job is left to bring about the first fit. */
  private warmUpRanDry(): boolean {
    if (this.untold.size > 0 || this.islands.every(({ island }) => island.fitted)) return false;
    return this.propose({ ordinal: this.plans.length, finishing: false }) === null;
  }

  /** Changes nothing. Null when no job can be planned now. */
  private propose(question: Question): Plan | null {
    const { ordinal, finishing, jobsLeft } = question;
    const random = new Random(this.settings.seed, "job", ordinal);
    const turn = ordinal % this.islands.length;
    const inTurn = [...this.islands.slice(turn), ...this.islands.slice(0, turn)];
    if (!finishing) {
      const cold = inTurn.find((jobs) => this.needsWarmUp(jobs));
      if (cold) return this.warmUp(cold, question, random);
      if (!inTurn.every(({ island }) => island.ready)) return null;
    }
    // The run's last job is kept for the result, which is not known before every other has ended.
    const hasFollowUps = this.settings.agents.length > 0 || this.standings?.isNoisy;
    if (hasFollowUps && jobsLeft === 1 && this.untold.size > 0) return null;
    const { standings, plans } = this;
    const open = [...this.untold.values()];
    const isMending = open.some(({ operator }) => operator === MEND);
    const mend = standings && !finishing && !isMending && dueMend(standings, plans);
    if (mend && this.hasRoomFor(mend.variation, question)) return mend;
    const challenge = standings && jobsLeft !== 1 && !isMending && dueChallenge({ standings, plans, open }, question);
    if (challenge) return { ...ALONE, island: at(inTurn, 0).island.id, operator: CHALLENGE, ...challenge };
    const mayVary = !finishing && !this.awaitsBetterBase(question);
    for (const jobs of inTurn) {
      const plan = this.followUp(jobs.island, question, random) ?? (mayVary ? this.vary(jobs, question, random) : null);
      if (plan) return plan;
    }
    return null;
  }

  private hasRoomFor(variation: Variation, { agentsAtOnce = Infinity }: Question): boolean {
    return variation.kind !== "agent" || [...this.untold.values()].filter(makesAnEdit).length < agentsAtOnce;
  }

  /**
   * A scarce call waits for a graft, merge or mend that is under way. Once edits have conflicted, the last call waits for all others:
   * only it can still merge their gains.
   */
  private awaitsBetterBase(question: Question): boolean {
    if (!this.areCallsScarce(question)) return false;
    const open = [...this.untold.values()];
    const mayHaveToMerge = question.callsLeft === 1 && Boolean(this.standings?.clashes.length);
    return open.some((plan) => replacesLeader(plan) || (mayHaveToMerge && makesAnEdit(plan)));
  }

  /** Whoever limits the agents trades time for calls. With genes, most jobs are no calls. */
  private areCallsScarce({ callsLeft = Infinity, agentsAtOnce }: Question): boolean {
    return (callsLeft <= SCARCE_CALLS || agentsAtOnce !== undefined) && this.settings.genes.length === 0;
  }

  /** After its warm-up, an island without an elite gets one more such job at a time. */
  private needsWarmUp({ island, variations, untold }: IslandJobs): boolean {
    return variations < this.settings.archive.warmupJobs || (!island.ready && untold === 0);
  }

  /** The agents are listed first, so every other job asks the operators from the end: agents and genes take turns. */
  private warmUp({ island, variations }: IslandJobs, question: Question, random: Random): Plan | null {
    for (const operator of variations % 2 === 0 ? this.operators : this.operators.toReversed()) {
      const variation = operator.warmUp?.({ island, random });
      if (variation && this.hasRoomFor(variation, question))
        return { ...ALONE, island: island.id, base: this.root.commit, operator: operator.name, variation };
    }
    return null;
  }

  private followUp(island: Island, question: Question, random: Random): Plan | null {
    const { standings } = this;
    if (!standings) return null;
    const open = [...this.untold.values()];
    const allowance = this.spending.allowance(question, standings.isNoisy, open);
    if (allowance.jobs <= 0) return null;
    const front = allowance.isEnding ? standings.front() : island.front;
    const turn = {
      island,
      random,
      standings,
      front,
      allowance,
      plans: this.plans,
      open,
      callsLeft: question.callsLeft,
    };
    const isClosing = allowance.isEnding && this.untold.size === 0;
    for (const step of isClosing ? (["followUp", "close"] as const) : (["followUp"] as const)) {
      for (const operator of this.operators) {
        const followUp = operator[step]?.(turn);
        if (followUp && this.hasRoomFor(followUp.variation, question))
          return { ...ALONE, island: island.id, operator: operator.name, ...followUp };
      }
    }
    return null;
  }

  private vary({ island, variations }: IslandJobs, question: Question, random: Random): Plan | null {
    const { archive, inspirations: slots, migrationIntervalJobs } = this.settings;
    const sampling = this.areCallsScarce(question) && archive.exploit > 0 ? { ...archive, exploit: 1 } : archive;
    const elite = sampleBase(island.grid, sampling, random, this.combinationsOn(island));
    const base = (this.standings && chosenBase(this.standings, this.plans)) ?? island.candidateOf(elite);

    const migrationIsDue = slots > 0 && migrationIntervalJobs > 0 && (variations + 1) % migrationIntervalJobs === 0;
    const migration = migrationIsDue ? this.archive.pickMigrant(island.id, [base.commit], random) : null;
    const migrants = migration ? [migration.migrant] : [];
    const wanted = { cell: elite.cell, count: slots - migrants.length, taken: commitsOf([base, ...migrants]) };
    const neighbours = sampleInspirations(island.grid, archive, wanted, random);
    const inspirations = [...migrants, ...neighbours.map((neighbour) => island.candidateOf(neighbour))];
    const start = {
      island: island.id,
      base: base.commit,
      inspirations: commitsOf(inspirations),
      donorIsland: migration?.donorIsland ?? null,
      migrant: migration?.migrant.commit ?? null,
    };

    // An operator that has nothing left to try on this base passes its turn on.
    for (let left = this.varying(); left.length > 0; ) {
      const operator = this.choice.choose(
        left.map(({ name }) => name),
        random,
      );
      const variation = left.find(({ name }) => name === operator)?.vary?.({ island, random }, { base, inspirations });
      if (variation && this.hasRoomFor(variation, question)) return { ...start, operator, variation };
      left = left.filter(({ name }) => name !== operator);
    }
    return null;
  }

  private combinationsOn(island: Island): string[] {
    if (!this.standings || this.settings.agents.length === 0) return [];
    return commitsOf(
      this.standings
        .model()
        .aims()
        .flatMap((aim) => aim.leaderOf(island.front) ?? []),
    );
  }

  private varying(): Operator[] {
    return this.operators.filter(({ vary }) => vary);
  }

  /** Undefined for an island that has left the config. */
  private jobsOf(plan: Plan): IslandJobs | undefined {
    return this.islands.find(({ island }) => island.id === plan.island);
  }
}

function commitsOf(candidates: readonly Candidate[]): string[] {
  return candidates.map(({ commit }) => commit);
}
