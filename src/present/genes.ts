// Genes and their values, in words.

import type { ImportanceView, PartImportance } from "../contract";
import type { GeneSlot, GeneValue, ValueChange } from "../search";
import { countOf, formatDifference } from "./format";

const MAX_SUBJECT_CHARS = 72;
const MAX_BRIEF_CHARS = 30;
/** A model that predicts less than this share of the variance may be ranking noise. */
const MIN_EXPLAINED = 0.3;
/** Parts below this share are summed up in one line. */
const MIN_SHARE = 0.005;

/** Such as "work_mem", "weights.cpu" or "CFLAGS -flto". */
export function partName({ key, gene }: GeneSlot, part: string | null): string {
  return part === null ? key : `${key}${gene.type === "map" ? "." : " "}${part}`;
}

/** The value of a gene or of one of its parts, with its unit. */
export function geneValueText({ gene }: GeneSlot, value: GeneValue): string {
  if (gene.type === "flags") return typeof value === "boolean" ? (value ? "on" : "off") : String(value) || "none";
  if (gene.type === "graph") {
    const count = (list: string): number => Object(value)[list]?.length ?? 0;
    return `${countOf(count("nodes"), "node")}, ${countOf(count("connections"), "connection")}`;
  }
  const scalar = gene.type === "map" ? gene.of : gene;
  return JSON.stringify(value) + (("unit" in scalar && scalar.unit) || "");
}

/** Such as "Set -O3, -flto on, work_mem=64MB and 2 more": one line, as a commit's subject is. */
export function changesSubject(changes: readonly ValueChange[]): string {
  const named: string[] = [];
  const subjectOf = (items: readonly string[]): string => {
    const rest = changes.length - items.length;
    return `Set ${items.join(", ") || "genes"}${rest > 0 ? ` and ${rest} more` : ""}`;
  };
  for (const change of changes) {
    const brief = briefly(change);
    if (named.length > 0 && subjectOf([...named, brief]).length > MAX_SUBJECT_CHARS) break;
    named.push(brief);
  }
  return subjectOf(named);
}

function briefly({ slot, part, before, after }: ValueChange): string {
  if (slot.gene.type === "flags") {
    return typeof after === "boolean" ? `${part} ${geneValueText(slot, after)}` : String(after) || `${before} off`;
  }
  const [name, value] = [partName(slot, part), roundedValueText(slot, after)];
  return value.length > MAX_BRIEF_CHARS || slot.gene.type === "graph" ? name : `${name}=${value}`;
}

/** Like `geneValueText`, with a fraction cut to four digits. */
export function roundedValueText(slot: GeneSlot, value: GeneValue): string {
  const isFraction = typeof value === "number" && !Number.isInteger(value);
  return geneValueText(slot, isFraction ? Number(value.toPrecision(4)) : value);
}

/** What is worth listing for one objective: the parts that matter, largest share first, and words on the rest. */
export function leadingParts(
  genes: readonly ImportanceView[],
  objective: string,
  maxParts: number,
): { parts: PartImportance[]; note: string } {
  const own = genes.filter((gene) => gene.objective === objective);
  const all = own.flatMap(({ parts }) => parts).sort((a, b) => b.share - a.share);
  const parts = all.filter(({ share }, index) => index < maxParts && (index === 0 || share >= MIN_SHARE));
  const rest = all.slice(parts.length);
  const restShare = rest.reduce((total, { share }) => total + share, 0);
  const { explained = 0, evaluations = 0 } = own[0] ?? {};
  const sentences = [
    rest.length > 0 && `${countOf(rest.length, "other")}: ${percentText(restShare)} in all.`,
    `Estimated from ${countOf(evaluations, "evaluation")}, by a model that predicts ${percentText(explained)} of the variation.`,
    explained < MIN_EXPLAINED && "That is too little to rely on: run more jobs, or reduce the noise.",
  ];
  return { parts, note: sentences.filter(Boolean).join(" ") };
}

export function percentText(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** The root's value, and then the best and the worst of the others, each as in "64MB (-12.0%)" or else empty. */
export function extremesOf(
  { effect }: PartImportance,
  direction: "min" | "max",
  root: number,
): [string, string, string] {
  const gain = ({ change }: { change: number }): number => (direction === "max" ? change : -change);
  const ranked = effect.toSorted((a, b) => gain(b) - gain(a));
  const text = (point: PartImportance["effect"][number] | undefined): string =>
    point && point.change !== 0 ? `${point.label} (${formatDifference(point.change, root === 0 ? 0 : 1)})` : "";
  return [effect.find(({ isRoot }) => isRoot)?.label ?? "", text(ranked[0]), text(ranked.at(-1))];
}
