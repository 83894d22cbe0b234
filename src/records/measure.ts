import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Experiment, UserError } from "../contract";
import type { Genome } from "../search";
import type { Layout } from "./layout";
import { createScorer, type Score, type Scorer } from "./score";
import type { Snapshot } from "./tally";

/** In the experiment's state folder. A run writes it before its first job, and its workers read nothing else. */
export const RECORDS_FILE = "records.json";

/** All that decides a score. */
export interface Evidence {
  readonly layout: Layout;
  readonly snapshot: Snapshot;
}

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
    const { layout, snapshot } = JSON.parse(readFileSync(path, "utf8")) as Evidence;
    loaded = { stamp, score: createScorer(layout, snapshot) };
  }
  return loaded.score(genome);
}
