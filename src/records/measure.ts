import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Experiment, messageOf, recordsSchema, UserError } from "../contract";
import type { GeneSpace, Genome } from "../search";
import { geneColumns, type Layout } from "./layout";
import { createScorer, type Score, type Scorer } from "./score";
import type { Snapshot } from "./tally";

/** In the experiment's state folder. A run writes it before its first job, and its workers read nothing else. */
export const RECORDS_FILE = "records.json";

/** All that decides a score. */
export interface Evidence {
  readonly layout: Layout;
  readonly snapshot: Snapshot;
}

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
      }),
    ),
    ranges: z.array(z.tuple([z.number(), z.number()]).nullable()),
  }),
});

let loaded: { readonly stamp: string; readonly score: Scorer } | null = null;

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
    const { layout, snapshot } = readEvidence(path, config.search.genes);
    loaded = { stamp, score: createScorer(layout, snapshot) };
  }
  return loaded.score(genome);
}

function readEvidence(path: string, space: GeneSpace): Evidence {
  try {
    const { layout, snapshot } = fileSchema.parse(JSON.parse(readFileSync(path, "utf8")));
    const genes = geneColumns(space);
    const names = (columns: readonly { name: string }[]): string => JSON.stringify(columns.map(({ name }) => name));
    if (names(genes) !== names(layout.genes)) throw new Error("it was made for other genes");
    return { layout: { ...layout, genes }, snapshot };
  } catch (error) {
    throw new UserError(
      `${path} cannot be used: ${error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)}`,
      "`loreley run` makes it anew from the records.",
      "records-unavailable",
    );
  }
}
