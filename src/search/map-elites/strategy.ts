import { Archive } from "../archive/archive";
import type { Island } from "../archive/island";
import { at } from "../arrays";
import { Random } from "../random";
import type { SearchSettings } from "../settings";
import type { Answer, Question, SearchHistory, Strategy, Told } from "../strategy";
import type { Candidate, Outcome, Plan } from "../trial";
import { GeneVariation } from "./gene-variation";
import { type DisplacedMember, Grafts } from "./grafts";
import { type OperatorArm, OperatorArms } from "./operator-arms";
import { sampleBase, sampleInspirations } from "./sampling";

const WARM_UP = "warm-up";
const GRAFT = "graft";
const ALONE = { inspirations: [], donorIsland: null, migrant: null } as const;

/** An island, and the jobs that were planned for it. */
interface Lane {
  readonly island: Island;
  readonly grafts: Grafts;
  /** Neither grafts nor the user's commits count: they take no inspirations and are no warm-up. */
  jobs: number;
  geneWarmUps: number;
  untold: number;
}

interface Saved {
  readonly arms?: readonly OperatorArm[];
  readonly displaced?: readonly DisplacedMember[];
}

/** Takes the islands in turn, and in each varies an elite or grafts an improving step onto the front. */
export class MapElites implements Strategy {
  private readonly lanes: readonly Lane[];
  private readonly genes: GeneVariation | null;
  private readonly arms: OperatorArms;
  private readonly root: Candidate;
  private readonly untold = new Map<number, Plan>();
  private plannedJobs = 0;
  private ideas = 0;

  static restore(settings: SearchSettings, history: SearchHistory): MapElites {
    const strategy = new MapElites(settings, Archive.restore(settings, history), history);
    for (const { ordinal, plan, outcome } of history.trials) {
      strategy.adopt(ordinal, plan);
      if (outcome) strategy.noteOutcome(ordinal, plan, outcome, []);
    }
    const { displaced = [] } = history.saved as Saved;
    for (const { grafts } of strategy.lanes) grafts.restore(displaced);
    return strategy;
  }

  private constructor(
    private readonly settings: SearchSettings,
    private readonly archive: Archive,
    history: SearchHistory,
  ) {
    const { arms = [] } = history.saved as Saved;
    this.root = history.root;
    this.genes = settings.genes.length > 0 ? new GeneVariation(settings, history.root, history.noisy) : null;
    this.arms = new OperatorArms([...new Set(this.operators())], arms);
    this.lanes = this.archive.islands.map((island) => {
      return { island, grafts: new Grafts(history.root, settings.archive.epsilon), jobs: 0, geneWarmUps: 0, untold: 0 };
    });
  }

  ask(question: Question): Answer {
    const plan = this.propose(question);
    if (!plan) return this.untold.size > 0 ? "wait" : "done";
    this.adopt(question.ordinal, plan);
    return plan;
  }

  adopt(ordinal: number, plan: Plan): void {
    const { variation } = plan;
    this.plannedJobs = ordinal + 1;
    this.untold.set(ordinal, plan);
    this.genes?.notePlanned(ordinal, plan);
    if (variation.kind === "agent" && variation.idea !== null) this.ideas++;
    const lane = this.laneOf(plan);
    if (!lane) return;
    lane.untold++;
    lane.grafts.notePlanned(plan);
    if (variation.kind === "agent" || variation.kind === "genes") lane.jobs++;
    if (variation.kind === "genes" && plan.operator === WARM_UP) lane.geneWarmUps++;
  }

  tell(ordinal: number, outcome: Outcome): Told {
    const plan = this.untold.get(ordinal);
    if (!plan) throw new RangeError(`Job ${ordinal} was not planned, or was told before`);
    this.noteOutcome(ordinal, plan, outcome, this.laneOf(plan)?.island.front ?? []);
    const told = this.archive.tell(plan, outcome);
    this.arms.reward(plan.operator, told.improved);
    if (!this.warmUpRanDry()) return told;
    const changes = [...told.changes, ...this.archive.fitEarly()];
    const admitted = outcome.valid && (this.laneOf(plan)?.island.grid.has(outcome.candidate.commit) ?? false);
    return { ...told, admitted, changes };
  }

