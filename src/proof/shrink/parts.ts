import type { Experiment } from "../../contract";
import { TreeGenes, unlessGeneFault } from "../../gene-files";
import { applyHunks, type GitObjects, type Hunk, type HunkText, hunkReader, splitIntoHunks } from "../../git";
import { at, GeneRules, withChanges } from "../../search";
import { bundleHunks } from "./bundles";
import { changedGenes, type GeneChange } from "./gene-changes";

export type Part = Hunk | GeneChange;

export interface SplitChange {
  /** File by file. */
  readonly parts: readonly Part[];
  /** All parts, each together with those that it seems to belong to. */
  bundles(): Promise<Part[][]>;
  /** The root's tree with these parts. Null when they leave a gene unreadable, or break one of the `rules`. */
  treeWith(parts: readonly Part[]): Promise<string | null>;
}

export async function splitChange(
  objects: GitObjects,
  experiment: Experiment,
  rootTree: string,
  tree: string,
): Promise<SplitChange> {
  const genes = new TreeGenes(objects, experiment);
  const rootGenome = await genes.read(rootTree);
  const rules = new GeneRules(experiment.config.search, rootGenome);
  // A commit from outside the search need not have the genes. Its gene files are then text like any other.
  const withoutGenes = await unlessGeneFault(genes.undo(tree, rootTree));
  const geneChanges = withoutGenes ? changedGenes(experiment, rootGenome, await genes.read(tree)) : [];
  const found: Part[] = [...(await splitIntoHunks(objects, rootTree, withoutGenes ?? tree)), ...geneChanges];
  const all = [...new Set(found.map(({ path }) => path))].flatMap((file) => found.filter(({ path }) => path === file));
  return {
    parts: all,
    async bundles() {
      const read = hunkReader(objects);
      const texts: (HunkText | null)[] = [];
      for (const part of all) texts.push("edit" in part ? await read(part) : null);
      return bundleHunks(texts).map((places) => places.map((place) => at(all, place)));
    },
    async treeWith(parts) {
      if (parts.length === all.length) return tree;
      const hunks = parts.filter((part) => "edit" in part);
      const edited = await applyHunks(objects, rootTree, hunks);
      if (hunks.length === parts.length) return edited;
      const values = parts.filter((part) => "slot" in part);
      const genome = withChanges(experiment.config.search.genes, rootGenome, values);
      if (rules.broken(genome).length > 0) return null;
      return unlessGeneFault(genes.write(edited, genome, rootTree));
    },
  };
}
