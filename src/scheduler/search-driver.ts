import type {
  Addition,
  Config,
  ExperimentFacts,
  Failure,
  Ingestion,
  JobResult,
  StoredJob,
  Suggestion,
} from "../contract";
import {
  type Answer,
  type ArchiveChange,
  at,
  createStrategy,
  dueMend,
  findImplausibleJump,
  fromScores,
  judgeMeasurement,
  NO_FACTS,
  type Outcome,
  type Plan,
  type Question,
  rebuildIslands,
  type Scores,
  type Strategy,
} from "../search";
import {
  acceptedFacts,
  type Change,
  type ExperimentStandings,
  measuredBy,
  readStandings,
  type State,
  type Store,
  toHistory,
  toOutcome,
} from "../store";
import { toStoredExperiment } from "./baseline";

/** Asks and tells the strategy, and stores each step together with the state that it leaves. */
export class SearchDriver {
  /** The ordinals that are planned and not yet ingested, lowest first. */
  readonly open = new Set<number>();
  readonly standings: ExperimentStandings;
  private readonly state: State;
  private readonly strategy: Strategy;
  /** The revision of the standings that the strategy has taken in. */
  private revision = -1;
  /** Each objective's best score so far, whichever candidate has it. */
  private bestScores: Scores;
  /** What `save` gave last, to tell at a glance that a large part is unchanged. */
  private lastSaved: Record<string, unknown> = {};

  /**
   * `baseline` is given at the first start. It is stored together with the experiment and the first state of each new
   * island, so that none of them exists without the others.
   */
  constructor(
    private readonly store: Store,
    config: Config,
    root: string,
    baseline: ExperimentFacts = NO_FACTS,
  ) {
    const { state } = store;
    const { search } = config;
    this.state = state;
    this.standings = readStandings(state, search, config);
    this.standings.add(baseline);
    const stored = toHistory(this.standings, state);
    const added = rebuildIslands(search, { ...stored, trials: [] }).filter(
      ({ state: { id } }) => !state.islands.has(id),
    );
    store.commit(
      { kind: "header", header: { experiment: toStoredExperiment(config, root) } },
      { kind: "facts", facts: baseline },
      ...added.map((island) => ({ kind: "island" as const, ...island })),
    );
    this.strategy = createStrategy(search, { ...stored, islands: [...stored.islands, ...added] });
    this.bestScores = stored.root.scores;
    for (const { ordinal, outcome } of stored.trials) {
      if (outcome) this.noteScores(outcome);
      else this.open.add(ordinal);
    }
    this.takeInFacts();
  }

  /** Hears of the facts that came from outside the search, such as a verdict. True when they changed a standing. */
  takeInFacts(): boolean {
    this.standings.catchUp(this.state.facts);
    if (this.revision === this.standings.revision) return false;
    const changes = this.revise();
    if (changes.length > 0) this.store.commit(...changes);
    return true;
  }

  planNext(question: Omit<Question, "ordinal">): Answer {
    const answer = this.strategy.ask({ ...question, ordinal: this.state.jobs.length });
    if (typeof answer !== "string") this.storePlan(answer);
    return answer;
  }

  /** Makes a job of the first waiting addition. */
  planAddition(addition: Addition | Suggestion): void {
    const isCommit = "commit" in addition;
    const plan: Plan = {
      island: addition.island,
      operator: isCommit ? "user" : (addition.operator ?? "recorded"),
      base: this.standings.root.commit,
      inspirations: [],
      donorIsland: null,
      migrant: null,
      variation: isCommit ? { kind: "commit", commit: addition.commit } : { kind: "genes", genome: addition.genome },
    };
    this.strategy.adopt(this.state.jobs.length, plan);
    this.storePlan(plan, { kind: "header", header: { additions: this.state.header.additions.slice(1) } });
  }

  /** Plans the mend that is due, if one is, and nothing else. */
  planMend(): void {
    const plan = dueMend(
      this.standings,
      this.state.jobs.map(({ plan }) => plan),
    );
    if (!plan) return;
    this.strategy.adopt(this.state.jobs.length, plan);
    this.storePlan(plan);
  }

