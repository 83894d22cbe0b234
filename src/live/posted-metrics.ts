import { type Config, nearestName } from "../contract";
import { layoutOf, plainName } from "../records";
import { type Metrics, SUCCESS } from "../search";

export interface PostedMetrics {
  /** Under the config's spelling. Those that it does not name are kept too, for a later config that does. */
  readonly metrics: Metrics;
  readonly warnings: readonly string[];
}

/** Gives the reader of the metrics in an outcome. Null is a metric that was not measured. */
export function postedMetricsReader(
  config: Config,
): (posted: Readonly<Record<string, number | boolean | null>>) => PostedMetrics {
  const { search, evaluator } = config;
  const named = evaluator.records
    ? layoutOf(config, evaluator.records).metrics
    : [...search.objectives, ...search.constraints].map(({ name }) => name);
  const byPlainName = new Map(named.map((name) => [plainName(name), name]));
  return (posted) => {
    const metrics = new Map<string, number>();
    const warnings: string[] = [];
    for (const [key, value] of Object.entries(posted)) {
      const plain = plainName(key);
      // An outcome has a field of its own for that.
      if (plain === SUCCESS) continue;
      const name = byPlainName.get(plain);
      if (value !== null) metrics.set(name ?? key, Number(value));
      if (name !== undefined) continue;
      const nearest = nearestName(key, named);
      warnings.push(
        `The config does not use the metric ${JSON.stringify(key)}${nearest ? `; the most similar is "${nearest}"` : ""}.`,
      );
    }
    return { metrics: Object.fromEntries(metrics), warnings };
  };
}
