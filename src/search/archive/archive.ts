import type { Random } from "../random";
import type { SearchSettings } from "../settings";
import type { SearchHistory, Told } from "../strategy";
import type { Candidate, Outcome, Plan, Trial } from "../trial";
import { Island } from "./island";
import type { ArchiveChange } from "./island-state";

export interface Migration {
  readonly donorIsland: string;
  readonly migrant: Candidate;
}

/** The configured islands, to which any strategy offers its candidates. */
export class Archive {
  static restore(settings: SearchSettings, history: SearchHistory): Archive {
    const trials = new Map<string, Trial[]>(settings.islands.map((id) => [id, []]));
    for (const trial of history.trials) trials.get(trial.plan.island)?.push(trial);
    const origin = { root: history.root, rootIsValid: history.rootIsValid };
    const islands: Island[] = [];
    for (const [id, own] of trials) {
      const stored = history.islands.find(({ state }) => state.id === id);
      islands.push(Island.restore(id, settings, origin, own, stored));
    }
    return new Archive(islands);
  }

  /** `islands` are in the config's order. */
  private constructor(readonly islands: readonly Island[]) {}

  /** Undefined for an island that has left the config. */
  island(id: string): Island | undefined {
    return this.islands.find((island) => island.id === id);
  }

  /** Takes every job's outcome, since failures count towards warm-up too, and fits the island's axes when it is time. */
  tell(plan: Plan, outcome: Outcome): Told {
    const island = this.island(plan.island);
    return island ? island.tell(plan, outcome) : { admitted: false, improved: false, changes: [] };
  }

  /** Gives axes and elites to the islands that have none yet, for a search that ends before their warm-up does. */
  fitEarly(): ArchiveChange[] {
    return this.islands.flatMap((island) => island.fitEarly());
  }

  /**
   * An elite of another ready island whose commit is not `taken`: a donor, then a cell, then a member. One that the
   * target also holds, such as the root, brings nothing new and is the last resort.
   */
  pickMigrant(target: string, taken: readonly string[], random: Random): Migration | null {
    const home = this.island(target);
    const donors = random.shuffled(this.islands.filter((island) => island !== home && island.ready));
    for (const mustBeNew of [true, false]) {
      for (const donor of donors) {
        for (const cell of random.shuffled(donor.grid.cells)) {
          const members = donor.grid
            .frontOf(cell)
            .filter(({ commit }) => !taken.includes(commit) && !(mustBeNew && home?.grid.has(commit)));
          if (members.length > 0) return { donorIsland: donor.id, migrant: donor.candidateOf(random.pick(members)) };
        }
      }
    }
    return null;
  }
}
