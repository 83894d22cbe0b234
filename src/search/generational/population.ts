import type { Genome } from "../genes/types";
import type { SearchSettings } from "../settings";
import type { SearchHistory } from "../strategy";
import { Ledger } from "./ledger";
import { savedPopulation } from "./saved";

export interface MemberView {
  readonly genome: Genome;
  /** Null until it is evaluated, and when it failed. */
  readonly commit: string | null;
  /** The job that measures it, which elites and clones share with their original; null until that is planned. */
  readonly ordinal: number | null;
  readonly generation: number;
  readonly parents: readonly string[];
}

/** An island's current population; empty before it has one. */
export function readPopulation(history: SearchHistory, settings: SearchSettings, island: string): MemberView[] {
  const ledger = new Ledger(settings, history);
  return (savedPopulation(history.saved, island)?.members ?? []).map((member) => ({
    genome: member.genome,
    commit: ledger.resultOf(member)?.commit ?? null,
    ordinal: ledger.trialOf(member) ?? null,
    generation: member.generation,
    parents: member.parents,
  }));
}
