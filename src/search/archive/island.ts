import { thinned } from "../arrays";
import { Front, type FrontRules } from "../front";
import { fingerprint } from "../objectives";
import { traitsOf } from "../operators/traits";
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

/** An island's own front takes no epsilon, which would make it depend on the order in which results arrive. */
const FRONT_RULES: FrontRules<Candidate> = {
  epsilon: 0,
  tieKey: ({ commit }) => commit,
  order: (a, b) => a.ordinal - b.ordinal,
};

type Origin = Pick<SearchHistory, "root" | "rootIsValid">;

/**
 * One island: its axes, its grid and its own Pareto front. What is not stored follows from the set of told jobs,
 * whatever their order, so a restored island equals the one that was saved.
 */
export class Island {
  private state: IslandState;
  private currentGrid: Grid;
  /** Every candidate that it was told of, in job order and as it stood then. */
  private readonly told: Candidate[] = [];
  /** Those that may breed, as they stand now: by ordinal, and in job order. */
  private byOrdinal = new Map<number, Candidate>();
  private valid: Candidate[] = [];
  private wholeFront = new Front(FRONT_RULES);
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
    const { told } = island;
    if (origin.rootIsValid) told.push(origin.root);
    for (const { outcome } of trials) if (outcome?.valid) told.push(outcome.candidate);
    island.replaceValid([...told]);
    island.toldJobs = trials.filter(({ plan, outcome }) => outcome && countsTowardsFit(plan)).length;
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
    if (countsTowardsFit(plan)) this.toldJobs++;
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

  /** Places the candidates anew on the same axes, when their estimates have moved or one may no longer breed. */
  revise(standingOf: (commit: string) => Candidate | null): ArchiveChange[] {
    const current = this.told.flatMap(({ commit }) => standingOf(commit) ?? []);
    const isUnchanged = (member: Pick<Candidate, "commit" | "scores">): boolean =>
      standingOf(member.commit)?.scores.every((score, axis) => score === member.scores[axis]) ?? false;
    const before = this.grid;
    if (current.length === this.valid.length && [...this.valid, ...before.elites()].every(isUnchanged)) return [];

    this.replaceValid(current);
    if (!this.fitted) return [];
    const retained = before.elites().flatMap(({ ordinal }) => this.byOrdinal.get(ordinal) ?? []);
    this.fillGrid([...retained, ...this.valid.slice(-HISTORY_SIZE)]);
    return [...new Set([...before.cells, ...this.grid.cells])]
      .filter((cell) => JSON.stringify(before.frontOf(cell)) !== JSON.stringify(this.grid.frontOf(cell)))
      .map((cell) => ({ kind: "cell", island: this.id, cell, front: this.grid.frontOf(cell) }));
  }

  /** Fits an island whose warm-up has not ended to all that it has. */
  fitEarly(): ArchiveChange[] {
    return !this.fitted && this.fit() ? [this.replacement()] : [];
  }

  /** Remembers a candidate, and says whether no earlier one is as good on every objective. */
  private record(candidate: Candidate): boolean {
    this.byOrdinal.set(candidate.ordinal, candidate);
    for (const list of [this.told, this.valid]) {
      list.splice(list.findLastIndex(({ ordinal }) => ordinal < candidate.ordinal) + 1, 0, candidate);
    }
    const isNew = !this.wholeFront.covers(candidate.scores, this.settings.archive.epsilon);
    this.wholeFront.offer(candidate);
    return isNew;
  }

  private replaceValid(valid: Candidate[]): void {
    this.valid = valid;
    this.byOrdinal = new Map(valid.map((candidate) => [candidate.ordinal, candidate]));
    this.wholeFront = Front.of(FRONT_RULES, valid);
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
    const pool = [...retained, ...(this.fitted ? recent : this.valid)];
    this.state = { ...this.state, fitted: true, projection, fittedAtJobs: this.toldJobs };
    this.fillGrid(pool);
    return true;
  }

  /** Makes the grid of these candidates and a sample of the front. */
  private fillGrid(candidates: readonly Candidate[]): void {
    const pool = new Set([...candidates, ...thinned(this.front, FRONT_SAMPLE_SIZE)]);
    const entries = [...pool].flatMap((candidate) => this.entryOf(candidate) ?? []);
    this.currentGrid = Grid.of(this.settings.archive, entries);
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

/** Warm-up and refits wait for the search's own new candidates. */
function countsTowardsFit(plan: Plan): boolean {
  const { role } = traitsOf(plan);
  return role === "variation" || role === "graft";
}
