import { posix } from "node:path";
import type { Experiment } from "../../contract";
import { clip, geneValueText, partName } from "../../present";
import { at, type Genome, type ValueChange, valueChanges } from "../../search";

const MAX_VALUE_CHARS = 40;
/** Of two long values, this much is shown before the place where they start to differ. */
const LEAD_CHARS = 10;

/** A gene, a map's key or a flag that differs from the root's. It is a part of its own, whatever shares its line. */
export interface GeneChange extends ValueChange {
  readonly path: string;
  readonly description: string;
}

export function changedGenes({ config, workspace }: Experiment, before: Genome, after: Genome): GeneChange[] {
  return valueChanges(config.search.genes, before, after).map((change) => ({
    ...change,
    path: posix.join(workspace.prefix, change.slot.file.replaceAll("\\", "/")),
    description: `${partName(change.slot, change.part)}: ${valuesText(change)}`,
  }));
}

function valuesText({ slot, before, after }: ValueChange): string {
  const texts = [before, after].map((value) => [...geneValueText(slot, value)]);
  // A graph is shown by its size, which other weights leave the same.
  if (at(texts, 0).join("") === at(texts, 1).join("")) return "changed";
  const shared = at(texts, 0).findIndex((character, index) => character !== at(texts, 1)[index]);
  const start = texts.some(({ length }) => length > MAX_VALUE_CHARS) ? shared - LEAD_CHARS : 0;
  const shown = texts.map((text) => (start > 0 ? ["…", ...text.slice(start)] : text));
  return shown.map((text) => clip(text.join(""), MAX_VALUE_CHARS)).join(" -> ");
}
