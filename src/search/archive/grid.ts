import { at } from "../arrays";
import { compareCommits, covers, crowdingDistances, dominates, nonDominated } from "../pareto";
import type { ArchiveSettings } from "../settings";
import type { Elite } from "./island-state";

/** One island's cells, each with a bounded Pareto front. Every list has an order that only its content decides. */
export class Grid {
  private readonly fronts = new Map<number, readonly Elite[]>();
  private readonly commits = new Set<string>();
  private readonly occupied: number[];
  private leading: readonly number[] | null = null;

  /** Takes elites that already form fronts, such as stored ones. */
  constructor(
    private readonly settings: ArchiveSettings,
    elites: readonly Elite[],
  ) {
    for (const [cell, front] of byCell(elites)) this.replace(cell, front);
    this.occupied = [...this.fronts.keys()].sort((a, b) => a - b);
  }

  /** The grid of the best among entries whose commits differ. */
  static of(settings: ArchiveSettings, entries: readonly Elite[]): Grid {
    const elites: Elite[] = [];
    for (const rivals of byCell(entries).values()) {
      elites.push(...thin(nonDominated(rivals, scoresOf, settings.epsilon), settings));
    }
    return new Grid(settings, elites);
  }

  /** The cells that hold an elite. */
  get cells(): readonly number[] {
    return this.occupied;
  }

  /** The cells that hold an elite that none in any cell dominates. */
  get leadingCells(): readonly number[] {
    this.leading ??= [...new Set(nonDominated(this.elites(), scoresOf, this.settings.epsilon).map(({ cell }) => cell))];
    return this.leading;
  }

  frontOf(cell: number): readonly Elite[] {
    return this.fronts.get(cell) ?? [];
  }

  elites(): Elite[] {
    return this.occupied.flatMap((cell) => this.frontOf(cell));
  }

  has(commit: string): boolean {
    return this.commits.has(commit);
  }

  /** True when the entry joined the front of its cell; otherwise nothing has changed. */
  offer(entry: Elite): boolean {
    const { epsilon } = this.settings;
    const members = this.frontOf(entry.cell);
    const keepsItOut = ({ scores, commit }: Elite): boolean =>
      dominates(scores, entry.scores, epsilon) || (covers(scores, entry.scores, epsilon) && commit < entry.commit);
    if (this.has(entry.commit) || members.some(keepsItOut)) return false;
    const front = thin(
      [...members.filter(({ scores }) => !covers(entry.scores, scores, epsilon)), entry],
      this.settings,
    );
    if (!front.includes(entry)) return false;
    if (members.length === 0)
      this.occupied.splice(this.occupied.findLastIndex((cell) => cell < entry.cell) + 1, 0, entry.cell);
    this.replace(entry.cell, front);
    return true;
  }

  private replace(cell: number, front: readonly Elite[]): void {
    for (const { commit } of this.frontOf(cell)) this.commits.delete(commit);
    for (const { commit } of front) this.commits.add(commit);
    this.fronts.set(cell, front.toSorted(byCommit));
    this.leading = null;
  }
}

/** Drops the most crowded members until the front fits. Of equally crowded ones, the lowest commit stays. */
function thin(front: readonly Elite[], { frontMaxSize, epsilon }: ArchiveSettings): Elite[] {
  let kept = front.toSorted(byCommit);
  while (kept.length > frontMaxSize) {
    const distances = crowdingDistances(kept.map(scoresOf), epsilon);
    // A refit can bring hundreds to one cell; dropping them one by one would take quadratic time.
    const dropping = Math.ceil((kept.length - frontMaxSize) / 3);
    const dropped = new Set(
      [...kept.keys()].sort((a, b) => at(distances, a) - at(distances, b) || b - a).slice(0, dropping),
    );
    kept = kept.filter((_, index) => !dropped.has(index));
  }
  return kept;
}

function byCell(elites: readonly Elite[]): Map<number, Elite[]> {
  const groups = new Map<number, Elite[]>();
  for (const elite of elites) {
    const group = groups.get(elite.cell);
    if (group) group.push(elite);
    else groups.set(elite.cell, [elite]);
  }
  return groups;
}

function byCommit(a: Elite, b: Elite): number {
  return compareCommits(a.commit, b.commit);
}

function scoresOf(elite: Elite): readonly number[] {
  return elite.scores;
}
