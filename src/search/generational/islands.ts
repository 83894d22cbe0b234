import { at } from "../arrays";
import { type InnovationEntries, InnovationRegistry } from "../genes/graph-innovations";
import { GeneRules } from "../genes/rules";
import type { SearchSettings } from "../settings";
import type { SearchHistory } from "../strategy";
import { ROOT_ORDINAL } from "../trial";
import { type Donor, nextPopulation } from "./breeding";
import { type BreedingContext, firstPopulation } from "./founders";
import { mergedFront } from "./improvement";
import { isMeasured, type Ledger } from "./ledger";
import { hasConverged } from "./progress";
import { reviewGeneration } from "./review";
import {
  type GenerationReport,
  innovationsKey,
  type Member,
  type Population,
  populationKey,
  reportKey,
  savedPopulation,
  savedReports,
  savedSeries,
} from "./saved";

interface Island {
  readonly id: string;
  population: Population;
  readonly reports: GenerationReport[];
}

/** Each island's population. A generation is bred when its parents' last result is told, never when asked for. */
export class Islands {
  private readonly context: BreedingContext;
  private readonly innovations: InnovationEntries[];
  private readonly islands: readonly Island[];
  private saved: Record<string, unknown> | null = null;

  constructor(settings: SearchSettings, saved: SearchHistory["saved"], ledger: Ledger) {
    this.innovations = savedSeries(saved, innovationsKey);
    const rules = new GeneRules(settings, ledger.resultAt(ROOT_ORDINAL).genome);
    this.context = { settings, ledger, rules, registry: new InnovationRegistry(this.innovations) };
    this.islands = settings.islands.map((id) => ({
      id,
      population: savedPopulation(saved, id) ?? firstPopulation(id, this.context),
      reports: savedReports(saved, id),
    }));
    this.advance();
  }

  /** The first member that needs a job; undefined while the island waits, and when it has finished. */
  unplanned(index: number): { readonly member: Member; readonly generation: number } | undefined {
    const { members, generation } = at(this.islands, index).population;
    if (generation >= this.context.settings.generational.generations) return undefined;
    const member = members.find((candidate) => this.context.ledger.trialOf(candidate) === undefined);
    return member && { member, generation };
  }

  /** Closes every generation that has all its results. One result may close several, since islands share trials. */
  advance(): void {
    const { ledger, registry } = this.context;
    for (const island of this.islands) {
      // Members are planned in order, so a search from the end finds a missing result soonest.
      while (!this.hasFinished(island) && !island.population.members.findLast((member) => !ledger.resultOf(member))) {
        const review = reviewGeneration(island.id, island.population, this.context);
        island.reports[island.population.generation] = review.report;
        this.saved = null;
        if (this.hasFinished(island)) break;
        island.population = nextPopulation(island.id, island.population, review, this.donorsTo(island), this.context);
      }
    }
    const fresh = registry.takeFresh();
    if (fresh) this.innovations.push(fresh);
  }

  /** Returns the same objects until something changes, so that the caller can skip writing them again. */
  save(): Record<string, unknown> {
    this.saved ??= Object.fromEntries([
      ...this.innovations.map((entries, index) => [innovationsKey(index), entries]),
      ...this.islands.flatMap(({ id, population, reports }) => [
        [populationKey(id), population],
        ...reports.map((report) => [reportKey(id, report.generation), report]),
      ]),
    ]) as Record<string, unknown>;
    return this.saved;
  }

  private hasFinished({ population, reports }: Island): boolean {
    const { settings } = this.context;
    return reports.length >= settings.generational.generations || hasConverged(population, reports, settings);
  }

  private donorsTo(target: Island): Donor[] {
    const { ledger } = this.context;
    return this.islands
      .filter((island) => island !== target)
      .map(({ id, population }) => {
        const earlier = population.front.map((ordinal) => ledger.resultAt(ordinal));
        const current = population.members.flatMap((member) => ledger.resultOf(member) ?? []);
        return { island: id, front: mergedFront(earlier.filter(isMeasured), current.filter(isMeasured)) };
      });
  }
}
