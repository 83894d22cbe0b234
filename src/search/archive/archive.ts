import type { Random } from "../random";
import type { SearchSettings } from "../settings";
import type { Standings } from "../standings/standings";
import type { SearchHistory, Told } from "../strategy";
import type { Candidate, Outcome, Plan, Trial } from "../trial";
import { Island } from "./island";
import type { ArchiveChange, Elite } from "./island-state";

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

  /** Takes in the present standings: fronts follow the estimates, and a candidate that was refuted leaves. */
  revise(standings: Standings): ArchiveChange[] {
    return this.islands.flatMap((island) => island.revise((commit) => standings.candidate(commit)));
  }

  /** Gives axes and elites to the islands that have none yet, for a search that ends before their warm-up does. */
  fitEarly(): ArchiveChange[] {
    return this.islands.flatMap((island) => island.fitEarly());
  }

  /** An elite of another ready island that is neither `taken` nor an elite of the target: a donor, a cell, a member. */
  pickMigrant(target: string, taken: readonly string[], random: Random): Migration | null {
    const home = this.island(target);
    const donors = random.shuffled(this.islands.filter((island) => island !== home && island.ready));
    const isNew = ({ commit }: Elite): boolean => !taken.includes(commit) && !home?.grid.has(commit);
    for (const donor of donors) {
      for (const cell of random.shuffled(donor.grid.cells)) {
        const members = donor.grid.frontOf(cell).filter(isNew);
        if (members.length > 0) return { donorIsland: donor.id, migrant: donor.candidateOf(random.pick(members)) };
      }
    }
    return null;
  }
}
