import { at, clamp } from "../arrays";
import { genomeKey } from "../genes/encode";
import { everyCombination, fromLeaves, type LeafGene, leafGenes, toLeaves } from "../genes/leaves";
import type { GenomeJudge } from "../genes/limits";
import { genomeJudge } from "../genes/limits";
import { crossover, mutateGenome } from "../genes/operators";
import { GeneRules } from "../genes/rules";
import type { GeneSpace, Genome } from "../genes/types";
import { reachAmong, warmUpDesign } from "../genes/warm-up";
import type { Scores } from "../pareto";
import { Random } from "../random";
import type { SearchSettings } from "../settings";
import { type Code, Observations, outputsOf } from "../surrogate/observations";
import { Surrogate } from "../surrogate/surrogate";
import type { Candidate, Outcome, Plan } from "../trial";

const SURROGATE = "surrogate";
/** How often a genome that was tried before is mutated again, before the space is searched in order. */
const MUTATION_ATTEMPTS = 32;
const MAX_DESIGN_SIZE = 256;
/** The search in order gives up after this many genomes that the rules forbid, since a float has too many values. */
const MAX_FORBIDDEN = 20_000;

export interface VariationRequest {
  readonly operator: string;
  readonly base: Candidate;
  readonly inspirations: readonly Candidate[];
  /** The island's own Pareto front. */
  readonly front: readonly Candidate[];
  readonly random: Random;
}

/** Chooses the genomes of gene jobs. Its answers depend on which trials it was told, not on when. */
export class GeneVariation {
  readonly operators: readonly string[] = [SURROGATE, "crossover"];
  private readonly space: GeneSpace;
  private readonly genes: readonly LeafGene[];
  private readonly observations = new Observations();
  private readonly surrogate: Surrogate;
  private readonly rules: GeneRules;
  private readonly judge: GenomeJudge;
  private readonly rootCode: Code;
  private readonly byCommit = new Map<string, { readonly code: Code; readonly scores: Scores }>();
  private readonly untold = new Map<number, Plan>();

  constructor(
    private readonly settings: SearchSettings,
    private readonly root: Candidate,
    noisy: boolean,
  ) {
    this.space = settings.genes;
    this.genes = leafGenes(this.space);
    this.rules = new GeneRules(settings, root.genome);
    this.judge = genomeJudge(this.space, settings);
    this.surrogate = new Surrogate(settings, this.rules, this.observations, noisy);
    this.rootCode = { tried: new Set([genomeKey(root.genome)]), gain: root.scores.map(() => 0) };
    this.byCommit.set(root.commit, { code: this.rootCode, scores: root.scores });
    this.observations.plan(root.ordinal, this.rootCode, root.genome);
    this.observations.settle(root.ordinal, outputsOf(settings, root.metrics, null));
  }

  notePlanned(ordinal: number, plan: Plan): void {
    this.untold.set(ordinal, plan);
    if (plan.variation.kind !== "genes") return;
    const code = this.codeOf(plan.base);
    code.tried.add(genomeKey(plan.variation.genome));
    this.observations.plan(ordinal, code, plan.variation.genome);
  }

  noteOutcome(ordinal: number, outcome: Outcome): void {
    const plan = this.untold.get(ordinal);
    if (!plan) throw new RangeError(`Job ${ordinal} was not planned, or was told before`);
    this.untold.delete(ordinal);
    if (outcome.valid) {
      const { commit, scores } = outcome.candidate;
      const code = plan.variation.kind === "genes" ? this.codeOf(plan.base) : this.editedCode(plan, outcome.candidate);
      this.byCommit.set(commit, { code, scores });
    }
    if (plan.variation.kind !== "genes") return;
    const outputs = outcome.valid
      ? outputsOf(this.settings, outcome.candidate.metrics, null)
      : outputsOf(this.settings, outcome.metrics, outcome.reason);
    // A model would credit the result of a value that is out of range by now to the nearest value in range.
    const isExcluded = !outcome.valid && this.judge(plan.variation.genome, this.root.genome) !== null;
    const isEstimate = !outcome.valid && outcome.reason === "screened-out";
    this.observations.settle(ordinal, isExcluded ? outputs.map(() => Number.NaN) : outputs, isEstimate);
  }

  /** The `index`th genome of the island's own warm-up, for the root. Null when no genome is left. */
  warmUp(island: string, index: number, random: Random): Genome | null {
    const size = clamp(this.settings.archive.warmupJobs, 1, MAX_DESIGN_SIZE);
    const round = Math.floor(index / size);
    // A warm-up goes on while it finds nothing valid, and must then look further afield.
    const reach = round === 0 ? reachAmong(this.genes) : 1;
    const design = new Random(this.settings.seed, "warm-up", island, round);
    const rows = warmUpDesign(this.genes, toLeaves(this.space, this.root.genome), { size, reach }, design);
    const leaves = at(rows, index % size);
    return this.untried(fromLeaves(this.space, leaves, this.root.genome), this.rootCode, random);
  }

  /** Early on, each evaluation counts too much to be spent on a blind child. */
  isDue(operator: string): boolean {
    return operator === SURROGATE || !this.surrogate.isEarly;
  }

  /** A genome not yet tried on the base's code. Null when none is left. */
  vary(request: VariationRequest): Genome | null {
    const { operator, base, inspirations, front, random } = request;
    const code = this.codeOf(base.commit);
    if (operator === SURROGATE) {
      const proposal = this.surrogate.propose({ base, inspirations, front, code, random });
      if (proposal) return proposal;
    }
    const mate = inspirations.length > 0 ? random.pick(inspirations) : base;
    const child = crossover(this.space, base.genome, mate.genome, random);
    // A parent that a person or an agent wrote may lie outside the ranges; its child must not.
    const inRange = fromLeaves(this.space, toLeaves(this.space, child), child);
    return this.untried(mutateGenome(this.space, inRange, 1 / this.genes.length, random), code, random);
  }

  private codeOf(commit: string): Code {
    return this.byCommit.get(commit)?.code ?? this.rootCode;
  }

  /** The code of a candidate that an agent, a graft or the user made. */
  private editedCode(plan: Plan, { scores, genome, change }: Candidate): Code {
    const base = this.byCommit.get(plan.base) ?? { code: this.rootCode, scores: this.root.scores };
    const gain = scores.map((score, axis) => at(base.code.gain, axis) + score - at(base.scores, axis));
    const code = change === null ? this.rootCode : { tried: new Set<string>(), gain };
    code.tried.add(genomeKey(genome));
    return code;
  }

  private untried(start: Genome, { tried }: Code, random: Random): Genome | null {
    let genome = start;
    for (let attempt = 1; attempt <= MUTATION_ATTEMPTS; attempt++) {
      const lawful = this.rules.repaired(genome, random);
      if (lawful && !tried.has(genomeKey(lawful))) return lawful;
      genome = mutateGenome(this.space, genome, Math.max(1 / this.genes.length, attempt / MUTATION_ATTEMPTS), random);
    }
    let left = tried.size + MAX_FORBIDDEN;
    for (const leaves of everyCombination(this.genes)) {
      genome = this.rules.normalised(fromLeaves(this.space, leaves, start));
      if (this.rules.broken(genome).length === 0 && !tried.has(genomeKey(genome))) return genome;
      if (left-- === 0) break;
    }
    return null;
  }
}
