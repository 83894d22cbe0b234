// Scores a configuration that a client names.
import { type Experiment, nearestName, UserError } from "../contract";
import { withGenomeReader } from "../gene-files";
import { resolveRoot } from "../git";
import { createScorer, gatherRecords, geneName, measureFromRecords } from "../records";
import {
  at,
  type GeneSpace,
  type GeneValue,
  type Genome,
  genomeKey,
  isAllowed,
  judgeMeasurement,
  type Measurement,
  type Metrics,
  metricOf,
} from "../search";
import { type ExperimentWatch, genesByFile } from "../views";
import { type Configuration, toConfiguration } from "./population";

export interface ScoredConfiguration {
  readonly configuration: Configuration;
  readonly fitness: number | null;
  readonly standard_error: number | null;
  readonly metrics: Metrics | null;
  readonly has_run: boolean;
  readonly keeps_constraints: boolean | null;
  readonly detail: string | null;
}

/** From the records as the last evolution read them; with a command for an evaluator, from the stored candidates. */
export async function scoreConfiguration(
  watch: ExperimentWatch,
  given: Readonly<Record<string, unknown>>,
): Promise<ScoredConfiguration> {
  const { search } = watch.experiment.config;
  const standings = watch.standings();
  if (standings && JSON.stringify(standings.settings.genes) !== JSON.stringify(search.genes))
    throw new UserError("The genes have changed since the last evolution.", "POST /ga/evolve first.", "needs-rebuild");
  const root = standings?.root.genome ?? (await readRoot(watch.experiment));
  const genome = toGenome(search.genes, given, root);
  const { measurement, detail } = await measure(watch, genome, root);
  return {
    configuration: toConfiguration(genesByFile(search.genes, genome)),
    fitness: metricOf(measurement?.metrics ?? {}, at(search.objectives, 0).name) ?? null,
    standard_error: measurement?.evidence?.error ?? null,
    metrics: measurement?.metrics ?? null,
    has_run: measurement?.evidence?.hasRun ?? measurement !== null,
    keeps_constraints: measurement && judgeMeasurement(search, measurement)?.reason !== "constraint",
    detail,
  };
}

async function readRoot(experiment: Experiment): Promise<Genome> {
  const commit = await resolveRoot(experiment, null);
  return withGenomeReader(experiment, (read) => read(commit));
}

async function measure(
  watch: ExperimentWatch,
  genome: Genome,
  root: Genome,
): Promise<{ measurement: Measurement | null; detail: string | null }> {
  const { experiment } = watch;
  const { records } = experiment.config.evaluator;
  if (records) {
    const { measurement, failure } = watch.standings()
      ? measureFromRecords(experiment, genome)
      : createScorer(await gatherRecords(experiment, records, {}, root))(genome);
    return { measurement, detail: failure?.detail ?? measurement?.summary ?? null };
  }
  const key = genomeKey(genome);
  const same = [...(watch.standings()?.all() ?? [])].find(
    ({ fact, measured }) => measured && genomeKey(fact.genome) === key,
  );
  return same
    ? { measurement: same.measured, detail: `Measured on ${same.fact.commit}.` }
    : { measurement: null, detail: "No candidate with these genes has been measured." };
}

function toGenome(space: GeneSpace, given: Readonly<Record<string, unknown>>, root: Genome): Genome {
  const names = space.map((slot) => geneName(space, slot));
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const nearest = nearestName(unknown, names);
    throw new UserError(
      `There is no gene ${JSON.stringify(unknown.slice(0, 100))}${nearest ? `; the most similar is "${nearest}"` : ""}.`,
      'Name the genes as the "configuration" of POST /arms/select does.',
      "bad-call",
    );
  }
  return space.map((slot, place) => {
    const name = at(names, place);
    if (!Object.hasOwn(given, name)) return at(root, place);
    const value = given[name] as GeneValue;
    if (value !== null && isAllowed([slot], [value])) return value;
    throw new UserError(
      `The gene "${name}" does not allow that value.`,
      `It is ${JSON.stringify(slot.gene).slice(0, 500)}.`,
      "bad-call",
    );
  });
}
