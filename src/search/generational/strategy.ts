import { Archive } from "../archive/archive";
import { at } from "../arrays";
import type { SearchSettings } from "../settings";
import type { Question, SearchHistory, Strategy } from "../strategy";
import type { Plan } from "../trial";
import { Islands } from "./islands";
import { Ledger } from "./ledger";
import type { Member } from "./saved";

/** A genetic algorithm with one population on each island. */
export function restoreGenerational(settings: SearchSettings, history: SearchHistory): Strategy {
  const archive = Archive.restore(settings, history);
  const ledger = new Ledger(settings, history);
  const islands = new Islands(settings, history.saved, ledger);
  let lastIsland = history.trials.findLast(({ plan }) => plan.generation !== undefined)?.plan.island;

  function nextPlan(): Plan | undefined {
    const first = settings.islands.indexOf(lastIsland ?? "") + 1;
    for (let turn = 0; turn < settings.islands.length; turn++) {
      const index = (first + turn) % settings.islands.length;
      const next = islands.unplanned(index);
      if (next) return planFor(next.member, next.generation, at(settings.islands, index), history.root.commit);
    }
    return undefined;
  }

  function adopt(ordinal: number, plan: Plan): void {
    ledger.notePlan(ordinal, plan);
    if (plan.generation !== undefined) lastIsland = plan.island;
  }

  return {
    ask({ ordinal, finishing }: Question) {
      const plan = finishing ? undefined : nextPlan();
      if (!plan) return ledger.untold > 0 ? "wait" : "done";
      adopt(ordinal, plan);
      return plan;
    },
    adopt,
    tell(ordinal, outcome) {
      ledger.noteOutcome(ordinal, outcome);
      islands.advance();
      const plan = ledger.planOf(ordinal);
      const told = archive.tell(plan, outcome);
      if (ledger.untold > 0 || nextPlan()) return told;
      // The search has ended, perhaps before the archive's warm-up has.
      const changes = [...told.changes, ...archive.fitEarly()];
      const admitted = outcome.valid && (archive.island(plan.island)?.grid.has(outcome.candidate.commit) ?? false);
      return { ...told, admitted, changes };
    },
    revise: (standings) => archive.revise(standings),
    save: () => islands.save(),
  };
}

function planFor(member: Member, generation: number, island: string, root: string): Plan {
  const { genome, operator, base, mate, donorIsland, parents } = member;
  return {
    island,
    operator,
    base: base ?? root,
    inspirations: mate === null || mate === base ? [] : [mate],
    donorIsland,
    migrant: donorIsland === null ? null : mate,
    variation: { kind: "genes", genome },
    generation,
    parents,
  };
}
