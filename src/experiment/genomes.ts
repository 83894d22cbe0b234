import { TreeGenes } from "../checkout/tree-genes";
import type { Experiment } from "../contract/workspace";
import { readCommit } from "../git/commits";
import { GitObjects } from "../git/objects";
import type { Genome } from "../search/genes/types";

/** Lends a reader of the config's genes in any commit. It throws when a key is missing there or matches twice. */
export async function withGenomeReader<T>(
  experiment: Experiment,
  use: (read: (commit: string) => Promise<Genome>) => Promise<T>,
): Promise<T> {
  const objects = new GitObjects(experiment.workspace.top);
  const genes = new TreeGenes(objects, experiment);
  try {
    return await use(async (commit) => genes.read((await readCommit(objects, commit)).tree));
  } finally {
    await objects.close();
  }
}
