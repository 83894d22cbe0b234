import { resolve } from "node:path";
import { type Experiment, type RecordsConfig, UserError } from "../contract";
import type { Variables } from "../host";
import { countOf, formatValue } from "../present";
import { at, type Genome } from "../search";
import { goalOf } from "./goal";
import { type Layout, layoutOf } from "./layout";
import type { Evidence } from "./score";
import { readOutcomes } from "./sources/outcomes";
import { oldestTimeMs, Rows } from "./sources/rows";
import { Tally } from "./tally";

const NOTABLE_SHARE = 0.02;

export interface Gathered extends Evidence {
  /** How many records each source gave. */
  readonly summary: string;
  readonly warnings: string[];
}

/** Streams every source into one snapshot. `env` is laid over this process's environment. */
export async function gatherRecords(
  experiment: Experiment,
  settings: RecordsConfig,
  env: Variables,
  rootGenome: Genome,
): Promise<Gathered> {
  const { config, workspace } = experiment;
  const { file, postgres } = settings;
  const layout = layoutOf(config, settings);
  const tally = new Tally(layout);
  const oldestMs = oldestTimeMs(layout, Date.now());
  const counts: string[] = [];
  const warnings: string[] = [];
  const read = async (source: string, readInto: (rows: Rows) => Promise<void>): Promise<void> => {
    const before = tally.seen;
    const rows = new Rows(layout, oldestMs, (record) => tally.add(record));
    await readInto(rows);
    warnings.push(...rows.finish());
    counts.push(`${countOf(tally.seen - before, "record")} from ${source}`);
  };

  if (file !== undefined) {
    const { readRecordsFile } = await import("./sources/file-source");
    await read(file, (rows) => readRecordsFile(resolve(workspace.dir, file), file, rows));
  }
  if (postgres) {
    const { readPostgres } = await import("./sources/postgres-source");
    const url = (env[postgres.urlEnv] ?? process.env[postgres.urlEnv])?.trim();
    await read("the query", (rows) => readPostgres(postgres, url, config.evaluator.timeoutSeconds, rows));
  }
  const goal = goalOf(config.search, settings, {});
  const outcomes = { stateDir: workspace.stateDir, space: config.search.genes, rootGenome, goal, oldestMs };
  await read("posted outcomes", () => readOutcomes(outcomes, layout, tally));

  const snapshot = tally.snapshot();
  const summary = counts.join(", ");
  const absent = layout.metrics.find((_, index) => !snapshot.ranges[index]);
  if (tally.seen === 0) {
    throw new UserError(
      `There are no records${settings.maxAgeDays ? ` from the last ${settings.maxAgeDays} days` : ""}: ${summary}.`,
      'Name a "file" or a "postgres" query that has some in "evaluator.records", or post outcomes to `loreley serve`.',
      "records-unavailable",
    );
  }
  if (absent !== undefined) {
    throw new UserError(
      `No record has a value for the metric "${absent}".`,
      'Add that column to the records, or correct the name. The metric "fitness" needs "evaluator.records.weights".',
      "bad-records",
    );
  }
  if (tally.kept < tally.seen) {
    warnings.push(
      `The ${tally.seen} records hold too many different configurations, so a sample of ${tally.kept} is used. Round their genes to use them all.`,
    );
  }
  return { layout, snapshot, summary, warnings: [...warnings, ...rangeWarnings(layout, tally)] };
}

/** Many values beyond a stated range mostly mean another unit, such as per cent for a share. */
function rangeWarnings({ metrics, settings }: Layout, { ranges, outside }: Tally): string[] {
  return metrics.flatMap((name, index) => {
    const { count, of } = at(outside, index);
    if (count === 0 || count < NOTABLE_SHARE * of) return [];
    const { min = "any", max = "any" } = settings.metrics[name] ?? {};
    const recorded = (ranges[index] ?? []).map((value) => formatValue(value)).join(" to ");
    return `"${name}" lies outside its stated range (min ${min}, max ${max}) in ${count} of ${countOf(of, "record")}, which go from ${recorded}. They count in full, so it may outweigh the other metrics. Correct the unit, or the range in "evaluator.records.metrics".`;
  });
}
