import { isConstant, type MeasurementFact, type Metrics, metricOf, type SearchSettings } from "../search";

/** The objectives in which any commit has given two different values, with the same commands on the same host. */
export class KnownNoise {
  private readonly first = new Map<string, Metrics>();
  private readonly varying = new Set<string>();

  constructor(
    private readonly search: SearchSettings,
    measurements: readonly MeasurementFact[],
  ) {
    for (const fact of measurements) if (fact.purpose !== "screen") this.add(fact);
  }

  get isNoisy(): boolean {
    return this.varying.size > 0;
  }

  varies(objective: string): boolean {
    return this.varying.has(objective);
  }

  add(fact: MeasurementFact): void {
    for (const { commit, metrics } of fact.reference ? [fact, fact.reference] : [fact]) {
      const key = `${commit} ${fact.host} ${fact.commands}`;
      const first = this.first.get(key);
      if (!first) {
        this.first.set(key, metrics);
        continue;
      }
      for (const { name } of this.search.objectives) {
        const values = [first, metrics].flatMap((side) => metricOf(side, name) ?? []);
        if (!isConstant(values, this.search.archive.epsilon)) this.varying.add(name);
      }
    }
  }
}
