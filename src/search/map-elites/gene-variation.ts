import { at } from "../arrays";
import { genomeKey } from "../genes/encode";
import { everyCombination, fromLeaves, type Leaf, type LeafGene, leafGenes, toLeaves } from "../genes/leaves";
import { crossover, mutateGenome, randomValue, scalarAtQuantile } from "../genes/operators";
import type { GeneSpace, Genome } from "../genes/types";
import { Random } from "../random";
import type { SearchSettings } from "../settings";
import type { Candidate, Outcome, Plan } from "../trial";

const ATTEMPTS = 32;

export interface VariationRequest {
  readonly operator: string;
  readonly island: string;
  readonly base: Candidate;
  readonly inspirations: readonly Candidate[];
  /** The island's own Pareto front. */
  readonly front: readonly Candidate[];
  readonly random: Random;
}

/** Chooses the genomes of gene jobs. Its answers depend on the set of trials noted, not on their order. */
export class GeneVariation {
  readonly operators: readonly string[] = ["surrogate", "crossover"];
  private readonly space: GeneSpace;
  private readonly genes: readonly LeafGene[];
  private readonly tried = new Set<string>();

  constructor(
    private readonly settings: SearchSettings,
    private readonly root: Candidate,
    _noisy: boolean,
  ) {
    this.space = settings.genes;
    this.genes = leafGenes(this.space);
    this.tried.add(genomeKey(root.genome));
  }

  notePlanned(_ordinal: number, plan: Plan): void {
    if (plan.variation.kind === "genes") this.tried.add(genomeKey(plan.variation.genome));
  }

  noteOutcome(_ordinal: number, _outcome: Outcome): void {}

  /** The island's `index`th point of a Latin hypercube, to be written onto the root. Null when none is left. */
  warmUp(island: string, index: number, random: Random): Genome | null {
    const size = Math.max(1, this.settings.archive.warmupJobs);
    const design = new Random(this.settings.seed, "warm-up", island, Math.floor(index / size));
    const strata = Array.from({ length: size }, (_, stratum) => stratum);
    const leaves = this.genes.map((gene) => {
      if (gene.type === "list") return randomValue(gene, random) as Leaf;
      return scalarAtQuantile(gene, (at(design.shuffled(strata), index % size) + random.float()) / size);
    });
    return this.untried(fromLeaves(this.space, leaves, this.root.genome), random);
  }

  /** A genome not yet tried on the base's code. Null when none is left. */
  vary({ base, inspirations, random }: VariationRequest): Genome | null {
    const mate = inspirations.length > 0 ? random.pick(inspirations) : base;
    const child = crossover(this.space, base.genome, mate.genome, random);
    const mutant = mutateGenome(this.space, child, 1 / this.genes.length, random);
    return this.untried(fromLeaves(this.space, toLeaves(this.space, mutant), mutant), random);
  }

  private untried(start: Genome, random: Random): Genome | null {
    let genome = start;
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      if (!this.tried.has(genomeKey(genome))) return genome;
      genome = mutateGenome(this.space, genome, Math.max(1 / this.genes.length, attempt / ATTEMPTS), random);
    }
    for (const leaves of everyCombination(this.genes)) {
      genome = fromLeaves(this.space, leaves, start);
      if (!this.tried.has(genomeKey(genome))) return genome;
    }
    return null;
  }
}
