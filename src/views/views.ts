import {
  type Activity,
  type Config,
  type EditView,
  type EliteView,
  type FrontMember,
  type ImportanceView,
  type IslandView,
  isSkip,
  type JobView,
  type NotebookEntry,
  type Refutation,
  type Status,
  type StoredExperiment,
  UserError,
  type Verification,
} from "../contract";
import { passedOverText } from "../present";
import {
  BANNED,
  byScores,
  type Candidate,
  continuedCandidates,
  type Elite,
  pinnedCandidates,
  readProgress,
} from "../search";
import {
  type ExperimentStandings,
  evolutionBudget,
  notebookOf,
  profileView,
  readStandings,
  type State,
  spendOf,
} from "../store";
import { editViews, passedOverViews, refutationOf, shrunkViews, toMember, verificationOf } from "./candidate-views";
import { CellVisits } from "./cell-visits";
import { importanceViews } from "./importance";
import { toJobView } from "./job-view";

export interface ViewSource {
  readonly state: State;
  /** Whether a process is running the experiment, whatever the stored run says. */
  readonly isLive: boolean;
}

/** What is derived from one stored experiment. A reload, a resume and a rebuild each bring a new one. */
interface Derived {
  readonly experiment: StoredExperiment;
  readonly standings: ExperimentStandings;
  readonly visits: CellVisits;
}

/** What the front ends show of an experiment. */
export class Views {
  private known: Derived | null = null;

  constructor(
    private readonly config: Config,
    private readonly source: ViewSource,
  ) {}

  /** Null until the root has been measured. */
  standings(): ExperimentStandings | null {
    return this.derived()?.standings ?? null;
  }

