import { sum } from "../arrays";
import { genomeKey } from "../genes/encode";
import type { Genome } from "../genes/types";
import { metricOf, toScores, violation } from "../objectives";
import type { SearchSettings } from "../settings";
import type { SearchHistory } from "../strategy";
import { type Outcome, type Plan, ROOT_ORDINAL } from "../trial";
import type { Member } from "./saved";

/** What is known of a trial that was told. */
export interface Result {
  readonly ordinal: number;
  readonly genome: Genome;
  /** Null unless it is a valid candidate. */
  readonly commit: string | null;
  /** Null when it failed. */
  readonly scores: readonly number[] | null;
  /** How far it lies outside the constraints; infinite when it was not even measured. */
  readonly violation: number;
}

export type Measured = Result & { readonly scores: readonly number[] };

export function isMeasured(result: Result): result is Measured {
  return result.scores !== null;
}

/** The trials of all islands by ordinal and by genome, so that no genome becomes a job twice. */
export class Ledger {
  private readonly plans = new Map<number, Plan>();
  private readonly results = new Map<number, Result>();
  private readonly ordinalsByGenome = new Map<string, number>();
  private readonly keys = new WeakMap<Genome, string>();
  private readonly jobsByIsland = new Map<string, number>();
  private readonly addedOrdinals: number[] = [];

  constructor(
    private readonly settings: SearchSettings,
    { root, rootIsValid, trials }: Pick<SearchHistory, "root" | "rootIsValid" | "trials">,
  ) {
    this.ordinalsByGenome.set(this.keyOf(root.genome), ROOT_ORDINAL);
    const outcome: Outcome = rootIsValid
      ? { valid: true, candidate: root }
      : { valid: false, reason: "constraint", metrics: root.metrics };
    this.results.set(ROOT_ORDINAL, this.toResult(ROOT_ORDINAL, root.genome, outcome));
    for (const trial of trials) {
      this.notePlan(trial.ordinal, trial.plan);
      if (trial.outcome) this.noteOutcome(trial.ordinal, trial.outcome);
    }
  }

  get untold(): number {
    // The root has a result but no plan.
    return this.plans.size - (this.results.size - 1);
  }

  jobsOf(island: string): number {
    return this.jobsByIsland.get(island) ?? 0;
  }

  notePlan(ordinal: number, plan: Plan): void {
    this.plans.set(ordinal, plan);
    this.jobsByIsland.set(plan.island, this.jobsOf(plan.island) + 1);
    if (plan.generation === undefined) this.addedOrdinals.push(ordinal);
    if (plan.variation.kind !== "genes") return;
    const key = this.keyOf(plan.variation.genome);
    if (!this.ordinalsByGenome.has(key)) this.ordinalsByGenome.set(key, ordinal);
  }

  noteOutcome(ordinal: number, outcome: Outcome): void {
    const { variation } = this.planOf(ordinal);
    const genome = variation.kind === "genes" ? variation.genome : outcome.valid ? outcome.candidate.genome : [];
    this.results.set(ordinal, this.toResult(ordinal, genome, outcome));
  }

  planOf(ordinal: number): Plan {
    const plan = this.plans.get(ordinal);
    if (!plan) throw new RangeError(`Job ${ordinal} was not planned`);
    return plan;
  }

  resultAt(ordinal: number): Result {
    const result = this.results.get(ordinal);
    if (!result) throw new RangeError(`Job ${ordinal} was not told`);
    return result;
  }

  /** The trial that measures a member, told or not; undefined while it needs a job. */
  trialOf(member: Member): number | undefined {
    return member.ordinal ?? this.ordinalsByGenome.get(this.keyOf(member.genome));
  }

  resultOf(member: Member): Result | undefined {
    const ordinal = this.trialOf(member);
    return ordinal === undefined ? undefined : this.results.get(ordinal);
  }

  /** The root and an island's told trials. */
  resultsOn(island: string): Result[] {
    return [...this.results.values()]
      .filter(({ ordinal }) => ordinal === ROOT_ORDINAL || this.planOf(ordinal).island === island)
      .sort((a, b) => a.ordinal - b.ordinal);
  }

  /** The island's valid jobs that were added from outside and not bred, such as the user's own commits. */
  addedOn(island: string): Result[] {
    return this.addedOrdinals
      .filter((ordinal) => this.planOf(ordinal).island === island)
      .flatMap((ordinal) => this.results.get(ordinal) ?? [])
      .filter(({ commit }) => commit !== null);
  }

  keyOf(genome: Genome): string {
    const key = this.keys.get(genome) ?? genomeKey(genome);
    this.keys.set(genome, key);
    return key;
  }

  private toResult(ordinal: number, genome: Genome, outcome: Outcome): Result {
    if (outcome.valid) {
      return { ordinal, genome, commit: outcome.candidate.commit, scores: outcome.candidate.scores, violation: 0 };
    }
    const { objectives, constraints } = this.settings;
    const metrics = outcome.metrics ?? {};
    const excess = sum(
      constraints.map((constraint) => {
        const value = metricOf(metrics, constraint.name);
        return value === undefined ? Infinity : violation(constraint, value);
      }),
    );
    // A job that made the same files as an earlier one is refused, but carries that job's metrics, so it can be ranked.
    const isTwin = outcome.reason === "duplicate" || outcome.reason === "no-change";
    if (isTwin && excess === 0 && objectives.every(({ name }) => metricOf(metrics, name) !== undefined)) {
      return { ordinal, genome, commit: null, scores: toScores(objectives, metrics), violation: 0 };
    }
    return { ordinal, genome, commit: null, scores: null, violation: excess || Infinity };
  }
}
