import { resolve } from "node:path";
import { type Experiment, type RecordsConfig, UserError } from "../contract";
import type { Variables } from "../host";
import { countOf } from "../present";
import { type GeneSpace, type Leaf, sum } from "../search";
import { eachOutcome, type Offer } from "../store";
import { type Layout, layoutOf, leavesOf, plainName } from "./layout";
import type { Evidence } from "./measure";
import { Rows } from "./rows";
import { Tally } from "./tally";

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
): Promise<Gathered> {
  const { config, workspace } = experiment;
  const { file, postgres } = settings;
  const layout = layoutOf(config, settings);
  const tally = new Tally(layout);
  const rows = new Rows(layout, Date.now(), (record) => tally.add(record));
  const counts: string[] = [];
  const count = async (source: string, read: () => Promise<void>): Promise<void> => {
    const before = tally.seen;
    await read();
    counts.push(`${countOf(tally.seen - before, "record")} from ${source}`);
  };

  if (file !== undefined) {
    const { readRecordsFile } = await import("./file-source");
    await count(file, () => readRecordsFile(resolve(workspace.dir, file), file, rows));
  }
  if (postgres) {
    const { readPostgres } = await import("./postgres-source");
    const url = (env[postgres.urlEnv] ?? process.env[postgres.urlEnv])?.trim();
    await count("the query", () => readPostgres(postgres, url, config.evaluator.timeoutSeconds, rows));
  }
  await count("posted outcomes", () => readOutcomes(experiment, layout, rows, tally));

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
  const warnings = [...rows.warnings.values()];
  const kept = sum(snapshot.points.map(({ records }) => records));
  if (kept < tally.seen) {
    warnings.push(
      `The ${tally.seen} records hold too many different configurations, so a sample of ${kept} is used. Round their genes to use them all.`,
    );
  }
  return { layout, snapshot, summary, warnings };
}

function readOutcomes({ config, workspace }: Experiment, layout: Layout, rows: Rows, tally: Tally): Promise<void> {
  const names = layout.metrics.map(plainName);
  const leavesByArm = new WeakMap<Offer, Leaf[] | null>();
  return eachOutcome(workspace.stateDir, ({ success, metrics, timeMs }, arm) => {
    if (!leavesByArm.has(arm)) leavesByArm.set(arm, armLeaves(config.search.genes, layout, arm));
    const leaves = leavesByArm.get(arm);
    if (!leaves) rows.warnings.set("", "Some posted outcomes are left out, since a gene was added after their arm.");
    if (!leaves || !rows.isRecent(timeMs)) return;
    const values = new Map(Object.entries(metrics).map(([name, value]) => [plainName(name), value]));
    values.set("success", Number(success));
    tally.add({ leaves, metrics: names.map((name) => values.get(name) ?? null) });
  });
}

function armLeaves(space: GeneSpace, layout: Layout, { genes }: Offer): Leaf[] | null {
  const genome = space.flatMap(({ file, key }) => (genes[file]?.[key] === undefined ? [] : [genes[file][key]]));
  return genome.length === space.length ? leavesOf(layout.genes, genome) : null;
}
