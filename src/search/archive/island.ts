import { thinned } from "../arrays";
import { Front, insertInJobOrder } from "../front";
import { fingerprint } from "../objectives";
import { nonDominated } from "../pareto";
import type { SearchSettings } from "../settings";
import type { SearchHistory, Told } from "../strategy";
import type { Candidate, Outcome, Plan, Trial } from "../trial";
import { fitAxes } from "./fit";
import { Grid } from "./grid";
import type { ArchiveChange, Elite, IslandState, StoredIsland } from "./island-state";
import { locate } from "./locate";

/** How many of its latest valid candidates an island fits its axes to, and reconsiders when it does. */
const HISTORY_SIZE = 256;
/** How many members of its front it reconsiders besides, so that a refit takes no longer as the front grows. */
const FRONT_SAMPLE_SIZE = 1024;

type Origin = Pick<SearchHistory, "root" | "rootIsValid">;

/**
 * One island: its axes, its grid and its own Pareto front. What is not stored follows from the set of told jobs,
 * whatever their order, so a restored island equals the one that was saved.
 */
export class Island {
  private state: IslandState;
  private currentGrid: Grid;
  /** The valid candidates by ordinal, and the same in job order. */
  private readonly byOrdinal = new Map<number, Candidate>();
  private readonly valid: Candidate[] = [];
  private wholeFront = new Front([]);
  private toldJobs = 0;
  private isStored: boolean;

  /** `trials` are this island's. Without a stored state it is made from them. */
  static restore(
    id: string,
    settings: SearchSettings,
    origin: Origin,
    trials: readonly Trial[],
    stored: StoredIsland | undefined,
  ): Island {
    const island = new Island(id, settings, origin, stored);
    const { valid } = island;
    if (origin.rootIsValid) valid.push(origin.root);
    for (const { outcome } of trials) if (outcome?.valid) valid.push(outcome.candidate);
    for (const candidate of valid) island.byOrdinal.set(candidate.ordinal, candidate);
    island.toldJobs = trials.filter(({ plan, outcome }) => outcome && isSearchJob(plan)).length;
    island.wholeFront = new Front(nonDominated(valid, ({ scores }) => scores, 0));
    if (!stored && island.fitIsDue()) island.fit();
    return island;
  }

  private constructor(
    readonly id: string,
    private readonly settings: SearchSettings,
    private readonly origin: Origin,
    stored: StoredIsland | undefined,
  ) {
    const { objectives } = settings;
    const fresh = {
      id,
      objectives,
      fingerprint: fingerprint(objectives),
      fitted: false,
      projection: null,
      fittedAtJobs: 0,
    };
    if (stored && stored.state.fingerprint !== fresh.fingerprint) {
      throw new RangeError(`The island ${id} was stored under other objectives; run loreley rebuild`);
    }
    this.state = stored?.state ?? fresh;
    this.isStored = stored !== undefined;
    this.currentGrid = new Grid(settings.archive, stored?.elites ?? []);
  }

  get grid(): Grid {
    return this.currentGrid;
  }

  /** The valid candidates that no other dominates, in job order, also those that their cells have dropped. */
  get front(): readonly Candidate[] {
    return this.wholeFront.members;
  }

  get fitted(): boolean {
    return this.state.fitted;
  }

  /** Warm-up is over and there is an elite to start from. */
  get ready(): boolean {
    return this.toldJobs >= this.settings.archive.warmupJobs && this.grid.cells.length > 0;
  }

  candidateOf(elite: Elite): Candidate {
    const candidate = this.byOrdinal.get(elite.ordinal);
    if (!candidate) throw new RangeError(`The elite ${elite.commit} has no valid result; run loreley rebuild`);
    return candidate;
  }

  snapshot(): StoredIsland {
    return { state: this.state, elites: this.grid.elites() };
  }

  tell(plan: Plan, outcome: Outcome): Told {
    if (isSearchJob(plan)) this.toldJobs++;
    const candidate = outcome.valid ? outcome.candidate : null;
    const improved = candidate !== null && this.record(candidate);
    const entry = candidate && this.entryOf(candidate);
    const joined = entry !== null && this.grid.offer(entry);
    const refitted = this.fitIsDue() && this.fit();
    let changes: ArchiveChange[] = [];
    if (refitted || !this.isStored) changes = [this.replacement()];
    else if (joined)
      changes = [{ kind: "cell", island: this.id, cell: entry.cell, front: this.grid.frontOf(entry.cell) }];
    return { admitted: candidate !== null && this.grid.has(candidate.commit), improved, changes };
  }

  /** Fits an island whose warm-up has not ended to all that it has. */
  fitEarly(): ArchiveChange[] {
    return !this.fitted && this.fit() ? [this.replacement()] : [];
  }

  /** Remembers a candidate, and says whether no earlier one is as good on every objective. */
  private record(candidate: Candidate): boolean {
    this.byOrdinal.set(candidate.ordinal, candidate);
    insertInJobOrder(this.valid, candidate);
    return this.wholeFront.offer(candidate, this.settings.archive.epsilon);
  }

  private fitIsDue(): boolean {
    const { warmupJobs, refitIntervalJobs } = this.settings.archive;
    const { fitted, fittedAtJobs } = this.state;
    if (this.settings.measures) return !fitted;
    if (!fitted || fittedAtJobs < warmupJobs) return this.toldJobs >= warmupJobs;
    return refitIntervalJobs > 0 && this.toldJobs - fittedAtJobs >= refitIntervalJobs;
  }

  /** Fills a grid on new axes from the elites, the front and the history. False, with nothing changed, if it cannot. */
  private fit(): boolean {
    const retained = this.grid.elites().map(({ ordinal }) => this.byOrdinal.get(ordinal));
    if (!retained.every((candidate) => candidate !== undefined)) return false;
    const recent = this.valid.slice(-HISTORY_SIZE);
    const samples = recent.length > 0 ? recent : [this.origin.root];
    const projection = this.settings.measures ? null : fitAxes(this.settings, samples, retained, this.state.projection);
    if (!projection && !this.settings.measures) return false;
    const pool = [...retained, ...thinned(this.front, FRONT_SAMPLE_SIZE), ...(this.fitted ? recent : this.valid)];
    this.state = { ...this.state, fitted: true, projection, fittedAtJobs: this.toldJobs };
    const distinct = [...new Map(pool.map((candidate) => [candidate.commit, candidate])).values()];
    const entries = distinct.flatMap((candidate) => this.entryOf(candidate) ?? []);
    this.currentGrid = Grid.of(this.settings.archive, entries);
    return true;
  }

  private entryOf(candidate: Candidate): Elite | null {
    const location = this.fitted ? locate(this.settings, this.state, candidate) : null;
    const { commit, ordinal, scores } = candidate;
    return location && { cell: location.cell, commit, ordinal, scores, measures: location.measures };
  }

  private replacement(): ArchiveChange {
    this.isStored = true;
    return { kind: "island", ...this.snapshot() };
  }
}

/** The user's own commits count towards neither warm-up nor a refit. */
function isSearchJob(plan: Plan): boolean {
  return plan.variation.kind !== "commit";
}
