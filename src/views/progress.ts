import type { JobView, ProgressPoint } from "../contract";
import { at, Front, hypervolume, type Metrics, type Objective, type Scores, sum, toScores } from "../search";

const MAX_CHECKPOINTS = 64;
/** A larger front drops its most crowded members, which add the least volume. */
const MAX_FRONT = 1000;
const KEPT_OF_FULL_FRONT = 900;
/** The reference point lies this share of each objective's span beyond the worst, so that the front's ends count. */
const MARGIN = 0.1;

interface Checkpoint extends Omit<ProgressPoint, "hypervolume"> {
  readonly front: readonly Scores[];
}

interface Side {
  readonly reference: number;
  readonly length: number;
}

/**
 * Hypervolume, coverage and spend over the finished jobs. It keeps a bounded number of evenly spaced checkpoints, and
 * measures them one call at a time, so that the caller can let other work in between.
 */
export class Progress {
  private checkpoints: Checkpoint[] = [];
  private stride = 1;
  private latest: Checkpoint = { jobs: 0, front: [], occupiedCells: 0, usd: 0, workerMinutes: 0 };
  private readonly front = new Front<{ readonly ordinal: number; readonly scores: Scores }>({
    epsilon: 0,
    tieKey: ({ ordinal }) => String(ordinal).padStart(9),
  });
  private readonly counted = new Set<number>();
  private readonly cellsByIsland = new Map<string, number>();
  private box: readonly Side[] = [];
  /** For the present box. A front that did not change is the same array, and is measured once. */
  private volumes = new WeakMap<readonly Scores[], number>();

  constructor(
    private readonly objectives: readonly Objective[],
    private readonly baseline: Metrics,
  ) {}

  /** Counts a job once it has finished; any other call does nothing. */
  add(job: JobView): void {
    if ((job.state !== "succeeded" && job.state !== "failed") || this.counted.has(job.ordinal)) return;
    this.counted.add(job.ordinal);
    if (job.occupiedCells !== null) this.cellsByIsland.set(job.island, job.occupiedCells);
    const { front, usd, workerMinutes } = this.latest;
    const values = job.state === "succeeded" ? (job.estimate?.objectives ?? job.metrics) : null;
    const hasJoined = values && this.front.offer({ ordinal: job.ordinal, scores: toScores(this.objectives, values) });
    if (this.front.members.length > MAX_FRONT) this.front.thinTo(KEPT_OF_FULL_FRONT);
    this.latest = {
      jobs: this.counted.size,
      front: hasJoined ? this.front.members.map(({ scores }) => scores) : front,
      occupiedCells: sum([...this.cellsByIsland.values()]),
      usd: usd + (job.usage?.usd ?? 0),
      workerMinutes: workerMinutes + (job.durationMs ?? 0) / 60_000,
    };
    if (this.latest.jobs % this.stride === 0) this.checkpoints.push(this.latest);
    if (this.checkpoints.length < MAX_CHECKPOINTS) return;
    this.stride *= 2;
    this.checkpoints = this.checkpoints.filter(({ jobs }) => jobs % this.stride === 0);
  }

  /** Measures one more hypervolume and returns null, or returns the whole series when none is left to measure. */
  advance(): ProgressPoint[] | null {
    if (this.latest.jobs === 0) return [];
    this.fitBox();
    const all = this.checkpoints.at(-1) === this.latest ? this.checkpoints : [...this.checkpoints, this.latest];
    const due = all.find(({ front }) => !this.volumes.has(front));
    if (due) {
      const scaled = due.front.map((scores) =>
        this.box.map(({ reference, length }, axis) => (at(scores, axis) - reference) / length),
      );
      this.volumes.set(
        due.front,
        hypervolume(
          scaled,
          this.box.map(() => 0),
        ),
      );
      return null;
    }
    // The true volume never falls, but its estimate for many objectives may.
    let highest = 0;
    return all.map(({ front, ...point }) => {
      highest = Math.max(highest, this.volumes.get(front) ?? 0);
      return { ...point, hypervolume: highest };
    });
  }

  /** The box spans the latest front and the baseline. */
  private fitBox(): void {
    const box = toScores(this.objectives, this.baseline).map((base, axis): Side => {
      const worst = this.latest.front.reduce((least, scores) => Math.min(least, at(scores, axis)), base);
      const best = this.latest.front.reduce((most, scores) => Math.max(most, at(scores, axis)), base);
      const span = best - worst || Math.abs(best) || 1;
      const reference = worst - MARGIN * span;
      return { reference, length: best - reference };
    });
    if (JSON.stringify(box) === JSON.stringify(this.box)) return;
    this.box = box;
    this.volumes = new WeakMap();
  }
}
