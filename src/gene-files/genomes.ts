import type { Experiment, UserError } from "../contract";
import { GitObjects, readCommit } from "../git";
import type { Genome } from "../search";
import { isGeneFault, TreeGenes } from "./tree-genes";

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

/** Every fault of the config's genes in a commit. */
export async function findGeneFaults(experiment: Experiment, commit: string): Promise<UserError[]> {
  const objects = new GitObjects(experiment.workspace.top);
  try {
    return await new TreeGenes(objects, experiment).faults((await readCommit(objects, commit)).tree);
  } finally {
    await objects.close();
  }
}

/** Null when the work finds a gene missing or unreadable. */
export async function unlessGeneFault<T>(work: Promise<T>): Promise<T | null> {
  try {
    return await work;
  } catch (error) {
    if (isGeneFault(error)) return null;
    throw error;
  }
}
