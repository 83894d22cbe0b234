import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Experiment, messageOf, recordsSchema, UserError } from "../contract";
import type { Genome, SearchSettings } from "../search";
import { folderDisk, replaceFile } from "../store";
import { geneColumns } from "./layout";
import { createScorer, type Evidence, type Score, type Scorer } from "./score";

/** In the experiment's state folder. A run writes it before its first job, and its workers read nothing else. */
const RECORDS_FILE = "records.json";

const scalar = z.union([z.string(), z.number(), z.boolean()]);

const fileSchema = z.object({
  layout: z.object({
    settings: recordsSchema,
    genes: z.array(z.object({ name: z.string() })),
    metrics: z.array(z.string()),
  }),
  snapshot: z.object({
    points: z.array(
      z.object({
        leaves: z.array(z.union([scalar, z.array(scalar)])),
        records: z.number(),
        counts: z.array(z.number()),
        means: z.array(z.number()),
        age: z.number().optional(),
        doubts: z.array(z.number()).optional(),
        idle: z.number().optional(),
      }),
    ),
    ranges: z.array(z.tuple([z.number(), z.number()]).nullable()),
    // Format 1 has none of the fields from here on.
    noise: z.array(z.number()).optional(),
    changedMs: z.number().nullable().default(null),
  }),
  lastRoot: z.object({ genomeKey: z.string(), metrics: z.record(z.string(), z.number()) }).optional(),
});

let loaded: { readonly stamp: string; readonly score: Scorer } | null = null;

export function saveEvidence(stateDir: string, { layout, snapshot, lastRoot }: Evidence): Promise<void> {
  const { settings, genes, metrics } = layout;
  const file = { layout: { settings, genes: genes.map(({ name }) => ({ name })), metrics }, snapshot, lastRoot };
  return replaceFile(folderDisk(stateDir), RECORDS_FILE, Buffer.from(JSON.stringify(file)));
}

/** Scores a genome from the records as the experiment's last run saw them. */
export function measureFromRecords({ config, workspace }: Experiment, genome: Genome): Score {
  const path = join(workspace.stateDir, RECORDS_FILE);
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) {
    throw new UserError(
      `The records of "${config.name}" have not been read here yet.`,
      "Start with `loreley run`.",
      "records-unavailable",
    );
  }
  const stamp = [path, stat.ino, stat.size, stat.mtimeMs].join(":");
  if (loaded?.stamp !== stamp) {
    loaded = { stamp, score: createScorer(readEvidence(path, config.search)) };
  }
  return loaded.score(genome);
}

function readEvidence(path: string, search: SearchSettings): Evidence {
  try {
    const { layout, snapshot, lastRoot } = fileSchema.parse(JSON.parse(readFileSync(path, "utf8")));
    const genes = geneColumns(search.genes);
    const names = (columns: readonly { name: string }[]): string => JSON.stringify(columns.map(({ name }) => name));
    if (names(genes) !== names(layout.genes)) throw new Error("it was made for other genes");
    const noise = snapshot.noise ?? layout.metrics.map(() => 0);
    return { layout: { ...layout, genes, search }, snapshot: { ...snapshot, noise }, lastRoot };
  } catch (error) {
    throw new UserError(
      `${path} cannot be used: ${error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)}`,
      "`loreley run` makes it anew from the records.",
      "records-unavailable",
    );
  }
}
