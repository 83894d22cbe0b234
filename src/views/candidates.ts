import type { Axis, StoredExperiment } from "../contract";
import {
  type AxisSample,
  at,
  type Candidate,
  compareCommits,
  describeAxes,
  type IslandState,
  locate,
  nonDominated,
  ROOT_ORDINAL,
  type SearchSettings,
} from "../search";
import { isValid, rootIsValid, type State, toCandidate } from "../store";

const AXIS_SAMPLES = 500;

interface Grid {
  readonly state: IslandState;
  readonly axes: readonly Axis[];
  readonly visits: Record<number, number>;
  counted: number;
}

/** The valid candidates of a growing experiment. Each question costs only what is new since the last. */
export class CandidateIndex {
  private readonly settings: SearchSettings;
  private readonly byIsland = new Map<string, AxisSample[]>();
  private readonly grids = new Map<string, Grid>();
  private readonly waiting = new Set<number>();
  private seenJobs = 0;
  private knownFront: Candidate[] = [];
  private newcomers: Candidate[] = [];

  constructor(
    private readonly state: State,
    readonly experiment: StoredExperiment,
  ) {
    this.settings = experiment.config.search;
    const root = rootIsValid(this.settings, experiment)
      ? [toCandidate(this.settings, ROOT_ORDINAL, experiment.baseline)]
      : [];
    for (const id of this.settings.islands)
      this.byIsland.set(
        id,
        root.map((candidate) => ({ candidate, files: [] })),
      );
    this.newcomers = root;
  }

  /** The front over all valid candidates, whatever cells have dropped; best on the first objective first. */
  front(): readonly Candidate[] {
    this.catchUp();
    this.admitNewcomers();
    return this.knownFront;
  }

  grid(island: IslandState): Pick<Grid, "axes" | "visits"> {
    this.catchUp();
    const { axes, visits } = this.countVisits(island);
    return { axes, visits: { ...visits } };
  }

  private admitNewcomers(): void {
    const { knownFront, newcomers } = this;
    if (newcomers.length === 0) return;
    // A candidate that only equals the root is no gain, so of those equals the root stays.
    const ranked = [...knownFront, ...newcomers].map((candidate) => ({
      candidate,
      commit: candidate.ordinal === ROOT_ORDINAL ? "" : candidate.commit,
    }));
    const { epsilon } = this.settings.archive;
    const front = nonDominated(ranked, ({ candidate }) => candidate.scores, epsilon);

    this.knownFront = front.map(({ candidate }) => candidate).sort(byScores);
    this.newcomers = [];
  }

  private countVisits(island: IslandState): Grid {
    const samples = this.byIsland.get(island.id) ?? [];
    let grid = this.grids.get(island.id);
    if (grid?.state !== island) {
      grid = {
        state: island,
        axes: describeAxes(this.settings, island, samples.slice(-AXIS_SAMPLES)),
        visits: {},
        counted: 0,
      };
      this.grids.set(island.id, grid);
    }
    for (; grid.counted < samples.length; grid.counted++) {
      const cell = locate(this.settings, island, at(samples, grid.counted).candidate)?.cell;
      if (cell !== undefined) grid.visits[cell] = (grid.visits[cell] ?? 0) + 1;
    }
    return grid;
  }

  private catchUp(): void {
    while (this.seenJobs < this.state.jobs.length) this.waiting.add(this.seenJobs++);
    for (const ordinal of this.waiting) {
      const job = at(this.state.jobs, ordinal);
      if (job.verdict) this.waiting.delete(ordinal);
      if (!isValid(job) || !job.result) continue;
      const candidate = toCandidate(this.settings, ordinal, job.result);
      this.byIsland.get(job.plan.island)?.push({ candidate, files: job.result.candidate?.files ?? [] });
      this.newcomers.push(candidate);
    }
  }
}

export function byScores(a: Pick<Candidate, "scores" | "commit">, b: Pick<Candidate, "scores" | "commit">): number {
  const axis = a.scores.findIndex((score, index) => score !== b.scores[index]);
  return axis === -1 ? compareCommits(a.commit, b.commit) : at(b.scores, axis) - at(a.scores, axis);
}