  status(): Status {
    const { state, isLive } = this.source;
    const { experiment, run } = state.header;
    const standings = this.standings();
    const baseline = standings?.of(standings.root.commit)?.measured;
    const isUnderway = run?.state === "running" || run?.state === "paused" || run?.state === "stopping";
    const { search } = experiment ?? this.config;
    const best = standings?.front()[0];
    const profile = standings && profileView(state, this.config, standings, (best ?? standings.root).commit);
    return {
      name: this.config.name,
      state: isUnderway && !isLive ? "stopped" : (run?.state ?? "stopped"),
      note: isUnderway && !isLive ? "The run was interrupted; it resumes where it was." : (run?.note ?? null),
      goal: this.config.goal,
      root: experiment?.root ?? null,
      baseline: baseline?.metrics ?? {},
      units: baseline?.units ?? {},
      noisy: standings?.isNoisy ?? false,
      objectives: search.objectives,
      jobs: countJobs(state),
      budget:
        run && (isLive || run.state === "finished")
          ? run.budget
          : evolutionBudget(this.config.budget, state.header.evolution),
      spend: spendOf(state),
      best: standings && best ? toMember(standings, best) : null,
      passedOver: standings ? passedOverViews(standings) : [],
      shrunk: standings ? shrunkViews(state, standings) : [],
      ...(profile && { profile }),
      islands: search.islands.map((id) => {
        const elites = this.elitesOn(id);
        return { id, cells: new Set(elites.map(({ elite }) => elite.cell)).size, elites: elites.length };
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
    const standings = this.standings();
    return standings ? this.source.state.jobs.map((job) => toJobView(standings, job, this.activity(job.ordinal))) : [];
  }

  job(ordinal: number): JobView | null {
    const [standings, job] = [this.standings(), this.source.state.jobs[ordinal]];
    return standings && job ? toJobView(standings, job, this.activity(ordinal)) : null;
  }

  /** In the config's order. */
  islands(): IslandView[] {
    const derived = this.derived();
    if (!derived) return [];
    const { standings, visits } = derived;
    const { islands, archive } = standings.settings;
    return islands.flatMap((id) => {
      const island = this.source.state.islands.get(id)?.state;
      if (!island) return [];
      const elites = this.elitesOn(id)
        .sort((a, b) => a.elite.cell - b.elite.cell || byScores(a.candidate, b.candidate))
        .map(({ elite: { cell, measures }, candidate }): EliteView => {
          return { island: id, cell, ...toMember(standings, candidate), measures };
        });
      return { id, fitted: island.fitted, ...visits.on(island), cellsPerDimension: archive.cellsPerDimension, elites };
    });
  }

  /** Over all valid candidates that no check has refuted. The best comes first. */
  front(): FrontMember[] {
    const standings = this.standings();
    return standings?.front().map((candidate) => toMember(standings, candidate)) ?? [];
  }

  /** What "best" names. Throws when there is none, or when only the root is left after what was refuted. */
  requireBest(): FrontMember {
    const { best, passedOver } = this.status();
    if (best && (best.ordinal !== null || passedOver.length === 0)) return best;
    if (passedOver.length === 0)
      throw new UserError("No candidate is valid yet.", "`loreley jobs` shows why each failed.", "no-gain");
    throw new UserError(
      `No candidate is left that beats the root. ${passedOverText(passedOver)}`,
      "Search on with `loreley run --max-jobs N`, or name a commit.",
      "no-gain",
    );
  }

  notebook(): NotebookEntry[] {
    const { state, isLive } = this.source;
    const standings = this.standings();
    return standings ? notebookOf(isLive ? state : { ...state, leases: new Map() }, standings) : [];
  }

  pinned(): FrontMember[] {
    const standings = this.standings();
    return standings ? pinnedCandidates(standings).map((candidate) => toMember(standings, candidate)) : [];
  }

  /** The candidates from which the next tries start, because the user said so. */
  continued(): FrontMember[] {
    const standings = this.standings();
    if (!standings) return [];
    const plans = this.source.state.jobs.map(({ plan }) => plan);
    return continuedCandidates(standings, plans).map((candidate) => toMember(standings, candidate));
  }

  /** The commits that the user has banned. */
  banned(): string[] {
    const checks = this.standings()?.checksNamed(BANNED) ?? [];
    return checks.flatMap(({ commit, result }) => (result === "failed" ? [commit] : []));
  }

  edits(): EditView[] {
    const standings = this.standings();
    return standings ? editViews(standings) : [];
  }

  /** For one objective, or else for each in turn. Each takes up to some tenths of a second. */
  importance(only?: string): ImportanceView[] {
    const standings = this.standings();
    const objectives = standings?.settings.objectives.filter(({ name }) => name === (only ?? name)) ?? [];
    return standings ? objectives.flatMap((objective) => importanceViews(standings, objective)) : [];
  }

  /** The latest verdict that was reached under the present objectives and commands. */
  verification(commit: string): Verification | null {
    const standings = this.standings();
    return standings && verificationOf(standings, commit);
  }

  refutation(commit: string): Refutation | null {
    const standings = this.standings();
    return standings && refutationOf(standings, commit);
  }

  /** Leaves out refuted elites: only a run updates the stored cells, and `verify` may have come after the last one. */
  private elitesOn(island: string): { elite: Elite; candidate: Candidate }[] {
    const standings = this.standings();
    return [...(this.source.state.islands.get(island)?.cells.values() ?? [])].flat().flatMap((elite) => {
      const candidate = standings?.candidate(elite.commit);
      return candidate ? [{ elite, candidate }] : [];
    });
  }

  private derived(): Derived | null {
    const { state } = this.source;
    const { experiment } = state.header;
    if (!experiment) return null;
    if (experiment !== this.known?.experiment) {
      const standings = readStandings(state, experiment.search, this.config);
      this.known = { experiment, standings, visits: new CellVisits(state, standings) };
    }
    this.known.standings.catchUp(state.facts);
    return this.known;
  }

  private activity(ordinal: number): Activity | null {
    return (this.source.isLive && this.source.state.leases.get(ordinal)?.activity) || null;
  }
}

function countJobs({ jobs }: State): Status["jobs"] {
  const counts = { total: jobs.length, unfinished: 0, succeeded: 0, failed: 0, skipped: 0 };
  for (const { ingestion } of jobs) {
    counts[ingestion ? (ingestion.failure ? "failed" : "succeeded") : "unfinished"]++;
    if (ingestion?.failure && isSkip(ingestion.failure.reason)) counts.skipped++;
  }
  return counts;
}
