import type { Addition, Failure, Job, JobResult, StoredExperiment, StoredJob, Suggestion, Verdict } from "../contract";
import {
  type Answer,
  type ArchiveChange,
  at,
  createStrategy,
  deriveSeed,
  findImplausibleJump,
  judgeMeasurement,
  type Plan,
  ROOT_ORDINAL,
  rebuildIslands,
  type SearchSettings,
  type Strategy,
} from "../search";
import { type Change, Originals, type State, type Store, toHistory, toOutcome } from "../store";
import { brief } from "./briefing";
import { Standings } from "./standings";

/** Asks and tells the strategy, and stores each step together with the state that it leaves. */
export class SearchDriver {
  /** The ordinals that are planned and not yet ingested, lowest first. */
  readonly open = new Set<number>();
  private readonly state: State;
  /** What `save` gave last, to tell at a glance that a large part is unchanged. */
  private lastSaved: Record<string, unknown> = {};

  /** `experiment` is stored here with the first state of each new island, so that neither exists without the other. */
  static start(store: Store, experiment: StoredExperiment): SearchDriver {
    const { state } = store;
    const settings = experiment.config.search;
    const originals = new Originals(settings, experiment, state.jobs);
    const stored = toHistory(settings, experiment, state, originals);
    const added = rebuildIslands(settings, { ...stored, trials: [] }).filter(
      ({ state: { id } }) => !state.islands.has(id),
    );
    store.commit(
      { kind: "facts", facts: { experiment } },
      ...added.map((island) => ({ kind: "island" as const, ...island })),
    );
    const history = { ...stored, islands: [...stored.islands, ...added] };
    const strategy = createStrategy(settings, history);
    return new SearchDriver(store, experiment, originals, strategy, new Standings(settings, history));
  }

  private constructor(
    private readonly store: Store,
    private readonly experiment: StoredExperiment,
    private readonly originals: Originals,
    private readonly strategy: Strategy,
    private readonly standings: Standings,
  ) {
    this.state = store.state;
    for (const job of this.state.jobs) if (!job.verdict) this.open.add(job.ordinal);
  }

  isKnownTree(tree: string): boolean {
    return this.originals.find(tree) !== undefined;
  }

  planNext({ finishing }: { readonly finishing: boolean }): Answer {
    const answer = this.strategy.ask({ ordinal: this.state.jobs.length, finishing });
    if (typeof answer !== "string") this.storePlan(answer);
    return answer;
  }

  /** Makes a job of the first waiting addition. */
  planAddition(addition: Addition | Suggestion): void {
    const isCommit = "commit" in addition;
    const plan: Plan = {
      island: addition.island,
      operator: isCommit ? "user" : "recorded",
      base: this.experiment.root,
      inspirations: [],
      donorIsland: null,
      migrant: null,
      variation: isCommit ? { kind: "commit", commit: addition.commit } : { kind: "genes", genome: addition.genome },
    };
    this.strategy.adopt(this.state.jobs.length, plan);
    this.storePlan(plan, { kind: "facts", facts: { additions: this.state.header.additions.slice(1) } });
  }

  toJob(ordinal: number): Omit<Job, "token" | "skipClaim"> {
    const { plan } = at(this.state.jobs, ordinal);
    return {
      ordinal,
      seed: deriveSeed(this.settings.seed, "job", ordinal),
      root: this.experiment.root,
      plan,
      briefing: plan.variation.kind === "agent" ? brief(plan, this.experiment, this.state, this.originals) : null,
      rounds: 1,
      remeasureAgainst: this.standings.noisyFront(plan.island),
    };
  }

  /** Judges a result and tells the strategy. Of two jobs with one tree, the one ingested later is the duplicate. */
  ingest(ordinal: number, result: JobResult): Verdict {
    const { settings } = this;
    const failure = this.judge(result);
    const unplaced = { failure, admitted: false, improved: false, occupiedCells: 0, suspicion: null };
    const job: StoredJob = { ...at(this.state.jobs, ordinal), result, verdict: unplaced };
    const outcome = toOutcome(settings, this.originals, job);
    const { admitted, improved, changes } = this.strategy.tell(ordinal, outcome);
    const verdict: Verdict = {
      failure,
      admitted,
      improved,
      occupiedCells: this.cellsAfter(job.plan.island, changes),
      suspicion: outcome.valid
        ? findImplausibleJump(settings.objectives, this.standings.bestValues(), outcome.candidate.metrics)
        : null,
    };
    const borrowed: Change[] =
      result === at(this.state.jobs, ordinal).result ? [] : [{ kind: "reported", ordinal, result }];
    this.store.commit(...borrowed, { kind: "judged", ordinal, verdict }, ...changes, ...this.strategyChanges());
    this.open.delete(ordinal);
    this.originals.note(job);
    if (outcome.valid) this.standings.note(job.plan.island, outcome.candidate.scores);
    return verdict;
  }

  private get settings(): SearchSettings {
    return this.experiment.config.search;
  }

  private judge({ candidate, measurement, failure }: JobResult): Failure | null {
    const twin = candidate && this.originals.find(candidate.tree);
    if (twin) {
      return {
        reason: "duplicate",
        detail: `It has the same files as ${twin.ordinal === ROOT_ORDINAL ? "the root" : `job ${twin.ordinal}`}.`,
      };
    }
    if (failure) return failure;
    if (!measurement) throw new RangeError("A result that waits for its twin cannot be judged");
    return judgeMeasurement(this.settings, measurement);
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
      if (change.kind === "cell" && change.island === island) cells.add(change.cell);
    }
    return cells.size;
  }
}
