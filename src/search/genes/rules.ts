import { at } from "../arrays";
import type { Random } from "../random";
import type { SearchSettings } from "../settings";
import { type Condition, compileCondition } from "./expression";
import { mutateValue, randomValue } from "./operators";
import type { Genome } from "./types";

/** Enough to meet an equation such as `a + b == 100` by chance. */
const REPAIR_STEPS = 600;
/** The share of a repair's steps that are kept though they mend nothing, since a rule may need two genes to change. */
const SIDESTEP_SHARE = 0.1;

/** What the config says of genes together: its `rules`, and each gene's `when`. */
export class GeneRules {
  private readonly rules: readonly Condition[];
  private readonly conditions: readonly { readonly slot: number; readonly when: Condition }[];

  constructor(
    private readonly settings: Pick<SearchSettings, "genes" | "rules">,
    readonly root: Genome,
  ) {
    const { genes, rules = [] } = settings;
    this.rules = rules.map((rule) => compileCondition(rule, genes));
    this.conditions = genes.flatMap(({ gene }, slot) =>
      gene.when === undefined ? [] : [{ slot, when: compileCondition(gene.when, genes) }],
    );
  }

  get hasConditions(): boolean {
    return this.conditions.length > 0;
  }

  /** The places of the genes that decide whether the gene at `slot` counts. */
  decidersOf(slot: number): readonly number[] {
    return this.conditions.find((condition) => condition.slot === slot)?.when.slots ?? [];
  }

  counts(slot: number, genome: Genome): boolean {
    return this.conditions.find((condition) => condition.slot === slot)?.when.holds(genome) ?? true;
  }

  /** Gives each gene that does not count the root's value, so that it neither fills a patch nor makes a genome new. */
  normalised(genome: Genome): Genome {
    const idle = this.conditions.find(({ slot, when }) => genome[slot] !== this.root[slot] && !when.holds(genome));
    return idle ? this.normalised(genome.with(idle.slot, at(this.root, idle.slot))) : genome;
  }

  broken(genome: Genome): Condition[] {
    return this.rules.filter(({ holds }) => !holds(genome));
  }

  /** A normalised genome that keeps every rule, and differs only in genes of broken ones. Null if none is found. */
  repaired(start: Genome, random: Random): Genome | null {
    let genome = this.normalised(start);
    let broken = this.broken(genome);
    for (let step = 0; broken.length > 0 && step < REPAIR_STEPS; step++) {
      const slot = random.pick(random.pick(broken).slots);
      const { gene } = at(this.settings.genes, slot);
      const value = random.chance(0.5) ? mutateValue(gene, at(genome, slot), random) : randomValue(gene, random);
      const next = this.normalised(genome.with(slot, value));
      const left = this.broken(next);
      if (left.length < broken.length || (left.length === broken.length && random.chance(SIDESTEP_SHARE))) {
        [genome, broken] = [next, left];
      }
    }
    return broken.length === 0 ? genome : null;
  }
}
