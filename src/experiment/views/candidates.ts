import type { ExperimentRecord } from "../../contract/records";
import type { Axis } from "../../contract/views";
import { type AxisSample, describeAxes } from "../../search/archive/axes";
import { locate } from "../../search/archive/locate";
import { at } from "../../search/arrays";
import type { IslandState } from "../../search/island-state";
import { compareCommits, nonDominatedInSteps } from "../../search/pareto";
import type { SearchSettings } from "../../search/settings";
import { finishAtOnce, JOBS_PER_STEP, type Steps } from "../../search/steps";
import { type Candidate, ROOT_ORDINAL } from "../../search/trial";
import type { State } from "../../store/state";
import { isValid, rootIsValid, toCandidate } from "../history";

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
    readonly experiment: ExperimentRecord,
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

  /** Does in steps the work that the next questions would otherwise do in one piece. */
  *warmUp(): Steps<void> {
    while (this.state.jobs.length - this.seenJobs > JOBS_PER_STEP) {
      this.catchUp(JOBS_PER_STEP);
      yield;
    }
    this.catchUp();
    yield* this.admitNewcomers();
    for (const { state: island } of this.state.islands.values()) {
      while (this.countVisits(island, JOBS_PER_STEP).counted < (this.byIsland.get(island.id)?.length ?? 0)) yield;
    }
  }

  /** The front over all valid candidates, whatever cells have dropped; best on the first objective first. */
  front(): readonly Candidate[] {
    this.catchUp();
    finishAtOnce(this.admitNewcomers());
    return this.knownFront;
  }

  grid(island: IslandState): Pick<Grid, "axes" | "visits"> {
    this.catchUp();
    const { axes, visits } = this.countVisits(island);
    return { axes, visits: { ...visits } };
  }

  private *admitNewcomers(): Steps<void> {
    const { knownFront, newcomers } = this;
    const count = newcomers.length;
    if (count === 0) return;
    // A candidate that only equals the root is no gain, so of those equals the root stays.
    const ranked = [...knownFront, ...newcomers].map((candidate) => ({
      candidate,
      commit: candidate.ordinal === ROOT_ORDINAL ? "" : candidate.commit,
    }));
    const { epsilon } = this.settings.archive;
    const front = yield* nonDominatedInSteps(ranked, ({ candidate }) => candidate.scores, epsilon);
    // A question that came between the steps has done this already.
    if (this.knownFront !== knownFront) return;
    this.knownFront = front.map(({ candidate }) => candidate).sort(byScores);
    this.newcomers = newcomers.slice(count);
  }

  private countVisits(island: IslandState, limit = Infinity): Grid {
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
    for (const end = Math.min(samples.length, grid.counted + limit); grid.counted < end; grid.counted++) {
      const cell = locate(this.settings, island, at(samples, grid.counted).candidate)?.cell;
      if (cell !== undefined) grid.visits[cell] = (grid.visits[cell] ?? 0) + 1;
    }
    return grid;
  }

  private catchUp(limit = Infinity): void {
    const end = Math.min(this.state.jobs.length, this.seenJobs + limit);
    while (this.seenJobs < end) this.waiting.add(this.seenJobs++);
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
