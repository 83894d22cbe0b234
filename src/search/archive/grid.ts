import { Front, type FrontRules } from "../front";
import { nonDominated } from "../pareto";
import type { ArchiveSettings } from "../settings";
import type { Elite } from "./island-state";

/** One island's cells, each with a bounded Pareto front. Every list has an order that only its content decides. */
export class Grid {
  private readonly fronts = new Map<number, Front<Elite>>();
  private readonly commits: Set<string>;
  private readonly occupied: number[];
  private leading: readonly number[] | null = null;

  /** Takes elites that already form fronts, such as stored ones. */
  constructor(
    private readonly settings: ArchiveSettings,
    elites: readonly Elite[],
  ) {
    for (const [cell, members] of groupByCell(elites)) this.fronts.set(cell, new Front(rulesOf(settings), members));
    this.commits = new Set(elites.map(({ commit }) => commit));
    this.occupied = [...this.fronts.keys()].sort((a, b) => a - b);
  }

  /** The grid of the best among entries whose commits differ. */
  static of(settings: ArchiveSettings, entries: readonly Elite[]): Grid {
    const elites = [...groupByCell(entries).values()].flatMap((rivals) => {
      const front = Front.of(rulesOf(settings), rivals);
      front.thinTo(settings.frontMaxSize);
      return front.members;
    });
    return new Grid(settings, elites);
  }

  /** The cells that hold an elite. */
  get cells(): readonly number[] {
    return this.occupied;
  }

  /** The cells that hold an elite that none in any cell dominates. */
  get leadingCells(): readonly number[] {
    this.leading ??= [
      ...new Set(nonDominated(this.elites(), ({ scores }) => scores, this.settings.epsilon).map(({ cell }) => cell)),
    ];
    return this.leading;
  }

  frontOf(cell: number): readonly Elite[] {
    return this.fronts.get(cell)?.members ?? [];
  }

  elites(): Elite[] {
    return this.occupied.flatMap((cell) => this.frontOf(cell));
  }

  has(commit: string): boolean {
    return this.commits.has(commit);
  }

  /** True when the entry joined the front of its cell; otherwise nothing has changed. */
  offer(entry: Elite): boolean {
    const front = this.fronts.get(entry.cell) ?? new Front(rulesOf(this.settings));
    const before = front.members;
    if (this.has(entry.commit) || !front.offer(entry)) return false;
    front.thinTo(this.settings.frontMaxSize);
    if (!front.members.includes(entry)) return false;

    if (before.length === 0) {
      this.fronts.set(entry.cell, front);
      this.occupied.splice(this.occupied.findLastIndex((cell) => cell < entry.cell) + 1, 0, entry.cell);
    }
    for (const { commit } of before) this.commits.delete(commit);
    for (const { commit } of front.members) this.commits.add(commit);
    this.leading = null;
    return true;
  }
}

function rulesOf({ epsilon }: ArchiveSettings): FrontRules<Elite> {
  return { epsilon, tieKey: ({ commit }) => commit };
}

export function groupByCell(elites: readonly Elite[]): Map<number, Elite[]> {
  const groups = new Map<number, Elite[]>();
  for (const elite of elites) {
    const group = groups.get(elite.cell);
    if (group) group.push(elite);
    else groups.set(elite.cell, [elite]);
  }
  return groups;
}
