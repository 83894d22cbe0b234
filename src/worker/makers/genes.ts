import type { Job } from "../../contract";
import { isGeneFault } from "../../gene-files";
import { readCommit } from "../../git";
import { at, type GeneSpace, type GeneValue, type Genome } from "../../search";
import type { Proposal } from "../candidate";
import type { Workbench } from "../workbench";

const MAX_SUBJECT_CHARS = 72;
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
    const changes = describeGenes(bench.experiment.config.search.genes, await bench.genes.read(base.tree), genome);
    const tree = await bench.genes.write(base.tree, genome, rootTree);
    return { tree, genome, ...geneMessage(changes), edits: inherited.edits, tuning: ordinal };
  } catch (error) {
    // What cannot be written into the root is a fault of the config; an agent may have spoiled any other base.
    if (!isGeneFault(error) || plan.base === root) throw error;
    return { failure: { reason: "conflict", detail: error.problem } };
  }
}

interface GeneChange {
  readonly brief: string;
  readonly full: string;
}

function describeGenes(space: GeneSpace, before: Genome, after: Genome): GeneChange[] {
  return space.flatMap(({ file, key }, place) => {
    const [from, to] = [JSON.stringify(at(before, place)), JSON.stringify(at(after, place))];
    if (from === to) return [];
    const full = `${file}: ${key}: ${cut(from, MAX_VALUE_CHARS)} -> ${cut(to, MAX_VALUE_CHARS)}`;
    return [{ brief: briefly(key, at(after, place)), full }];
  });
}

function briefly(key: string, value: GeneValue): string {
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  const text = JSON.stringify(isFraction ? Number(value.toPrecision(4)) : value);
  return text.length > 30 ? key : `${key}=${text}`;
}

function geneMessage(changes: readonly GeneChange[]): { subject: string; body: string } {
  const listed = changes.slice(0, MAX_LISTED);
  const subjects = listed.map((_, last) => {
    const named = listed.slice(0, last + 1).map(({ brief }) => brief);
    const rest = changes.length - named.length;
    return `Set ${named.join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
  });
  const subject = subjects.findLast(({ length }) => length <= MAX_SUBJECT_CHARS) ?? subjects[0] ?? "Set genes";
  return { subject, body: listed.map(({ full }) => full).join("\n") };
}

function cut(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars)}...` : text;
}
