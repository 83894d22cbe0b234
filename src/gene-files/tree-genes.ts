import { posix } from "node:path";
import { type Experiment, UserError } from "../contract";
import { findEntry, type GitObjects, replaceBlob } from "../git";
import { at, type GeneSlot, type GeneValue, type Genome } from "../search";
import { readGenes, writeGenes } from "./gene-file";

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
  async write(tree: string, genome: Genome): Promise<string> {
    let written = tree;
    for (const file of this.files) {
      const before = await this.bytesOf(file, written);
      const after = withGenome(file, before, genome);
      if (!before.equals(after)) written = await this.replace(file, written, after);
    }
    return written;
  }

  /** The tree with the root's gene values, so that what still differs from the root is everything else. */
  async undo(tree: string, rootTree: string): Promise<string> {
    const [genome, rootGenome] = await Promise.all([this.read(tree), this.read(rootTree)]);
    let written = tree;
    for (const file of this.files) {
      const [bytes, rootBytes] = await Promise.all([this.bytesOf(file, tree), this.bytesOf(file, rootTree)]);
      // Writing a value back need not restore its spelling, such as 1.0 or 0x10.
      const onlyGenesDiffer = bytes.equals(withGenome(file, rootBytes, genome));
      written = await this.replace(file, written, onlyGenesDiffer ? rootBytes : withGenome(file, bytes, rootGenome));
    }
    return written;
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

function withGenome({ name, slots, places }: GeneFile, bytes: Uint8Array, genome: Genome): Uint8Array {
  const values = places.map((place) => at(genome, place));
  return writeGenes(name, bytes, slots, values);
}
