import { posix } from "node:path";
import { type Experiment, UserError } from "../contract";
import { findEntry, type GitObjects, replaceBlob } from "../git";
import { at, type Gene, type GeneSlot, type GeneValue, type Genome, Random, randomValue } from "../search";
import { readGenes, writeGenes } from "./gene-file";

/** Each value that is tried parses the file twice. */
const MAX_TRIAL_VALUES = 16;

interface GeneFile {
  readonly name: string;
  /** From the repository's top. */
  readonly path: string;
  readonly slots: readonly GeneSlot[];
  /** The places of its slots in a genome. */
  readonly places: readonly number[];
}

/** Reads and writes an experiment's genes in git trees, with no checkout. */
export class TreeGenes {
  private readonly files: readonly GeneFile[];

  constructor(
    private readonly objects: GitObjects,
    { config, workspace }: Experiment,
  ) {
    const { genes } = config.search;
    this.files = [...new Set(genes.map(({ file }) => file))].map((name) => ({
      name,
      path: posix.join(workspace.prefix, name.replaceAll("\\", "/")),
      slots: genes.filter(({ file }) => file === name),
      places: genes.flatMap(({ file }, place) => (file === name ? [place] : [])),
    }));
  }

  async read(tree: string): Promise<Genome> {
    const genome: GeneValue[] = [];
    for (const file of this.files) {
      const values = readGenes(file.name, await this.bytesOf(file, tree), file.slots);
      for (const [index, place] of file.places.entries()) genome[place] = at(values, index);
    }
    return genome;
  }

  /** The tree that holds `genome` and is otherwise the same. */
  async write(tree: string, genome: Genome, rootTree: string): Promise<string> {
    let written = tree;
    for (const file of this.files) {
      const [before, rootBytes] = await Promise.all([this.bytesOf(file, tree), this.bytesOf(file, rootTree)]);
      // Writing over an earlier candidate would keep its traces: 0x10 that became 16, a key that was added and is back at
      // its default, flags in another order. So where only genes differ from the root's file, that file is the start.
      const onlyGenesDiffer =
        before.equals(rootBytes) ||
        before.equals(writeGenes(file.name, rootBytes, file.slots, readGenes(file.name, before, file.slots)));
      const values = file.places.map((place) => at(genome, place));
      const after = writeGenes(file.name, onlyGenesDiffer ? rootBytes : before, file.slots, values);
      if (!before.equals(after)) written = await this.replace(file, written, after);
    }
    return written;
  }

  /** The tree with the root's gene values, so that what still differs from the root is everything else. */
  async undo(tree: string, rootTree: string): Promise<string> {
    return this.write(tree, await this.read(rootTree), rootTree);
  }

  /** Why genes cannot be read from the tree or written to it: one error for each gene or file at fault. */
  async faults(tree: string): Promise<UserError[]> {
    const faults = new Map<string, UserError>();
    for (const file of this.files) {
      for (const slot of file.slots) {
        try {
          const bytes = await this.bytesOf(file, tree);
          for (const value of trialValues(slot.gene)) writeGenes(file.name, bytes, [slot], [value]);
        } catch (error) {
          if (!isGeneFault(error)) throw error;
          faults.set(error.problem, error);
        }
      }
    }
    return [...faults.values()];
  }

  private async replace(file: GeneFile, tree: string, bytes: Uint8Array): Promise<string> {
    return replaceBlob(this.objects, tree, file.path, await this.objects.write("blob", bytes));
  }

  private async bytesOf({ name, path }: GeneFile, tree: string): Promise<Buffer> {
    const entry = await findEntry(this.objects, tree, path);
    if (entry?.kind === "file") return this.objects.read(entry.id);
    throw new UserError(
      `The gene file ${name} is ${entry ? `a ${entry.kind}` : "missing"} in the commit.`,
      "Genes must be in a committed, regular file outside any submodule.",
      "bad-gene",
      { key: ["genes", name] },
    );
  }
}

/** The values that a file is likeliest to be unable to hold. */
function trialValues(gene: Gene): GeneValue[] {
  if (gene.type === "int" || gene.type === "float") return [gene.min, gene.max];
  if (gene.type === "bool") return [false, true];
  if (gene.type === "choice") return gene.values.slice(0, MAX_TRIAL_VALUES);
  return [0, 1].map((seed) => randomValue(gene, new Random(seed)));
}

export function isGeneFault(error: unknown): error is UserError {
  return error instanceof UserError && error.code === "bad-gene";
}
