import {
  type Activity,
  type Config,
  type EliteView,
  type FrontMember,
  type IslandView,
  isSkip,
  type JobView,
  type Status,
  type Verification,
} from "../contract";
import { type Candidate, fromScores, type Metrics, ROOT_ORDINAL, readProgress, type Scores, sum } from "../search";
import { evolutionBudget, type State, spendOf, toStoredIsland } from "../store";
import { byScores, CandidateIndex } from "./candidates";
import { toJobView } from "./job-view";

export interface ViewSource {
  readonly state: State;
  /** Whether a process is running the experiment, whatever the stored record of the run says. */
  readonly isLive: boolean;
}

/** What the front ends show of an experiment. */
export class Views {
  private index: CandidateIndex | null = null;
  /** The editor asks for a front of thousands twice a second. */
  private readonly namedScores = new WeakMap<Scores, Metrics>();

  constructor(
    private readonly config: Config,
    private readonly source: ViewSource,
  ) {}

  status(): Status {
    const { state, isLive } = this.source;
    const { experiment, run } = state.header;
    const measurement = experiment?.baseline.measurement;
    const isUnderway = run?.state === "running" || run?.state === "paused";
    const search = (experiment?.config ?? this.config).search;
    const best = this.candidates()?.front()[0];
    return {
      name: this.config.name,
      state: isUnderway && !isLive ? "stopped" : (run?.state ?? "stopped"),
      note: isUnderway && !isLive ? "The run was interrupted; it resumes where it was." : (run?.note ?? null),
      goal: this.config.goal,
      root: experiment?.root ?? null,
      baseline: measurement?.metrics ?? {},
      units: measurement?.units ?? {},
      noisy: experiment?.noisy ?? false,
      objectives: search.objectives,
      jobs: countJobs(state),
      budget:
        run && (isLive || run.state === "finished")
          ? run.budget
          : evolutionBudget(this.config.budget, state.header.evolution),
      spend: spendOf(state),
      best: best ? this.toMember(best) : null,
      islands: search.islands.map((id) => {
        const fronts = [...(state.islands.get(id)?.cells.values() ?? [])];
        return { id, cells: fronts.length, elites: sum(fronts.map((front) => front.length)) };
      }),
      generations: readProgress(Object.fromEntries(state.strategy), search),
      workers: [...state.leases.keys()].flatMap((job) => {
        const activity = this.activity(job);
        return activity ? [{ ...activity, job }] : [];
      }),
      warnings: run?.warnings ?? [],
    };
  }

  jobs(): JobView[] {
    const { state } = this.source;
    return state.jobs.map((job) => toJobView(state, job, this.activity(job.ordinal)));
  }

  job(ordinal: number): JobView | null {
    const { state } = this.source;
    const job = state.jobs[ordinal];
    return job ? toJobView(state, job, this.activity(ordinal)) : null;
  }

  /** In the config's order. */
  islands(): IslandView[] {
    const index = this.candidates();
    if (!index) return [];
    const { islands, archive } = index.experiment.config.search;
    return islands.flatMap((id) => {
      const island = this.source.state.islands.get(id);
      if (!island) return [];
      const elites = toStoredIsland(island)
        .elites.toSorted((a, b) => a.cell - b.cell || byScores(a, b))
        .map(
          (elite): EliteView => ({ island: id, cell: elite.cell, ...this.toMember(elite), measures: elite.measures }),
        );
      return {
        id,
        fitted: island.state.fitted,
        ...index.grid(island.state),
        cellsPerDimension: archive.cellsPerDimension,
        elites,
      };
    });
  }

  /** Over all valid candidates, best on the first objective first. */
  front(): FrontMember[] {
    return (this.candidates()?.front() ?? []).map((candidate) => this.toMember(candidate));
  }

  verification(commit: string): Verification | null {
    return this.source.state.verifications.get(commit) ?? null;
  }

  private candidates(): CandidateIndex | null {
    const { state } = this.source;
    const { experiment } = state.header;
    // A reload, a resume and a rebuild each bring a new record.
    if (experiment !== this.index?.experiment) this.index = experiment && new CandidateIndex(state, experiment);
    return this.index;
  }

  private activity(ordinal: number): Activity | null {
    return (this.source.isLive && this.source.state.leases.get(ordinal)?.activity) || null;
  }

  private toMember({ commit, ordinal, scores }: Pick<Candidate, "commit" | "ordinal" | "scores">): FrontMember {
    const { jobs, verifications } = this.source.state;
    const objectives = this.namedScores.get(scores) ?? fromScores(this.config.search.objectives, scores);
    this.namedScores.set(scores, objectives);
    const isRoot = ordinal === ROOT_ORDINAL;
    return {
      commit,
      objectives,
      ordinal: isRoot ? null : ordinal,
      subject: isRoot ? "the root, unchanged" : (jobs[ordinal]?.result?.candidate?.subject ?? ""),
      verdict: verifications.get(commit)?.verdict ?? null,
    };
  }
}

function countJobs({ jobs }: State): Status["jobs"] {
  const counts = { total: jobs.length, unfinished: 0, succeeded: 0, failed: 0, skipped: 0 };
  for (const { verdict } of jobs) {
    counts[verdict ? (verdict.failure ? "failed" : "succeeded") : "unfinished"]++;
    if (verdict?.failure && isSkip(verdict.failure.reason)) counts.skipped++;
  }
  return counts;
}
