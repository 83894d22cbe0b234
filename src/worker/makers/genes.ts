import type { Job } from "../../contract";
import { isGeneFault } from "../../gene-files";
import { readCommit } from "../../git";
import { changesSubject, clip, geneValueText, partName } from "../../present";
import { type Genome, type ValueChange, valueChanges } from "../../search";
import type { Proposal } from "../candidate";
import type { Workbench } from "../workbench";

const MAX_VALUE_CHARS = 200;
const MAX_LISTED = 50;

export async function proposeGenes(
  bench: Workbench,
  { ordinal, plan, root, inherited }: Job,
  genome: Genome,
): Promise<Proposal> {
  const base = await readCommit(bench.checkout.objects, plan.base);
  const rootTree = (await readCommit(bench.checkout.objects, root)).tree;
  try {
    const changes = valueChanges(bench.experiment.config.search.genes, await bench.genes.read(base.tree), genome);
    const tree = await bench.genes.write(base.tree, genome, rootTree);
    return { tree, genome, ...geneMessage(changes), edits: inherited.edits, tuning: ordinal };
  } catch (error) {
    // What cannot be written into the root is a fault of the config; an agent may have spoiled any other base.
    if (!isGeneFault(error) || plan.base === root) throw error;
    return { failure: { reason: "conflict", detail: error.problem } };
  }
}

function geneMessage(changes: readonly ValueChange[]): { subject: string; body: string } {
  const lines = changes.slice(0, MAX_LISTED).map(({ slot, part, before, after }) => {
    const values = [before, after].map((value) => clip(geneValueText(slot, value), MAX_VALUE_CHARS));
    return `${slot.file}: ${partName(slot, part)}: ${values.join(" -> ")}`;
  });
  return { subject: changesSubject(changes), body: lines.join("\n") };
}
