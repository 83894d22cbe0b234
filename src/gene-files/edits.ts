import { isDeepStrictEqual } from "node:util";
import { at, type Gene, type GeneValue, type Graph, type ListGene, type Scalar, type ScalarGene } from "../search";
import type { KeyPath } from "./keys";
import type { Span, Spell } from "./nodes";
import { locate, type ParsedFile, type Place, refusal } from "./parsed-file";
import { locateEntry, readGraph, readList, readScalar } from "./read";

/** Lines in `text` end in LF. */
export interface Edit extends Span {
  readonly text: string;
}

/** The smallest edits that give a gene its value, which must be of the gene's type. */
export function editsFor(file: ParsedFile, path: KeyPath, gene: Gene, value: GeneValue): Edit[] {
  switch (gene.type) {
    case "map":
      return Object.entries(value as Record<string, Scalar>).flatMap(([key, entry]) =>
        scalarEdits(locateEntry(file, path, key), gene.of, entry),
      );
    case "list":
      return listEdits(locate(file, path), gene, value as Scalar[]);
    case "graph":
      return graphEdits(locate(file, path), value as Graph);
    default:
      return scalarEdits(locate(file, path), gene, value as Scalar);
  }
}

function scalarEdits(place: Place, gene: ScalarGene | ListGene, value: Scalar): Edit[] {
  const { node } = place;
  if (readScalar(place, gene) === value || node.kind !== "scalar") return [];
  return [{ start: node.start, end: node.end, text: spelled(place, node.spell, gene, value) }];
}

function spelled(place: Place, spell: Spell, gene: ScalarGene | ListGene, value: Scalar): string {
  const isFloat =
    gene.type === "float" ||
    ("values" in gene && gene.values.every(Number.isFinite) && !gene.values.every(Number.isInteger));
  const text = spell(value, isFloat);
  if (text !== null) return text;
  throw refusal(
    place,
    `is a kind of literal that cannot safely hold ${JSON.stringify(value)}`,
    "Change the gene, or move the value to a JSON file.",
  );
}

function listEdits(place: Place, gene: ListGene, values: readonly Scalar[]): Edit[] {
  const { node } = place;
  if (isDeepStrictEqual(readList(place, gene), values)) return [];
  const { start, end } = node;
  if (node.kind === "scalar") return [{ start, end, text: spelled(place, node.spell, gene, values.join(",")) }];
  if (node.kind !== "list") return [];
  const { items, separator } = node;
  const last = items.at(-1);
  const spellItem = (value: Scalar): string =>
    spelled(place, last?.kind === "scalar" ? last.spell : node.spell, gene, value);
  if (!last || values.length === 0 || (separator === null && values.length !== items.length)) {
    return [{ start, end, text: node.rewrite(values.map(spellItem)) }];
  }
  const kept = items.slice(0, values.length);
  const added = values.slice(items.length).map((value) => separator + spellItem(value));
  return [
    ...kept.flatMap((item, index) => scalarEdits({ ...place, node: item }, gene, at(values, index))),
    { start: at(kept, kept.length - 1).end, end: last.end, text: added.join("") },
  ];
}

function graphEdits(place: Place, graph: Graph): Edit[] {
  const { file, node } = place;
  if (isDeepStrictEqual(readGraph(place), graph) || !file.format.spellGraph) return [];
  const line = file.text.slice(file.text.lastIndexOf("\n", node.start - 1) + 1, node.start);
  const text = file.format.spellGraph(graph, /^[ \t]*/.exec(line)?.[0] ?? "");
  // YAML's null can be no text at all, between the colon and a comment.
  const padded = `${line.endsWith(":") ? " " : ""}${text}${file.text[node.end] === "#" ? " " : ""}`;
  return [{ start: node.start, end: node.end, text: padded }];
}
