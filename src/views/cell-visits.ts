import type { Axis } from "../contract";
import { type AxisSample, at, describeAxes, type IslandState, locate, type Standings } from "../search";
import type { State } from "../store";

const AXIS_SAMPLES = 500;

interface Counted {
  readonly state: IslandState;
  readonly axes: readonly Axis[];
  readonly visits: Record<number, number>;
  samples: number;
}

/** Counts the valid candidates in each cell of each grid. A call places only the candidates since the last call. */
export class CellVisits {
  private readonly byIsland = new Map<string, AxisSample[]>();
  private readonly grids = new Map<string, Counted>();
  private readonly waiting = new Set<number>();
  private seenJobs = 0;

  constructor(
    private readonly state: State,
    private readonly standings: Standings,
  ) {
    const root = standings.estimate(standings.root.commit);
    for (const id of standings.settings.islands) this.byIsland.set(id, root ? [{ candidate: root, files: [] }] : []);
  }

  on(island: IslandState): Pick<Counted, "axes" | "visits"> {
    this.catchUp();
    const { settings } = this.standings;
    const samples = this.byIsland.get(island.id) ?? [];
    let grid = this.grids.get(island.id);
    if (grid?.state !== island) {
      grid = {
        state: island,
        axes: describeAxes(settings, island, samples.slice(-AXIS_SAMPLES)),
        visits: {},
        samples: 0,
      };
      this.grids.set(island.id, grid);
    }
    for (; grid.samples < samples.length; grid.samples++) {
      const cell = locate(settings, island, at(samples, grid.samples).candidate)?.cell;
      if (cell !== undefined) grid.visits[cell] = (grid.visits[cell] ?? 0) + 1;
    }
    return { axes: grid.axes, visits: { ...grid.visits } };
  }

  private catchUp(): void {
    while (this.seenJobs < this.state.jobs.length) this.waiting.add(this.seenJobs++);
    for (const ordinal of this.waiting) {
      const { plan, result, ingestion } = at(this.state.jobs, ordinal);
      if (!ingestion) continue;
      this.waiting.delete(ordinal);
      const candidate = this.standings.estimate(result?.commit ?? "");
      if (candidate?.ordinal !== ordinal) continue;
      this.byIsland.get(plan.island)?.push({ candidate, files: this.standings.factOf(candidate.commit).files });
    }
  }
}