  save(): Record<string, unknown> {
    return { arms: this.arms.save(), displaced: this.lanes.flatMap(({ grafts }) => grafts.save()) } satisfies Saved;
  }

  private noteOutcome(ordinal: number, plan: Plan, outcome: Outcome, formerFront: readonly Candidate[]): void {
    this.untold.delete(ordinal);
    this.genes?.noteOutcome(ordinal, outcome);
    const lane = this.laneOf(plan);
    if (!lane) return;
    lane.untold--;
    lane.grafts.noteOutcome(ordinal, plan, outcome, formerFront);
  }

  /** The space of genes is smaller than the warm-up, so no job is left to bring about the first fit. */
  private warmUpRanDry(): boolean {
    if (this.untold.size > 0 || this.lanes.every(({ island }) => island.fitted)) return false;
    return this.propose({ ordinal: this.plannedJobs, finishing: false }) === null;
  }

  /** Changes nothing. Null when no job can be planned now. */
  private propose({ ordinal, finishing }: Question): Plan | null {
    const random = new Random(this.settings.seed, "job", ordinal);
    const turn = ordinal % this.lanes.length;
    const lanes = [...this.lanes.slice(turn), ...this.lanes.slice(0, turn)];
    if (!finishing) {
      const cold = lanes.find((lane) => this.needsWarmUp(lane));
      if (cold) return this.warmUp(cold, random);
      if (!lanes.every(({ island }) => island.ready)) return null;
    }
    for (const lane of lanes) {
      const plan = this.graft(lane, random) ?? (finishing ? null : this.vary(lane, random));
      if (plan) return plan;
    }
    return null;
  }

  /** After its warm-up, an island without an elite gets one probe at a time. */
  private needsWarmUp({ island, jobs, untold }: Lane): boolean {
    return jobs < this.settings.archive.warmupJobs || (!island.ready && untold === 0);
  }

  /** Agents and genes take turns, and so do the agents among themselves. */
  private warmUp({ island, jobs, geneWarmUps }: Lane, random: Random): Plan | null {
    const { agents } = this.settings;
    const start = { ...ALONE, island: island.id, base: this.root.commit };
    const genome = agents.length === 0 || jobs % 2 === 1 ? this.genes?.warmUp(island.id, geneWarmUps, random) : null;
    if (genome) return { ...start, operator: WARM_UP, variation: { kind: "genes", genome } };
    return agents.length > 0 ? { ...start, ...this.agentJob(at(agents, this.ideas % agents.length), this.root) } : null;
  }

  private graft({ island, grafts }: Lane, random: Random): Plan | null {
    const graft = grafts.next(island.front, random);
    return graft && { ...ALONE, island: island.id, operator: GRAFT, ...graft };
  }

  private vary({ island, jobs }: Lane, random: Random): Plan | null {
    const { agents, archive, inspirations: slots, migrationIntervalJobs } = this.settings;
    const elite = sampleBase(island.grid, archive, random);
    const base = island.candidateOf(elite);
    const migrationIsDue = slots > 0 && migrationIntervalJobs > 0 && (jobs + 1) % migrationIntervalJobs === 0;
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
    const operator = this.arms.choose(this.operators(), random);
    if (agents.includes(operator)) return { ...start, ...this.agentJob(operator, base) };
    const genome = this.genes?.vary({ operator, base, inspirations, front: island.front, random });
    if (genome) return { ...start, operator, variation: { kind: "genes", genome } };
    return agents.length > 0 ? { ...start, ...this.agentJob(this.arms.choose(agents, random), base) } : null;
  }

  private agentJob(agent: string, base: Candidate): Pick<Plan, "operator" | "variation"> {
    const idea = base.commit === this.root.commit ? this.ideas : null;
    return { operator: agent, variation: { kind: "agent", agent, idea } };
  }

  private operators(): string[] {
    return [...this.settings.agents, ...(this.genes?.operators ?? [])];
  }

  /** Undefined for an island that has left the config. */
  private laneOf(plan: Plan): Lane | undefined {
    return this.lanes.find(({ island }) => island.id === plan.island);
  }
}

function commitsOf(candidates: readonly Candidate[]): string[] {
  return candidates.map(({ commit }) => commit);
}