  /** Gives a job whose agent cannot work now to another. Later jobs would otherwise wait for it to be ingested. */
  reassign({ ordinal, plan: old }: StoredJob, agent: string): void {
    const { variation, operator } = old;
    if (variation.kind !== "agent" && variation.kind !== "challenge") return;
    // Only the challenger may challenge. Without it, the stored probes are still tried.
    const moved = variation.kind === "agent" ? { ...variation, agent } : { ...variation, agent: null };
    const plan = {
      ...old,
      operator: operator === variation.agent ? agent : operator,
      variation: moved,
    };
    this.strategy.replace?.(ordinal, plan);
    this.store.commit({ kind: "planned", ordinal, plan });
  }

  /** Appends a result's facts, and tells the strategy. Of two jobs with one tree, the later is the duplicate. */
  ingest(reported: StoredJob, result: JobResult): Ingestion {
    const { standings } = this;
    const { ordinal, plan } = reported;
    standings.catchUp(this.state.facts);
    const failure = this.judge(reported, result);
    standings.add(acceptedFacts(result, failure));

    const estimate = failure || !standings.isNoisy ? {} : { estimate: standings.model().valuesOf(result.commit ?? "") };
    const unplaced = { failure, admitted: false, improved: false, occupiedCells: 0, suspicion: null, ...estimate };
    const outcome = toOutcome(standings, { ...reported, ingestion: unplaced });
    // The others are revised first, so that the newcomer meets them as they stand now.
    const revised = this.revise();
    const told = this.strategy.tell(ordinal, outcome);
    // An edit of its base may have been refuted while the job ran.
    const isRefuted = outcome.valid && standings.refutationOf(outcome.candidate.commit) !== null;
    const changes = [...revised, ...told.changes, ...(isRefuted ? this.strategy.revise(standings) : [])];
    const [admitted, improved] = [told.admitted && !isRefuted, told.improved && !isRefuted];

    const { objectives } = standings.settings;
    const suspicion = outcome.valid
      ? findImplausibleJump(objectives, fromScores(objectives, this.bestScores), outcome.candidate.metrics)
      : null;
    const ingestion = {
      ...unplaced,
      admitted,
      improved,
      occupiedCells: this.cellsAfter(plan.island, changes),
      suspicion,
    };
    this.store.commit({ kind: "ingested", ordinal, ingestion }, ...changes, ...this.strategyChanges());
    this.open.delete(ordinal);
    this.noteScores(outcome);
    return ingestion;
  }

  private revise(): readonly ArchiveChange[] {
    if (this.revision === this.standings.revision) return [];
    this.revision = this.standings.revision;
    return this.strategy.revise(this.standings);
  }

  private judge(job: StoredJob, { facts, failure }: JobResult): Failure | null {
    const twin = this.standings.withTree(facts?.candidates[0]?.tree ?? "")?.fact;
    if (twin) {
      return {
        reason: "duplicate",
        detail: `It has the same files as ${twin.job === null ? "the root" : `job ${twin.job}`}.`,
      };
    }
    if (failure || job.plan.variation.kind === "challenge") return failure;
    const measurement = measuredBy(this.standings, job);
    if (!measurement) throw new RangeError(`Job ${job.ordinal} reported neither a measurement nor a failure`);
    return judgeMeasurement(this.standings.settings, measurement) ?? this.standings.exclusionOf(facts?.candidates[0]);
  }

  private noteScores(outcome: Outcome): void {
    if (!outcome.valid) return;
    this.bestScores = this.bestScores.map((best, axis) => Math.max(best, at(outcome.candidate.scores, axis)));
  }

  private storePlan(plan: Plan, ...more: Change[]): void {
    const ordinal = this.state.jobs.length;
    this.store.commit({ kind: "planned", ordinal, plan }, ...more, ...this.strategyChanges());
    this.open.add(ordinal);
  }

  private strategyChanges(): Change[] {
    const before = this.lastSaved;
    this.lastSaved = this.strategy.save();
    return Object.entries(this.lastSaved).flatMap(([key, value]) => {
      if (value === before[key]) return [];
      const json = JSON.stringify(value);
      return json === JSON.stringify(this.state.strategy.get(key))
        ? []
        : [{ kind: "strategy", key, value: JSON.parse(json) }];
    });
  }

  private cellsAfter(island: string, changes: readonly ArchiveChange[]): number {
    let cells = new Set(this.state.islands.get(island)?.cells.keys());
    for (const change of changes) {
      if (change.kind === "island" && change.state.id === island)
        cells = new Set(change.elites.map(({ cell }) => cell));
      if (change.kind !== "cell" || change.island !== island) continue;
      if (change.front.length > 0) cells.add(change.cell);
      else cells.delete(change.cell);
    }
    return cells.size;
  }
}
