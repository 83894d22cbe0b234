// The report's tables of genes: their old and new values, and which of them matter.

import { posix } from "node:path";
import { unlessGeneFault, withGenomeReader } from "../../gene-files";
import { extremesOf, geneValueText, leadingParts, partName, percentText } from "../../present";
import { metricOf, valueChanges } from "../../search";
import type { ExperimentWatch } from "../watch";
import { table, text } from "./markdown";

const MAX_VALUES_LISTED = 100;
const MAX_PARTS_LISTED = 8;
const BAR_WIDTH = 10;

export async function changedValues({ experiment }: ExperimentWatch, root: string, commit: string): Promise<string[]> {
  const { config, workspace } = experiment;
  const changes = await unlessGeneFault(
    withGenomeReader(experiment, async (read) =>
      valueChanges(config.search.genes, await read(root), await read(commit)),
    ),
  );
  if (!changes?.length) return [];
  const rows = changes
    .slice(0, MAX_VALUES_LISTED)
    .map(({ slot, part, before, after }) =>
      [
        posix.join(workspace.prefix, slot.file),
        partName(slot, part),
        geneValueText(slot, before),
        geneValueText(slot, after),
      ].map(text),
    );
  const more = changes.length - rows.length;
  return [table(["File", "Gene", "Root", "This change"], rows), more > 0 ? `And ${more} more.` : ""];
}

export function importance(watch: ExperimentWatch): string[] {
  const genes = watch.importance();
  if (genes.length === 0) return [];
  const { objectives, baseline } = watch.status();
  const tables = objectives.flatMap(({ name, direction }) => {
    const { parts, note } = leadingParts(genes, name, MAX_PARTS_LISTED);
    const rows = parts.map((part) =>
      [
        part.name,
        `${"█".repeat(Math.ceil(part.share * BAR_WIDTH))} ${percentText(part.share)}`,
        ...extremesOf(part, direction, metricOf(baseline, name) ?? 0),
      ].map(text),
    );
    const titles = ["Gene", `Share in ${text(name)}`, "Root", "Best value", "Worst value"];
    return rows.length === 0 ? [] : [table(titles, rows), text(note)];
  });
  return ["## Which genes matter", ...tables];
}
