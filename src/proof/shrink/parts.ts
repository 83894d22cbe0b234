import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Experiment } from "../../contract";
import { TreeGenes, unlessGeneFault } from "../../gene-files";
import { applyHunks, type GitObjects, type Hunk, splitIntoHunks } from "../../git";
import { clip } from "../../present";
import { at, type GeneValue, type Genome } from "../../search";

const MAX_VALUE_CHARS = 40;

/** A gene whose value differs from the root's. It is a part of its own, whatever shares its line. */
export interface GeneChange {
  readonly path: string;
  readonly description: string;
  readonly key: string;
  /** In the genome. */
  readonly place: number;
  readonly value: GeneValue;
}

export type Part = Hunk | GeneChange;

export interface SplitChange {
  /** The parts, file by file. */
  readonly files: readonly (readonly Part[])[];
  /** The root's tree with these parts. Null when they leave a gene unreadable. */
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
  // A commit from outside the search need not have the genes. Its gene files are then text like any other.
  const withoutGenes = await unlessGeneFault(genes.undo(tree, rootTree));
  const geneChanges = withoutGenes ? changedGenes(experiment, rootGenome, await genes.read(tree)) : [];
  const all: Part[] = [...(await splitIntoHunks(objects, rootTree, withoutGenes ?? tree)), ...geneChanges];
  return {
    files: [...new Set(all.map(({ path }) => path))].map((file) => all.filter(({ path }) => path === file)),
    async treeWith(parts) {
      if (parts.length === all.length) return tree;
      const hunks = parts.filter((part) => "edit" in part);
      const edited = await applyHunks(objects, rootTree, hunks);
      if (hunks.length === parts.length) return edited;
      const genome = [...rootGenome];
      for (const part of parts) if ("place" in part) genome[part.place] = part.value;
      return unlessGeneFault(genes.write(edited, genome, rootTree));
    },
  };
}

export function changedGenes({ config, workspace }: Experiment, before: Genome, after: Genome): GeneChange[] {
  return config.search.genes.flatMap(({ file, key }, place) => {
    const [old, value] = [at(before, place), at(after, place)];
    if (isDeepStrictEqual(old, value)) return [];
    const path = posix.join(workspace.prefix, file.replaceAll("\\", "/"));
    return [{ path, description: `${key}: ${printValue(old)} -> ${printValue(value)}`, key, place, value }];
  });
}

function printValue(value: GeneValue): string {
  return clip(JSON.stringify(value), MAX_VALUE_CHARS);
}
