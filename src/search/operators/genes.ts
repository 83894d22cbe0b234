import type { Genome } from "../genes/types";
import type { SearchSettings } from "../settings";
import type { SearchHistory } from "../strategy";
import type { Variation } from "../trial";
import { GeneVariation } from "./gene-variation";
import type { Operator } from "./operator";

const WARM_UP = "warm-up";

/** The operators that choose gene values. They share one memory of what was tried, which the first keeps up. */
export function geneOperators(settings: SearchSettings, { root, noisy }: SearchHistory): Operator[] {
  if (settings.genes.length === 0) return [];
  const genes = new GeneVariation(settings, root, noisy);
  const warmUps = new Map<string, number>();
  const toVariation = (genome: Genome | null): Variation | null => genome && { kind: "genes", genome };

  const warmUp: Operator = {
    name: WARM_UP,
    warmUp: ({ island, random }) => toVariation(genes.warmUp(island.id, warmUps.get(island.id) ?? 0, random)),
    notePlanned(ordinal, plan) {
      genes.notePlanned(ordinal, plan);
      if (plan.operator === WARM_UP) warmUps.set(plan.island, (warmUps.get(plan.island) ?? 0) + 1);
    },
    noteOutcome: (ordinal, outcome) => genes.noteOutcome(ordinal, outcome),
  };
  const varying = genes.operators.map(
    (name): Operator => ({
      name,
      vary: ({ island, random }, parents) =>
        genes.isDue(name) ? toVariation(genes.vary({ operator: name, ...parents, front: island.front, random })) : null,
    }),
  );
  return [warmUp, ...varying];
}
