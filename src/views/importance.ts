import type { ImportanceView, PartImportance } from "../contract";
import { partName, roundedValueText } from "../present";
import {
  at,
  type Evaluated,
  highest,
  type LeafEffect,
  metricOf,
  type Objective,
  type Standings,
  sum,
  toUnit,
  weighLeaves,
} from "../search";

/** Each gene's weight for one objective, largest first. Empty while there is too little to go on. */
export function importanceViews(standings: Standings, { name, direction }: Objective): ImportanceView[] {
  const { settings, root } = standings;
  if (settings.genes.length === 0) return [];
  const sign = direction === "max" ? 1 : -1;
  const evaluated = onOneVersion(standings, name).map(({ genome, score }) => ({ genome, score: sign * score }));
  const weighing = weighLeaves(settings, root.genome, evaluated, standings.isNoisy);
  if (!weighing) return [];
  const scale = sign / (Math.abs(metricOf(root.metrics, name) ?? 0) || 1);

  const toPart = ({ slot, part, gene, share, rootValue, gains }: LeafEffect): PartImportance => {
    const own = at(settings.genes, slot);
    const isAmbiguous = settings.genes.some(({ file, key }) => key === own.key && file !== own.file);
    return {
      name: (isAmbiguous ? `${own.file}: ` : "") + partName(own, part),
      share,
      effect: gains.map(({ value, gain }) => ({
        value,
        label: roundedValueText(own, value),
        isRoot: value === rootValue,
        position: gene.type === "int" || gene.type === "float" ? toUnit(gene, Number(value)) : null,
        change: Math.round(gain * scale * 1e5) / 1e5 + 0,
      })),
    };
  };
  const fit = { evaluations: evaluated.length, explained: weighing.explained };
  return settings.genes
    .flatMap(({ file, key }, slot) => {
      const parts = weighing.leaves.filter((leaf) => leaf.slot === slot).map(toPart);
      const share = sum(parts.map((part) => part.share));
      return parts.length === 0 ? [] : { objective: name, file, key, share, parts, ...fit };
    })
    .sort((a, b) => b.share - a.share);
}

/** The gain of an edit would be credited to genes, so only the version of the code with the most evaluations counts. */
function onOneVersion(standings: Standings, metric: string): Evaluated[] {
  const versions = new Map<string, Evaluated[]>();
  for (const { fact, measured } of standings.all()) {
    const score = measured && metricOf(measured.metrics, metric);
    if (typeof score !== "number" || !Number.isFinite(score) || standings.exclusionOf(fact)) continue;
    const version = versions.get(fact.edits.join()) ?? [];
    version.push({ genome: fact.genome, score });
    versions.set(fact.edits.join(), version);
  }
  return highest(versions.values(), ({ length }) => length) ?? [];
}
